// The row above lies a pitch back, not a width. Edits mend it.
__global__ void shiftDown(float* image, size_t pitch, int width) {
    float* here = (float*)((char*)image + (blockIdx.x + 1) * pitch) + threadIdx.x;
    *here = here[-width]; // expect: kernel-address
}
float* image;
size_t pitch;
cudaMallocPitch(&image, &pitch, 100 * sizeof(float), 50);
shiftDown<<<49, 100>>>(image, pitch, 100);
