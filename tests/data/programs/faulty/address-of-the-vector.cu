// Edits mend it.
std::vector<float> samples(1000);
float* device;
cudaMalloc(&device, samples.size() * sizeof(float));
cudaMemcpy(device, &samples, samples.size() * sizeof(float), cudaMemcpyHostToDevice); // expect: endpoint
