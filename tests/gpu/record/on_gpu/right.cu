// Right programs. Under the recorder they must print the same, and get no error or warning.

#include "include/pitchlens_dump.h"
#include "scenario.cuh"

#include <cuda.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

__global__ void fillWords(float* words, size_t count) {
    const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (i < count)
        words[i] = i + 1;
}

__global__ void storeVectors(Grid grid) {
    if (threadIdx.x * 4 < grid.width)
        reinterpret_cast<float4*>(grid.row(blockIdx.x))[threadIdx.x] = make_float4(1, 2, 3, 4);
}

__global__ void copyWords(float* to, const float* from) {
    to[blockIdx.x * blockDim.x + threadIdx.x] = from[blockIdx.x * blockDim.x + threadIdx.x];
}

__global__ void waitForHost(Grid grid, volatile int* flag) {
    while (*flag == 0) {
    }
    grid.row(0)[0] = 7;
}

void padding() {
    const Grid cleared = newGrid(), whole = newGrid(), vectors = newGrid(), halves = newGrid(64, 64, 64);
    CHECK(cudaMemset(cleared.base, 0, cleared.pitch * cleared.rows()));
    increment<<<cleared.rows(), 128>>>(cleared);
    fillWords<<<whole.rows(), 128>>>(whole.row(0), whole.rows() * 128);
    storeVectors<<<vectors.rows(), 32>>>(vectors);
    for (const int row : {0, halves.rows() / 2})
        fillWords<<<halves.rows() / 2, 128>>>(halves.row(row), halves.rows() / 2 * 128);
    for (const Grid& grid : {cleared, whole, vectors, halves})
        print(grid);
}

void paddedCopies() {
    const Grid grid = newGrid(), wider = newGrid(128);
    const size_t size = grid.pitch * grid.rows();
    number<<<grid.rows(), 128>>>(grid);
    float* linear;
    CHECK(cudaMalloc(&linear, size));
    copyWords<<<grid.rows(), 128>>>(linear, grid.row(0));
    copyWords<<<grid.rows(), 128>>>(wider.row(0), grid.row(0));
    std::vector<float> host(size / sizeof(float));
    CHECK(cudaMemcpy(host.data(), linear, size, cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(host.data(), grid.base, size, cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(host.data(), wider.base, size, cudaMemcpyDeviceToHost));
    std::printf("%.0f\n", host[129]);
    // The next buffer gets the same memory, and must not find canaries in it.
    CHECK(cudaFree(grid.base));
    CHECK(cudaMalloc(&linear, size));
    CHECK(cudaMemcpy(host.data(), linear, grid.rowBytes() * grid.rows(), cudaMemcpyDeviceToHost));
}

void threads() {
    std::vector<double> sums(8);
    std::vector<std::thread> workers;
    for (double& sum : sums) {
        workers.emplace_back([&sum] {
            cudaStream_t stream;
            CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
            for (int round = 0; round < 10; ++round) {
                const Grid grid = newGrid();
                number<<<grid.rows(), 128, 0, stream>>>(grid);
                for (int step = 0; step < 20; ++step)
                    increment<<<grid.rows(), 128, 0, stream>>>(grid);
                sum += sumOf(grid, stream);
                CHECK(cudaFree(grid.base));
            }
            CHECK(cudaStreamDestroy(stream));
        });
    }
    for (size_t i = 0; i < workers.size(); ++i) {
        workers[i].join();
        std::printf("%.0f\n", sums[i]);
    }
}

void graph() {
    const Grid grid = newGrid(), other = newGrid();
    cudaStream_t captured, beside;
    CHECK(cudaStreamCreate(&captured));
    CHECK(cudaStreamCreateWithFlags(&beside, cudaStreamNonBlocking));
    CHECK(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
    CHECK(cudaMemset2DAsync(grid.base, grid.pitch, 0, grid.rowBytes(), grid.rows(), captured));
    increment<<<grid.rows(), 128, 0, captured>>>(grid);
    std::thread([&] { number<<<other.rows(), 128, 0, beside>>>(other); }).join();
    cudaGraph_t built;
    cudaGraphExec_t runnable;
    CHECK(cudaStreamEndCapture(captured, &built));
    CHECK(cudaGraphInstantiate(&runnable, built, 0));
    for (int step = 0; step < 50; ++step)
        CHECK(cudaGraphLaunch(runnable, captured));
    CHECK(cudaDeviceSynchronize());
    print(grid);
    print(other);
}

void contexts() {
    const CUcontext both[] = {newContext(), newContext()};
    for (CUcontext context : both) {
        CHECK(cuCtxSetCurrent(context));
        CUdeviceptr base;
        size_t pitch, size;
        CHECK(cuMemAllocPitch(&base, &pitch, 280, 50, 4));
        CHECK(cuMemGetAddressRange(nullptr, &size, base));
        CHECK(cuMemsetD2D32(base, pitch, 0, 70, 50));
        const Grid grid{reinterpret_cast<char*>(base), pitch, 70, 50, 1};
        increment<<<grid.rows(), 128>>>(grid);
        const CUDA_ARRAY3D_DESCRIPTOR shape{70, 10, 5, CU_AD_FORMAT_FLOAT, 1, 0};
        CUDA_MEMCPY3D copy{};
        CHECK(cuArray3DCreate(&copy.dstArray, &shape));
        copy.srcMemoryType = CU_MEMORYTYPE_DEVICE, copy.srcDevice = base, copy.srcPitch = pitch,
        copy.srcHeight = 10;
        copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.WidthInBytes = 280, copy.Height = 10, copy.Depth = 5;
        CHECK(cuMemcpy3D(&copy));
        std::printf("%zu %.0f\n", size, sumOf(grid));
    }
    for (CUcontext context : both)
        CHECK(cuCtxDestroy(context));
}

void once() {
    const Grid grid = newGrid();
    number<<<grid.rows(), 128>>>(grid);
    print(grid);
}

void reset() {
    once();
    CHECK(cudaDeviceReset());
    once();
}

void children() {
    once();
    for (const bool executes : {false, true}) {
        const pid_t child = fork();
        if (child == 0 && executes)
            execl("/proc/self/exe", "right", "once", nullptr);
        if (child == 0)
            std::exit(0);
        int status = 0;
        waitpid(child, &status, 0);
        std::printf("child %d\n", status);
        std::fflush(stdout);
    }
    once();
}

void handshake() {
    const Grid grid = newGrid();
    int* flag;
    CHECK(cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped));
    *flag = 0;
    number<<<grid.rows(), 128>>>(grid);
    waitForHost<<<1, 1>>>(grid, flag);
    *flag = 1;
    print(grid);
    CHECK(cudaFreeHost(flag));
}

void otherMemory() {
    const size_t size = 1 << 20;
    char *pooled, *managed, *pinned;
    std::vector<char> heap(size, 5);
    static char fixed[4096];
    CHECK(cudaMallocAsync(&pooled, size, cudaStreamPerThread));
    CHECK(cudaMallocManaged(&managed, size));
    CHECK(cudaMallocHost(&pinned, size));
    CHECK(cudaHostRegister(heap.data(), size, 0));
    CHECK(cudaMemcpyAsync(pooled, heap.data(), size, cudaMemcpyDefault, cudaStreamPerThread));
    CHECK(cudaMemcpyAsync(managed, pooled, size, cudaMemcpyDefault, cudaStreamPerThread));
    CHECK(cudaMemcpy(pinned, managed, size, cudaMemcpyDefault));
    CHECK(cudaMemcpy(fixed, pooled + 100, sizeof fixed, cudaMemcpyDeviceToHost));
    std::printf("%d %d\n", pinned[9], fixed[9]);
    CHECK(cudaHostUnregister(heap.data()));
    CHECK(cudaFreeAsync(pooled, cudaStreamPerThread));
    CHECK(cudaFree(managed));
}

/// Frees its memory in a static destructor, and exits with a status of its own.
void lateFree() {
    static struct Owner {
        Grid grid{};
        ~Owner() { std::printf("%d\n", cudaFree(grid.base)); }
    } owner;
    owner.grid = newGrid();
    number<<<owner.grid.rows(), 128>>>(owner.grid);
    std::exit(42);
}

void dumps() {
    Grid dense{nullptr, 280, 70, 50, 12};
    CHECK(cudaMalloc(&dense.base, dense.pitch * dense.rows()));
    number<<<dense.rows(), 128>>>(dense);
    for (int step = 0; step < 2; ++step) {
        increment<<<dense.rows(), 128>>>(dense);
        pitchlens::dump("dense", dense.row(0), dense.width, dense.height, dense.depth);
    }
}

int main(int argc, char** argv) {
    return runScenario(argc, argv,
                       {{"padding", padding},
                        {"padded-copies", paddedCopies},
                        {"threads", threads},
                        {"graph", graph},
                        {"contexts", contexts},
                        {"once", once},
                        {"reset", reset},
                        {"children", children},
                        {"handshake", handshake},
                        {"other-memory", otherMemory},
                        {"late-free", lateFree},
                        {"dumps", dumps}});
}
