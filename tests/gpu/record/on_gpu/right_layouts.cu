// Right programs that lay their data out in ways that look like mistakes.

#include "scenario.cuh"

#include <cuda.h>

#include <cstdint>

/// Moves every word of a padded grid one to the left. Only the last column, which is a ghost, gets padding.
__global__ void stream(float* to, const float* from, size_t count) {
    const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i + 1 < count)
        to[i] = from[i + 1];
}

/// With no test of bounds: `to` has a row for each padded column.
__global__ void transpose(Grid to, Grid from) {
    to.row(threadIdx.x)[blockIdx.x] = from.row(blockIdx.x)[threadIdx.x];
}

__global__ void wrapRows(Grid grid) {
    float* row = grid.row(blockIdx.x);
    row[grid.width] = row[0];
    row[grid.pitch / sizeof(float) - 1] = row[grid.width - 1];
}

Grid numbered(int width = 70, int height = 50, int depth = 12) {
    const Grid grid = newGrid(width, height, depth);
    number<<<grid.rows(), 128>>>(grid);
    return grid;
}

void printWithoutLastColumn(Grid grid) {
    --grid.width;
    print(grid);
}

void ghostColumns() {
    const Grid byCopy = numbered(), byKernel = numbered();
    CHECK(cudaMemcpy2D(byCopy.row(0) + byCopy.width, byCopy.pitch, byCopy.base, byCopy.pitch, sizeof(float),
                       byCopy.rows(), cudaMemcpyDeviceToDevice));
    wrapRows<<<byKernel.rows(), 1>>>(byKernel);
    print(byCopy);
    print(byKernel);
}

void flatStencil() {
    const Grid from = numbered(), to = newGrid();
    stream<<<from.rows(), 128>>>(to.row(0), from.row(0), from.rows() * 128);
    printWithoutLastColumn(to);
}

void paddedTranspose() {
    const Grid from = numbered(70, 100, 1);
    Grid to = newGrid(100, 128, 1);
    transpose<<<from.rows(), 128>>>(to, from);
    to.height = from.width;
    print(to);
}

/// Half of these padded rows are as many bytes as all of the voxels.
void halves() {
    const Grid grid = numbered(64, 64, 64);
    const size_t half = grid.pitch * grid.rows() / 2;
    std::vector<char> host(half * 2);
    for (const size_t from : {size_t{0}, half})
        CHECK(cudaMemcpy(&host[from], grid.base + from, half, cudaMemcpyDeviceToHost));
    std::printf("%d\n", host[half + 2]);
}

/// Stops at the last voxel, and goes by way of a linear buffer.
void checkpoint() {
    const Grid grid = numbered(64, 30, 5);
    const size_t size = grid.pitch * (grid.rows() - 1) + grid.rowBytes();
    char* staging;
    CHECK(cudaMalloc(&staging, size));
    CHECK(cudaMemcpy(staging, grid.base, size, cudaMemcpyDeviceToDevice));
    std::vector<char> host(size);
    CHECK(cudaMemcpy(host.data(), staging, size, cudaMemcpyDeviceToHost));
    std::printf("%d\n", host[size - 2]);
}

void realParts() {
    const Grid complex = numbered(70, 50, 1);
    const size_t count = complex.pitch / sizeof(float2) * complex.rows();
    std::vector<float> host(count);
    CHECK(cudaMemcpy2D(host.data(), sizeof(float), complex.base, sizeof(float2), sizeof(float), count,
                       cudaMemcpyDeviceToHost));
    std::printf("%.0f\n", host[65]);
}

void chromaTexture() {
    constexpr size_t width = 300, height = 200;
    char* frame;
    size_t pitch;
    CHECK(cudaMallocPitch(&frame, &pitch, width, height * 3 / 2));
    cudaResourceDesc plane{cudaResourceTypePitch2D};
    plane.res.pitch2D = {frame + pitch * height, cudaCreateChannelDesc<unsigned char>(), width / 2,
                         height / 2, pitch / 2};
    const cudaTextureDesc sampling{};
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &plane, &sampling, nullptr));
}

void wholePages() {
    constexpr std::uintptr_t page = 4096;
    const std::vector<char> before(10000), host(50000, 3), after(10000);
    const auto start = reinterpret_cast<std::uintptr_t>(host.data());
    const std::uintptr_t first = start / page * page, end = (start + host.size() + page - 1) / page * page;
    CHECK(cudaHostRegister(reinterpret_cast<void*>(first), end - first, 0));
    char* device;
    CHECK(cudaMalloc(&device, host.size()));
    CHECK(cudaMemcpy(device, host.data(), host.size(), cudaMemcpyHostToDevice));
    CHECK(cudaHostUnregister(reinterpret_cast<void*>(first)));
}

void askedSize() {
    const Grid grid = newGrid();
    const auto pointer = reinterpret_cast<CUdeviceptr>(grid.base);
    size_t one = 0, among = 0;
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_RANGE_SIZE;
    void* answer = &among;
    CHECK(cuPointerGetAttribute(&one, attribute, pointer + 100));
    CHECK(cuPointerGetAttributes(1, &attribute, &answer, pointer));
    CHECK(cudaMemset(grid.base, 0, one));
    std::printf("%zu %zu\n", one, among);
}

int main(int argc, char** argv) {
    return runScenario(argc, argv,
                       {{"ghost-columns", ghostColumns},
                        {"flat-stencil", flatStencil},
                        {"padded-transpose", paddedTranspose},
                        {"halves", halves},
                        {"checkpoint", checkpoint},
                        {"real-parts", realParts},
                        {"chroma-texture", chromaTexture},
                        {"whole-pages", wholePages},
                        {"asked-size", askedSize}});
}
