#include "gpu/record/cuda/cuda_driver.h"

#include "gpu/record/cuda/status_names.h"

#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

#include <thread>

extern "C" const char pitchlensScanImage[];

namespace pitchlens::record {
namespace {

using namespace std::chrono_literals;

CUcontext handleOf(Context context) {
    return reinterpret_cast<CUcontext>(context);
}

/// Makes a context current, and puts the program's back.
class Current {
public:
    explicit Current(Context context) : pushed_(cuCtxPushCurrent(handleOf(context)) == CUDA_SUCCESS) {}
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current() {
        if (CUcontext popped = nullptr; pushed_)
            cuCtxPopCurrent(&popped);
    }

private:
    bool pushed_;
};

bool ok(CUresult result) {
    return result == CUDA_SUCCESS;
}

bool isKernelFault(CUresult result) {
    return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
           result == CUDA_ERROR_ASSERT ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

CUDA_MEMCPY3D copyFrom(Rows from) {
    CUDA_MEMCPY3D copy{};
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = from.start;
    copy.srcPitch = from.pitch.count();
    copy.dstPitch = copy.WidthInBytes = from.width.count();
    copy.srcHeight = copy.dstHeight = copy.Height = from.count;
    copy.Depth = 1;
    return copy;
}

} // namespace

void* optionalDriverFunction(const char* name) {
    static void* const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    return dlsym(library, name);
}

std::optional<DeviceProfile> CudaDriver::profile(Context context) {
    const Current current(context);
    CUdevice device = 0;
    char name[256] = "";
    if (!ok(cuCtxGetDevice(&device)) || !ok(cuDeviceGetName(name, sizeof name, device)))
        return std::nullopt;
    const auto get = [&](CUdevice_attribute attribute) -> std::int64_t {
        int value = 0;
        cuDeviceGetAttribute(&value, attribute, device);
        return value;
    };
#define LIMIT(which) get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE##which)
    return DeviceProfile{
        .name = name,
        .pitchAlignment = Bytes(get(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT)),
        .maxPitch = Bytes(get(CU_DEVICE_ATTRIBUTE_MAX_PITCH)),
        .textureAlignment = Bytes(get(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT)),
        .texturePitchAlignment = Bytes(get(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT)),
        .array1D = {LIMIT(1D_WIDTH), 0, 0},
        .array2D = {LIMIT(2D_WIDTH), LIMIT(2D_HEIGHT), 0},
        .array3D = {LIMIT(3D_WIDTH), LIMIT(3D_HEIGHT), LIMIT(3D_DEPTH)},
        .array3DAlternate = {LIMIT(3D_WIDTH_ALTERNATE), LIMIT(3D_HEIGHT_ALTERNATE),
                             LIMIT(3D_DEPTH_ALTERNATE)},
        .layered1D = {LIMIT(1D_LAYERED_WIDTH), 0, LIMIT(1D_LAYERED_LAYERS)},
        .layered2D = {LIMIT(2D_LAYERED_WIDTH), LIMIT(2D_LAYERED_HEIGHT), LIMIT(2D_LAYERED_LAYERS)},
        .texture1DLinear = {LIMIT(1D_LINEAR_WIDTH), 0, 0},
        .texture2DLinear = {LIMIT(2D_LINEAR_WIDTH), LIMIT(2D_LINEAR_HEIGHT), LIMIT(2D_LINEAR_PITCH)},
        .pageableAccess = get(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0};
#undef LIMIT
}

Bytes CudaDriver::freeMemory(Context context) {
    const Current current(context);
    std::size_t free = 0, total = 0;
    cuMemGetInfo(&free, &total);
    return Bytes(static_cast<std::int64_t>(free));
}

bool CudaDriver::isCapturing(Stream stream) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    cuStreamIsCapturing(reinterpret_cast<CUstream>(stream), &status);
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

bool CudaDriver::isHostMemory(Address address) {
    // Unlike cuPointerGetAttribute, this does not fail, and so logs no error, for a pointer unknown to CUDA.
    unsigned type = 0, managed = 0;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
    void* answers[] = {&type, &managed};
    cuPointerGetAttributes(2, asked, answers, address);
    if (type == CU_MEMORYTYPE_DEVICE || managed != 0)
        return false;
    // Freed device memory is unknown to CUDA too, but cannot be read.
    char byte = 0;
    const iovec into{&byte, 1}, from{reinterpret_cast<void*>(address), 1};
    return process_vm_readv(getpid(), &into, 1, &from, 1, 0) == 1 || errno != EFAULT;
}

void CudaDriver::mark(Context context) {
    const Current current(context);
    Tools& tools = tools_[context];
    tools.marked = CUDA_SUCCESS;
    if (tools.stream == nullptr)
        tools.marked = cuStreamCreate(&tools.stream, CU_STREAM_NON_BLOCKING);
    if (tools.mark == nullptr && ok(tools.marked))
        tools.marked = cuEventCreate(&tools.mark, CU_EVENT_DISABLE_TIMING);
    // A driver older than CUDA 12.5 can only wait without a limit.
    if (ok(tools.marked))
        tools.marked = recordAll_ != nullptr ? recordAll_(handleOf(context), tools.mark) : cuCtxSynchronize();
}

Waited CudaDriver::waitForMark(Context context, std::chrono::milliseconds limit) {
    const Current current(context);
    const Tools& tools = tools_[context];
    const auto start = std::chrono::steady_clock::now();
    CUresult result = tools.marked;
    while (ok(tools.marked) && (result = cuEventQuery(tools.mark)) == CUDA_ERROR_NOT_READY) {
        const auto waited = std::chrono::steady_clock::now() - start;
        if (waited > limit)
            return {Waited::Busy};
        if (waited > 1ms)
            std::this_thread::sleep_for(50us);
    }
    if (ok(result))
        return {Waited::Idle};
    return {Waited::Failed, isKernelFault(result) ? runtimeStatusName(result) : ""};
}

bool CudaDriver::prepare(Context context) {
    const Current current(context);
    Tools& tools = tools_[context];
    CUmodule module = nullptr;
    return tools.totals != 0 || (ok(cuModuleLoadData(&module, pitchlensScanImage)) &&
                                 ok(cuModuleGetFunction(&tools.scan, module, "pitchlensScan")) &&
                                 ok(cuModuleGetGlobal(&tools.totals, nullptr, module, "scanTotals")));
}

bool CudaDriver::finish(Context context, CUresult queued) {
    return ok(queued) && ok(cuStreamSynchronize(tools_[context].stream));
}

std::optional<ScanTotals> CudaDriver::scan(Context context, const ScanJob& job) {
    constexpr unsigned threads = 256;
    constexpr Wide mostBlocks = 2048, bytesForABlock = 4096;
    const Current current(context);
    const Tools& tools = tools_[context];
    const auto blocks = static_cast<unsigned>(
        lesser((job.rows + job.guardRows) * job.scanBytes / bytesForABlock + 1, mostBlocks));
    ScanJob argument = job;
    void* arguments[] = {&argument};
    ScanTotals totals;
    const bool scanned =
        ok(cuMemcpyHtoDAsync(tools.totals, &totals, sizeof totals, tools.stream)) &&
        ok(cuLaunchKernel(tools.scan, blocks, 1, 1, threads, 1, 1, 0, tools.stream, arguments, nullptr)) &&
        finish(context, cuMemcpyDtoHAsync(&totals, tools.totals, sizeof totals, tools.stream));
    return scanned ? std::optional(totals) : std::nullopt;
}

bool CudaDriver::fill(Context context, Rows rows, std::uint32_t word) {
    const Current current(context);
    CUstream stream = tools_[context].stream;
    const std::size_t words = rows.width.count() / 4;
    return finish(context,
                  rows.width == rows.pitch
                      ? cuMemsetD32Async(rows.start, word, words * rows.count, stream)
                      : cuMemsetD2D32Async(rows.start, rows.pitch.count(), word, words, rows.count, stream));
}

bool CudaDriver::transfer(Context context, const CUDA_MEMCPY3D& copy) {
    const Current current(context);
    return finish(context, cuMemcpy3DAsync(&copy, tools_[context].stream));
}

bool CudaDriver::copy(Context context, Rows from, Address to, Bytes toPitch) {
    CUDA_MEMCPY3D copy = copyFrom(from);
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = to;
    copy.dstPitch = toPitch.count();
    return transfer(context, copy);
}

bool CudaDriver::read(Context context, Rows from, std::byte* into) {
    CUDA_MEMCPY3D copy = copyFrom(from);
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = into;
    return transfer(context, copy);
}

bool CudaDriver::readArray(Context context, Rows from, std::int64_t y, std::int64_t z, std::byte* into) {
    CUDA_MEMCPY3D copy = copyFrom({0, {}, from.width, from.count});
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = reinterpret_cast<CUarray>(from.start);
    copy.srcY = y;
    copy.srcZ = z;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = into;
    return transfer(context, copy);
}

Address CudaDriver::allocate(Context context, Bytes size) {
    const Current current(context);
    CUdeviceptr address = 0;
    return ok(cuMemAlloc(&address, size.count())) ? address : 0;
}

void CudaDriver::release(Context context, Address address) {
    const Current current(context);
    cuMemFree(address);
}

} // namespace pitchlens::record
