float *samples = new float[1000], *device;
cudaMalloc(&device, 1000 * sizeof(float));
cudaMemcpy(device, samples, sizeof(samples), cudaMemcpyHostToDevice); // expect: width-units
