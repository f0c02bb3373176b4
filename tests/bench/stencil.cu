// 1,000 steps of a seven-point stencil on 500^3 pitched floats.

#include <cuda_runtime.h>

#include <cstdio>

constexpr int n = 500;

__device__ float& at(cudaPitchedPtr volume, int x, int y, int z) {
    return reinterpret_cast<float*>(static_cast<char*>(volume.ptr) + (size_t{n} * z + y) * volume.pitch)[x];
}

__global__ void smooth(cudaPitchedPtr to, cudaPitchedPtr from) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
              z = blockIdx.z;
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1)
        return;
    at(to, x, y, z) =
        1 + (at(from, x - 1, y, z) + at(from, x + 1, y, z) + at(from, x, y - 1, z) + at(from, x, y + 1, z) +
             at(from, x, y, z - 1) + at(from, x, y, z + 1) + at(from, x, y, z)) /
                7;
}

int main() {
    const cudaExtent extent = make_cudaExtent(n * sizeof(float), n, n);
    cudaPitchedPtr volumes[2];
    for (cudaPitchedPtr& volume : volumes) {
        cudaMalloc3D(&volume, extent);
        cudaMemset3D(volume, 0, extent);
    }
    for (int step = 0; step < 1000; ++step)
        smooth<<<dim3((n + 63) / 64, (n + 3) / 4, n), dim3(64, 4)>>>(volumes[(step + 1) % 2],
                                                                     volumes[step % 2]);
    float centre = 0;
    cudaMemcpy(&centre, static_cast<char*>(volumes[0].ptr) + (n * 250 + 250) * volumes[0].pitch + 1000, 4,
               cudaMemcpyDeviceToHost);
    for (const cudaPitchedPtr& volume : volumes)
        cudaFree(volume.ptr);
    std::printf("%g\n", centre);
    return cudaGetLastError();
}
