// Right programs that wait for each other, or use memory that the recorder does not model.

#include "scenario.cuh"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

using namespace std::chrono_literals;

__constant__ float weights[64];

__global__ void spin(volatile int* flag) {
    while (*flag == 0) {
    }
}

Grid numbered(cudaStream_t stream = nullptr) {
    const Grid grid = newGrid();
    number<<<grid.rows(), 128, 0, stream>>>(grid);
    return grid;
}

cudaStream_t newStream() {
    cudaStream_t stream;
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

/// One thread's kernels fill the GPU until it says so, while another thread's launches are checked.
void fullGpu() {
    int* flag;
    CHECK(cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped));
    *flag = 1;
    spin<<<1, 1>>>(flag);
    std::vector<Grid> grids;
    for (int i = 0; i < 60; ++i)
        grids.push_back(numbered());
    increment<<<1, 128>>>(grids[0]);
    CHECK(cudaDeviceSynchronize());
    std::atomic<bool> done = false;
    std::thread spinner([&, stream = newStream()] {
        while (!done) {
            *flag = 0;
            spin<<<2048, 1024, 0, stream>>>(flag);
            *flag = 1;
            CHECK(cudaStreamSynchronize(stream));
        }
    });
    const cudaStream_t stream = newStream();
    for (int round = 0; round < 4; ++round)
        for (const Grid& grid : grids)
            increment<<<grid.rows(), 128, 0, stream>>>(grid);
    done = true;
    spinner.join();
    CHECK(cudaDeviceSynchronize());
    print(grids[7]);
}

void hostFunction() {
    static std::atomic<bool> go = false;
    const cudaStream_t stream = newStream();
    const Grid grid = numbered(stream);
    increment<<<grid.rows(), 128, 0, stream>>>(grid);
    CHECK(cudaLaunchHostFunc(
        stream,
        [](void*) {
            while (!go) {
            }
        },
        nullptr));
    increment<<<grid.rows(), 128, 0, stream>>>(grid);
    const Grid later = numbered(stream);
    go = true;
    std::printf("%.0f %.0f\n", sumOf(grid, stream), sumOf(later, stream));
}

void capturingThreads() {
    std::vector<double> sums(6);
    std::vector<std::thread> workers;
    for (double& sum : sums) {
        workers.emplace_back([&sum] {
            const cudaStream_t stream = newStream();
            for (int round = 0; round < 20; ++round) {
                const Grid grid = numbered(stream);
                CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
                increment<<<grid.rows(), 128, 0, stream>>>(grid);
                cudaGraph_t built;
                cudaGraphExec_t runnable;
                CHECK(cudaStreamEndCapture(stream, &built));
                CHECK(cudaGraphInstantiate(&runnable, built, 0));
                CHECK(cudaGraphLaunch(runnable, stream));
                sum += sumOf(grid, stream);
            }
        });
    }
    for (size_t i = 0; i < workers.size(); ++i) {
        workers[i].join();
        std::printf("%.0f\n", sums[i]);
    }
}

void otherArrays() {
    const Grid grid = numbered();
    CHECK(cudaMemcpyToSymbol(weights, grid.base, sizeof weights, 0, cudaMemcpyDeviceToDevice));
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMipmappedArray_t pyramid;
    cudaArray_t level, cube;
    CHECK(cudaMallocMipmappedArray(&pyramid, &format, make_cudaExtent(64, 32, 8), 3));
    CHECK(cudaGetMipmappedArrayLevel(&level, pyramid, 1));
    CHECK(cudaMalloc3DArray(&cube, &format, make_cudaExtent(16, 16, 6), cudaArrayCubemap));
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {grid.base, grid.pitch, 70, 50}, copy.kind = cudaMemcpyDefault;
    copy.dstArray = level, copy.extent = make_cudaExtent(32, 16, 4);
    CHECK(cudaMemcpy3D(&copy));
    copy.dstArray = cube, copy.extent = make_cudaExtent(16, 16, 6);
    CHECK(cudaMemcpy3D(&copy));
    CHECK(cudaFreeMipmappedArray(pyramid));
    CHECK(cudaFreeArray(cube));
    print(grid);
}

void peerCopies() {
    const Grid from = numbered(), flat = newGrid(), box = newGrid();
    CHECK(cudaMemcpyPeer(flat.base, 0, from.base, 0, from.pitch * from.rows()));
    cudaMemcpy3DPeerParms copy{};
    copy.srcPtr = {from.base, from.pitch, 70, 50}, copy.dstPtr = {box.base, box.pitch, 70, 50};
    copy.extent = make_cudaExtent(from.rowBytes(), 50, 12);
    CHECK(cudaMemcpy3DPeer(&copy));
    print(flat);
    print(box);
}

void sharedWithChild() {
    int ends[2];
    CHECK(pipe(ends));
    cudaIpcMemHandle_t handle;
    if (fork() == 0) {
        CHECK(read(ends[0], &handle, sizeof handle) != sizeof handle);
        Grid grid{nullptr, 512, 70, 50, 12};
        CHECK(cudaIpcOpenMemHandle(reinterpret_cast<void**>(&grid.base), handle,
                                   cudaIpcMemLazyEnablePeerAccess));
        CHECK(cudaMemset(grid.base, 0, grid.pitch * grid.rows()));
        number<<<grid.rows(), 128>>>(grid);
        print(grid);
        std::exit(0);
    }
    const Grid grid = newGrid();
    CHECK(cudaIpcGetMemHandle(&handle, grid.base));
    CHECK(write(ends[1], &handle, sizeof handle) != sizeof handle);
    wait(nullptr);
    increment<<<grid.rows(), 128>>>(grid);
    print(grid);
}

/// A linear buffer that once held padded rows is used again for dense ones, of which it fills only some.
void reusedScratch() {
    const Grid grid = numbered();
    Grid dense{nullptr, grid.rowBytes(), 70, 50, 12};
    CHECK(cudaMalloc(&dense.base, grid.pitch * grid.rows()));
    CHECK(cudaMemcpy(dense.base, grid.base, grid.pitch * grid.rows(), cudaMemcpyDeviceToDevice));
    number<<<100, 128>>>(dense);
    std::vector<float> host(dense.width * dense.rows());
    CHECK(cudaMemcpy(host.data(), dense.base, host.size() * sizeof(float), cudaMemcpyDeviceToHost));
    std::printf("%.0f\n", host[500]);
}

int main(int argc, char** argv) {
    return runScenario(argc, argv,
                       {{"full-gpu", fullGpu},
                        {"host-function", hostFunction},
                        {"capturing-threads", capturingThreads},
                        {"other-arrays", otherArrays},
                        {"peer-copies", peerCopies},
                        {"shared-with-child", sharedWithChild},
                        {"reused-scratch", reusedScratch}});
}
