// 200,000 launches of a kernel that does next to nothing: the recorder's worst case.

#include <cuda_runtime.h>

__global__ void touch(float* image) {
    image[threadIdx.x] = 1;
}

int main() {
    float* image;
    size_t pitch;
    cudaMallocPitch(&image, &pitch, 128, 1);
    for (int step = 0; step < 200000; ++step)
        touch<<<1, 32>>>(image);
    return cudaFree(image);
}
