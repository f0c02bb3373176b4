// Right programs whose memory, contexts, libraries and threads come and go in unusual ways.

#include "scenario.cuh"

#include <cuda.h>
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

using namespace std::chrono_literals;

constexpr size_t chunk = 2 << 20;

/// One range of addresses, mapped a chunk at a time.
char* mapChunks(size_t count, CUmemLocation where) {
    CUdeviceptr base;
    CHECK(cuMemAddressReserve(&base, chunk * count, 0, 0, 0));
    CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED};
    properties.location = where;
    for (size_t i = 0; i < count; ++i) {
        CUmemGenericAllocationHandle handle;
        CHECK(cuMemCreate(&handle, chunk, &properties, 0));
        CHECK(cuMemMap(base + i * chunk, chunk, 0, handle, 0));
        CHECK(cuMemRelease(handle));
    }
    const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CHECK(cuMemSetAccess(base, chunk * count, &access, 1));
    return reinterpret_cast<char*>(base);
}

void printNumbered() {
    const Grid grid = newGrid();
    number<<<grid.rows(), 128>>>(grid);
    print(grid);
    CHECK(cudaFree(grid.base));
}

void mappings() {
    printNumbered();
    const Grid grid{mapChunks(3, {CU_MEM_LOCATION_TYPE_DEVICE, 0}), 512, 128, 128, 96};
    number<<<grid.rows(), 128>>>(grid);
    print(grid);

    std::vector<float> slice(128 * 128);
    cudaMemcpy3DParms down{};
    down.srcPtr = {grid.base, grid.pitch, 128, 128}, down.dstPtr = {slice.data(), 512, 128, 128};
    down.srcPos.z = 90, down.extent = make_cudaExtent(512, 128, 1), down.kind = cudaMemcpyDeviceToHost;
    CHECK(cudaMemcpy3D(&down));
    std::printf("%.0f\n", slice[5]);

    cudaResourceDesc all{cudaResourceTypeLinear};
    all.res.linear = {grid.base, cudaCreateChannelDesc<float>(), 3 * chunk};
    const cudaTextureDesc sampling{};
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &all, &sampling, nullptr));
    CHECK(cudaDestroyTextureObject(texture));

    CHECK(cuMemUnmap(reinterpret_cast<CUdeviceptr>(grid.base), 3 * chunk));
    CHECK(cuMemAddressFree(reinterpret_cast<CUdeviceptr>(grid.base), 3 * chunk));
    const Grid next = newGrid(70, 128, 96);
    number<<<next.rows(), 128>>>(next);
    print(next);
}

void pools() {
    const Grid grid = newGrid();
    number<<<grid.rows(), 128>>>(grid);
    const size_t size = grid.rowBytes() * grid.rows();
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    char* buffers[2];
    for (const bool onHost : {false, true}) {
        cudaMemPoolProps properties{cudaMemAllocationTypePinned};
        properties.location = {onHost ? cudaMemLocationTypeHostNuma : cudaMemLocationTypeDevice, 0};
        cudaMemPool_t pool;
        if (cudaMemPoolCreate(&pool, &properties) != cudaSuccess)
            return static_cast<void>(std::puts("no such pool"));
        const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
        CHECK(cudaMemPoolSetAccess(pool, &access, 1));
        CHECK(cudaMallocFromPoolAsync(&buffers[onHost], size, pool, stream));
    }
    CHECK(cudaMemcpy2DAsync(buffers[0], grid.rowBytes(), grid.base, grid.pitch, grid.rowBytes(), grid.rows(),
                            cudaMemcpyDeviceToDevice, stream));
    CHECK(cudaMemcpyAsync(buffers[1], buffers[0], size, cudaMemcpyDeviceToHost, stream));
    CHECK(cudaStreamSynchronize(stream));
    std::printf("%.0f\n", reinterpret_cast<float*>(buffers[1])[500]);
    for (char* buffer : {buffers[0], buffers[1], grid.base})
        CHECK(cudaFreeAsync(buffer, stream));
}

void graphMemory() {
    const Grid grid = newGrid();
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    for (int round = 0; round < 3; ++round) {
        Grid scratch = grid;
        CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
        CHECK(cudaMallocAsync(&scratch.base, grid.pitch * grid.rows(), stream));
        number<<<grid.rows(), 128, 0, stream>>>(scratch);
        CHECK(cudaMemcpyAsync(grid.base, scratch.base, grid.pitch * grid.rows(), cudaMemcpyDefault, stream));
        CHECK(cudaFreeAsync(scratch.base, stream));
        std::thread(newGrid, 70, 50, 12).join();
        cudaGraph_t built;
        cudaGraphExec_t runnable;
        CHECK(cudaStreamEndCapture(stream, &built));
        CHECK(cudaGraphInstantiate(&runnable, built, 0));
        CHECK(cudaGraphLaunch(runnable, stream));
        print(grid);
        CHECK(cudaGraphExecDestroy(runnable));
        CHECK(cudaGraphDestroy(built));
    }
}

/// Contexts begin and end on some threads while another is being checked.
void contextChurn() {
    std::atomic<bool> done = false;
    CHECK(cudaFree(nullptr));
    std::thread steady([&] {
        while (!done) {
            const Grid grid = newGrid();
            number<<<grid.rows(), 128>>>(grid);
            sumOf(grid);
            CHECK(cudaFree(grid.base));
        }
    });
    const auto churn = [] {
        for (int round = 0; round < 2; ++round) {
            const CUcontext context = newContext();
            const Grid grid = newGrid();
            number<<<grid.rows(), 128>>>(grid);
            print(grid);
            CHECK(cuCtxDestroy(context));
        }
    };
    std::thread other(churn);
    churn();
    other.join();
    done = true;
    steady.join();
}

std::atomic<bool> loading = false;

/// The constructor of plugin.c calls this, with the loader's lock held.
extern "C" void pluginLoads() {
    loading = true;
    std::this_thread::sleep_for(500ms);
    void* memory;
    CHECK(cudaMalloc(&memory, 64));
}

void plugin() {
    void* memory;
    CHECK(cudaMalloc(&memory, 64));
    std::thread loader([] { CHECK(dlopen("./plugin.so", RTLD_NOW) == nullptr); });
    while (!loading) {
    }
    newGrid();
    loader.join();
    printNumbered();
}

void exitInHandler() {
    const Grid grid = newGrid(128, 1000, 100);
    number<<<grid.rows(), 128>>>(grid);
    print(grid);
    std::signal(SIGALRM, [](int) { std::exit(5); });
    ualarm(200'000, 0);
    while (true)
        sumOf(grid);
}

int main(int argc, char** argv) {
    return runScenario(argc, argv,
                       {{"mappings", mappings},
                        {"pools", pools},
                        {"graph-memory", graphMemory},
                        {"context-churn", contextChurn},
                        {"plugin", plugin},
                        {"exit-in-handler", exitInHandler}});
}
