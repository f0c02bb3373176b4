int main() {
    cudaArray_t a;
    cudaChannelFormatDesc d = cudaCreateChannelDesc<float>();
    cudaMallocArray(&a, &d, 64, 64);
    cudaResourceDesc r = {};
    r.resType = cudaResourceTypeArray;
    r.res.array.array = a;
    cudaTextureDesc t = {};
    t.addressMode[0] = cudaAddressModeMirror; // expect: texture-setup
    t.addressMode[1] = cudaAddressModeMirror;
    t.normalizedCoords = 0; // expect: texture-setup
    cudaTextureObject_t tex = 0;
    cudaCreateTextureObject(&tex, &r, &t, nullptr);
}
