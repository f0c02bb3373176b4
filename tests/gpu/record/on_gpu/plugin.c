// A library whose constructor calls CUDA, by way of the program that loads it.

void pluginLoads(void);

__attribute__((constructor)) static void start(void) {
    pluginLoads();
}
