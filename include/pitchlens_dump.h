// Saves a volume from a CUDA program, padding included, as a file that pitchlens opens with no flags.
// Copy this header into your project. It needs C++11 and the CUDA runtime.
//
//     pitchlens::dump("dense", pointer, width, height, depth);           // cudaMalloc, or host memory
//     pitchlens::dump("image", pointer, width, height, 1, pitch);        // cudaMallocPitch
//     pitchlens::dump<float3>("grid", pitchedPtr, width, height, depth); // cudaMalloc3D
//     pitchlens::dump("texture", array);                                 // cudaArray_t
//
// Widths count elements, and pitches bytes. Each call waits for the device, then writes NAME.nrrd into
// $PITCHLENS_DUMP_DIR or the current folder. If it cannot, it says why on stderr and returns false.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include <dlfcn.h>
#include <unistd.h>

struct __half;
struct __nv_bfloat16;

namespace pitchlens {
namespace dumping {

struct Type {
    std::string kind; ///< "u", "i", "f" or "bf".
    size_t scalarBytes, channels;
};

template <class T, class = void>
struct ScalarOf {
    using type = typename std::conditional<std::is_arithmetic<T>::value || std::is_same<T, __half>::value ||
                                               std::is_same<T, __nv_bfloat16>::value,
                                           T, unsigned char>::type;
};

/// float3 and its like.
template <class T>
struct ScalarOf<T, decltype(void(sizeof(T::x)))> : ScalarOf<decltype(T::x)> {};

template <class T>
Type typeOf() {
    using Scalar = typename ScalarOf<typename std::remove_cv<T>::type>::type;
    const char* kind = std::is_same<Scalar, __nv_bfloat16>::value ? "bf"
                       : !std::is_integral<Scalar>::value         ? "f"
                       : std::is_signed<Scalar>::value            ? "i"
                                                                  : "u";
    return {kind, sizeof(Scalar), sizeof(T) / sizeof(Scalar)}; // NOLINT(bugprone-sizeof-expression)
}

struct Shape {
    Type type;
    size_t width, height, depth, pitch, rowsPerSlice;
};

/// The standard fields describe the buffer as it lies, so other tools read it too. The keys give the volume.
inline std::string header(const Shape& shape) {
    using std::to_string;
    const Type& type = shape.type;
    const std::string bits = to_string(type.scalarBytes * 8);
    const bool whole = shape.pitch % type.scalarBytes == 0;
    const std::string stored = !whole ? "uint8"
                               : type.kind == "f" && type.scalarBytes >= 4
                                   ? (bits == "32" ? "float" : "double")
                                   : (type.kind == "i" ? "int" : "uint") + bits;
    std::string text = "NRRD0004\ntype: " + stored +
                       "\ndimension: 3\nsizes: " + to_string(shape.pitch / (whole ? type.scalarBytes : 1)) +
                       " " + to_string(shape.rowsPerSlice) + " " + to_string(shape.depth) +
                       "\nendian: little\nencoding: raw\npitchlens_dump:=1\n";
    text += "pitchlens_dims:=" + to_string(shape.width) + " " + to_string(shape.height) + " " +
            to_string(shape.depth) + "\n";
    text += "pitchlens_type:=" + type.kind + bits +
            (type.channels > 1 ? "x" + to_string(type.channels) : "") + "\n";
    text += "pitchlens_pitch:=" + to_string(shape.pitch) + "\n";
    text += "pitchlens_slice_pitch:=" + to_string(shape.pitch * shape.rowsPerSlice) + "\n#";
    text.resize(510, ' '); // The voxels start aligned.
    return text + "\n\n";
}

/// A function of the library that `pitchlens run` loads, or null outside such a run.
inline void* recorderHook(const char* symbol) {
    const char* path = std::getenv("CUDA_INJECTION64_PATH");
    void* library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    void* hook = library ? dlsym(library, symbol) : nullptr;
    if (library)
        dlclose(library);
    return hook;
}

/// Fills a buffer with some of the rows of one slice.
using ReadRows = std::function<cudaError_t(char* into, size_t y, size_t z, size_t rows)>;

/// Returns what went wrong, or nothing.
inline std::string writeRows(std::FILE* file, const Shape& shape, const ReadRows& read) {
    const size_t batch = std::min(shape.rowsPerSlice, std::max<size_t>((32 << 20) / shape.pitch, 1));
    std::vector<char> buffer(batch * shape.pitch);
    if (std::fputs(header(shape).c_str(), file) < 0)
        return std::strerror(errno);
    for (size_t z = 0; z < shape.depth; ++z) {
        for (size_t y = 0; y < shape.rowsPerSlice; y += batch) {
            const size_t rows = std::min(batch, shape.rowsPerSlice - y);
            if (const cudaError_t error = read(buffer.data(), y, z, rows))
                return std::string("copying slice ") + std::to_string(z) + " gave " + cudaGetErrorName(error);
            if (std::fwrite(buffer.data(), shape.pitch, rows, file) != rows)
                return std::strerror(errno);
        }
    }
    return "";
}

/// The file appears whole or not at all, so a viewer that watches it never sees half a dump.
inline std::string writeFile(const std::string& path, const Shape& shape, const ReadRows& read) {
    const size_t row = shape.width * shape.type.scalarBytes * shape.type.channels;
    if (row == 0 || shape.height == 0 || shape.depth == 0)
        return "the width, height and depth must each be at least 1";
    // A negative int arrives as a huge size, and must not end the program by way of std::bad_alloc.
    if (std::max({shape.width, shape.height, shape.depth, shape.pitch, shape.rowsPerSlice}) >> 40 != 0)
        return "a size is negative or far too large";
    if (shape.pitch < row)
        return "a row takes " + std::to_string(row) + " bytes, but the pitch is " +
               std::to_string(shape.pitch) + " (the width counts elements, and the pitch bytes)";
    if (shape.rowsPerSlice < shape.height)
        return "the height is " + std::to_string(shape.height) + ", but ysize is " +
               std::to_string(shape.rowsPerSlice);

    static std::atomic<unsigned> drafts{0};
    const std::string draft = path + "." + std::to_string(getpid()) + "." + std::to_string(drafts++);
    std::FILE* file = std::fopen(draft.c_str(), "wbx");
    if (!file)
        return std::strerror(errno);
    std::string problem = writeRows(file, shape, read);
    if (std::fclose(file) != 0 && problem.empty())
        problem = std::strerror(errno);
    if (problem.empty() && std::rename(draft.c_str(), path.c_str()) != 0)
        problem = std::strerror(errno);
    if (!problem.empty())
        std::remove(draft.c_str());
    return problem;
}

/// Runs `write`, which takes the path and returns what went wrong, and tells the user and the recorder.
inline bool save(const std::string& name, const void* source,
                 const std::function<std::string(const std::string&)>& write) {
    const char* folder = std::getenv("PITCHLENS_DUMP_DIR");
    const std::string path =
        (folder && *folder && name[0] != '/' ? std::string(folder) + "/" : "") + name + ".nrrd";
    if (void* before = recorderHook("pitchlensBeforeDump"))
        reinterpret_cast<void (*)()>(before)();
    const std::string problem = source ? write(path) : "the pointer is null";
    if (!problem.empty())
        std::fprintf(stderr, "pitchlens: cannot dump %s: %s\n", path.c_str(), problem.c_str());
    if (void* after = recorderHook("pitchlensOnDump")) {
        char* absolute = problem.empty() ? realpath(path.c_str(), nullptr) : nullptr;
        reinterpret_cast<void (*)(const char*, const char*, const void*)>(after)(name.c_str(), absolute,
                                                                                 source);
        std::free(absolute);
    }
    return problem.empty();
}

/// cudaMemcpy alone does not wait for non-blocking streams.
inline std::string waitForDevice() {
    const cudaError_t error = cudaDeviceSynchronize();
    return error ? std::string("earlier work on the device failed with ") + cudaGetErrorName(error) : "";
}

inline bool savePointer(const std::string& name, const void* pointer, const Shape& shape) {
    return save(name, pointer, [&](const std::string& path) -> std::string {
        // With no device, the pointer is the host's: a reference can be dumped on any machine.
        int devices = 0;
        const bool cuda = cudaGetDeviceCount(&devices) == cudaSuccess;
        const std::string problem = cuda ? waitForDevice() : "";
        return !problem.empty()
                   ? problem
                   : writeFile(path, shape, [&](char* into, size_t y, size_t z, size_t rows) {
                         const char* from =
                             static_cast<const char*>(pointer) + (z * shape.rowsPerSlice + y) * shape.pitch;
                         if (cuda)
                             return cudaMemcpy(into, from, rows * shape.pitch, cudaMemcpyDefault);
                         std::memcpy(into, from, rows * shape.pitch);
                         return cudaSuccess;
                     });
    });
}

inline std::string writeArray(const std::string& path, cudaArray_t array) {
    cudaChannelFormatDesc format;
    cudaExtent extent;
    if (const cudaError_t error = cudaArrayGetInfo(&format, &extent, nullptr, array))
        return std::string("cudaArrayGetInfo gave ") + cudaGetErrorName(error);
    if (format.f > cudaChannelFormatKindFloat)
        return "only arrays of signed, unsigned or float channels can be dumped";
    const size_t element = (format.x + format.y + format.z + format.w) / 8, scalar = format.x / 8;
    const size_t height = std::max<size_t>(extent.height, 1);
    const char* kind = format.f == cudaChannelFormatKindFloat    ? "f"
                       : format.f == cudaChannelFormatKindSigned ? "i"
                                                                 : "u";
    const Shape shape{{kind, scalar, element / scalar},  extent.width,           height,
                      std::max<size_t>(extent.depth, 1), extent.width * element, height};
    return writeFile(path, shape, [&](char* into, size_t y, size_t z, size_t rows) {
        cudaMemcpy3DParms copy = {};
        copy.srcArray = array;
        copy.srcPos = {0, y, z};
        copy.dstPtr = {into, shape.pitch, shape.width, rows};
        copy.extent = {shape.width, rows, 1};
        copy.kind = cudaMemcpyDeviceToHost;
        return cudaMemcpy3D(&copy);
    });
}

} // namespace dumping

/// Device, managed or host memory of `pitch * height * depth` bytes. A pitch of 0 means dense rows.
template <class T>
bool dump(const std::string& name, const T* pointer, size_t width, size_t height = 1, size_t depth = 1,
          size_t pitch = 0) {
    return dumping::savePointer(
        name, pointer,
        {dumping::typeOf<T>(), width, height, depth, pitch ? pitch : width * sizeof(T), height});
}

/// A cudaPitchedPtr has no element type, so name it: `dump<float>(...)`.
template <class T>
bool dump(const std::string& name, const cudaPitchedPtr& memory, size_t width, size_t height, size_t depth) {
    return dumping::savePointer(
        name, memory.ptr,
        {dumping::typeOf<T>(), width, height, depth, memory.pitch, memory.ysize ? memory.ysize : height});
}

/// An array knows its own size and type. Its layers become slices.
inline bool dump(const std::string& name, cudaArray_t array) {
    return dumping::save(name, array, [&](const std::string& path) {
        const std::string problem = dumping::waitForDevice();
        return problem.empty() ? dumping::writeArray(path, array) : problem;
    });
}

} // namespace pitchlens
