// What the programs that run under the recorder share. Each takes the name of one scenario.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#define CHECK(call) check((call), __LINE__)

inline void check(int status, int line) {
    if (status != 0) {
        std::printf("line %d failed with %d\n", line, status);
        std::exit(3);
    }
}

/// A pitched volume of floats.
struct Grid {
    char* base;
    size_t pitch;
    int width, height, depth;

    __host__ __device__ int rows() const { return height * depth; }
    __host__ __device__ float* row(int index) const { return reinterpret_cast<float*>(base + index * pitch); }
    size_t rowBytes() const { return width * sizeof(float); }
};

inline Grid newGrid(int width = 70, int height = 50, int depth = 12) {
    cudaPitchedPtr memory;
    CHECK(cudaMalloc3D(&memory, make_cudaExtent(width * sizeof(float), height, depth)));
    return {static_cast<char*>(memory.ptr), memory.pitch, width, height, depth};
}

/// It becomes the thread's current one.
inline CUcontext newContext() {
    CHECK(cuInit(0));
    CUcontext context;
#if CUDA_VERSION >= 13000
    CHECK(cuCtxCreate(&context, nullptr, 0, 0));
#else
    CHECK(cuCtxCreate(&context, 0, 0));
#endif
    return context;
}

/// These take a block for each row and a thread for each column.
static __global__ void number(Grid grid) {
    if (threadIdx.x < grid.width)
        grid.row(blockIdx.x)[threadIdx.x] = blockIdx.x + threadIdx.x;
}

static __global__ void increment(Grid grid) {
    if (threadIdx.x < grid.width)
        grid.row(blockIdx.x)[threadIdx.x] += 1;
}

inline double sumOf(const Grid& grid, cudaStream_t stream = nullptr) {
    std::vector<float> host(grid.width * grid.rows());
    CHECK(cudaMemcpy2DAsync(host.data(), grid.rowBytes(), grid.base, grid.pitch, grid.rowBytes(), grid.rows(),
                            cudaMemcpyDeviceToHost, stream));
    CHECK(cudaStreamSynchronize(stream));
    double sum = 0;
    for (const float value : host)
        sum += value;
    return sum;
}

inline void print(const Grid& grid) {
    std::printf("%.0f\n", sumOf(grid));
    std::fflush(stdout);
}

inline int runScenario(int argc, char** argv, const std::map<std::string, void (*)()>& scenarios) {
    scenarios.at(argc > 1 ? argv[1] : "")();
    return 0;
}
