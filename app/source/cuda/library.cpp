#include "app/source/cuda/library.h"

#include "app/source/syntax/parse.h"

#include <fmt/core.h>

namespace pitchlens::source {
namespace {

constexpr std::string_view scalars = R"(
typedef unsigned long size_t, uintptr_t, uint64_t, ulong, CUdeviceptr, cudaTextureObject_t, cudaSurfaceObject_t;
typedef long ptrdiff_t, ssize_t, intptr_t, int64_t;
typedef unsigned uint32_t, uint, GLuint;
typedef int int32_t, GLint, cudaError_t, cudaError, CUresult, cudaMemcpyKind, cudaChannelFormatKind, CUmemorytype,
    CUarray_format, cudaTextureAddressMode, cudaTextureFilterMode, cudaTextureReadMode;
typedef unsigned short uint16_t, ushort;
typedef short int16_t;
typedef unsigned char uint8_t, uchar, byte, BYTE, GLubyte;
typedef char int8_t;
typedef float GLfloat, cufftReal;
typedef double cufftDoubleReal;
typedef __half half;
typedef __nv_bfloat16 nv_bfloat16;
enum { cudaSuccess, CUDA_SUCCESS = 0, EXIT_SUCCESS = 0, EXIT_FAILURE, warpSize = 32, CHAR_BIT = 8 };
enum { cudaHostAllocDefault, cudaHostAllocPortable, cudaHostAllocMapped, cudaHostAllocWriteCombined = 4 };
enum { cudaHostRegisterDefault, cudaHostRegisterPortable, cudaHostRegisterMapped };
enum { cudaMemAttachGlobal = 1, cudaMemAttachHost, CU_MEM_ATTACH_GLOBAL = 1 };
)";

constexpr std::string_view cuda = R"(
struct __align__(4) half2 { __half x, y; };
typedef half2 __half2;
typedef float2 cuComplex, cuFloatComplex, cufftComplex;
typedef double2 cuDoubleComplex, cufftDoubleComplex;
struct dim3 {
    unsigned x, y, z;
    dim3(unsigned a = 1, unsigned b = 1, unsigned c = 1) : x(a), y(b), z(c) {}
    dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
};

int __mul24(int a, int b) { return a * b; }
unsigned __umul24(unsigned a, unsigned b) { return a * b; }

struct cudaArray {};
typedef cudaArray *cudaArray_t, *cudaArray_const_t, *CUarray;
struct cudaExtent { size_t width, height, depth; };
struct cudaPos { size_t x, y, z; };
struct cudaPitchedPtr { void* ptr; size_t pitch, xsize, ysize; };
struct cudaChannelFormatDesc { int x, y, z, w, f; };
cudaExtent make_cudaExtent(size_t w, size_t h, size_t d) { return {w, h, d}; }
cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
cudaPitchedPtr make_cudaPitchedPtr(void* at, size_t pitch, size_t x, size_t y) { return {at, pitch, x, y}; }
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, int f) { return {x, y, z, w, f}; }
cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return {16, 16, 16, 16, cudaChannelFormatKindFloat}; }
struct cudaMemcpy3DParms {
    cudaArray_t srcArray; cudaPos srcPos; cudaPitchedPtr srcPtr;
    cudaArray_t dstArray; cudaPos dstPos; cudaPitchedPtr dstPtr;
    cudaExtent extent; int kind;
};
struct cudaResourceDesc {
    int resType;
    union {
        struct { cudaArray_t array; } array;
        struct { void* devPtr; cudaChannelFormatDesc desc; size_t sizeInBytes; } linear;
        struct { void* devPtr; cudaChannelFormatDesc desc; size_t width, height, pitchInBytes; } pitch2D;
    } res;
    unsigned flags;
};
struct cudaTextureDesc { int addressMode[3], filterMode, readMode, sRGB; float borderColor[4]; int normalizedCoords,
    maxAnisotropy, mipmapFilterMode; float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp; };
struct CUDA_ARRAY_DESCRIPTOR { size_t Width, Height; int Format; unsigned NumChannels; };
struct CUDA_ARRAY3D_DESCRIPTOR { size_t Width, Height, Depth; int Format; unsigned NumChannels, Flags; };
struct CUDA_MEMCPY2D {
    size_t srcXInBytes, srcY; int srcMemoryType; void* srcHost; CUdeviceptr srcDevice; CUarray srcArray; size_t srcPitch;
    size_t dstXInBytes, dstY; int dstMemoryType; void* dstHost; CUdeviceptr dstDevice; CUarray dstArray; size_t dstPitch;
    size_t WidthInBytes, Height;
};
struct CUDA_MEMCPY3D {
    size_t srcXInBytes, srcY, srcZ, srcLOD; int srcMemoryType; void* srcHost; CUdeviceptr srcDevice; CUarray srcArray;
    void* reserved0; size_t srcPitch, srcHeight;
    size_t dstXInBytes, dstY, dstZ, dstLOD; int dstMemoryType; void* dstHost; CUdeviceptr dstDevice; CUarray dstArray;
    void* reserved1; size_t dstPitch, dstHeight;
    size_t WidthInBytes, Height, Depth;
};
)";

constexpr std::string_view containers = R"(
template <class T> auto min(T a, auto b) { return b < a ? b : a; }
template <class T> auto max(T a, auto b) { return a < b ? b : a; }
template <class T> T clamp(T x, T low, T high) { return min(max(x, low), high); }
template <class T> T abs(T x) { return x < 0 ? -x : x; }
template <class T> void swap(T& a, T& b) { T was = a; a = b; b = was; }
template <class T> T move(T& x) { T was = x; __moved_from(x); return was; }
template <class T> T raw_pointer_cast(T pointer) { return pointer; }
void* calloc(size_t count, size_t size) { return malloc(count * size); }
void* realloc(void* old, size_t size) { return malloc(size); }
void* aligned_alloc(size_t alignment, size_t size) { return malloc(size); }
void* _aligned_malloc(size_t size, size_t alignment) { return malloc(size); }
int posix_memalign(void** out, size_t alignment, size_t size) { *out = malloc(size); return 0; }
void bzero(void* at, size_t size) { memset(at, 0, size); }

template <class T> struct complex { T re, im; };
template <class T, size_t N> struct array {
    T data_[N];
    T* data() { return data_; }
    T* begin() { return data_; }
    size_t size() { return N; }
    T& operator[](size_t i) { return data_[i]; }
};
template <class T> struct unique_ptr {
    T* data_;
    unique_ptr() : data_(0) {}
    unique_ptr(auto pointer, ...) : data_(pointer) {}
    auto get() { return data_; }
    void reset(auto pointer) { data_ = pointer; }
    T& operator[](size_t i) { return data_[i]; }
};
template <class T> unique_ptr<T> make_unique(size_t count) { return unique_ptr<T>(new T[count]); }
)";

/// {0} is the name, and {1} gives data_ room for n elements.
constexpr std::string_view vector = R"(
template <class T> struct {0} {{
    T* data_; size_t size_, reserved_ = 0;
    {0}() : data_(0), size_(0) {{}}
    {0}(size_t n) {{ resize(n); }}
    {0}(size_t n, const T& value) {{ resize(n); }}
    {0}(auto* first, auto* last) {{ resize(last - first); }}
    {0}(const vector<T>& other) {{ __assign(other.data_, other.size_); }}
    void __assign(T* first, size_t n) {{ resize(n); memcpy(data_, first, n * sizeof(T)); }}
    void resize(size_t n, ...) {{ {1}; size_ = n; reserved_ = 0; }}
    void assign(size_t n, ...) {{ resize(n); }}
    void reserve(size_t n) {{ if (size_ < n) {{ {1}; reserved_ = n; }} }}
    void push_back(T value) {{
        T* old = data_;
        if (size_ < reserved_) {{ ++size_; }} else {{ resize(size_ + 1); memcpy(data_, old, (size_ - 1) * sizeof(T)); }}
        data_[size_ - 1] = value;
    }}
    T* data() {{ return data_; }}
    T* begin() {{ return data_; }}
    T* end() {{ return data_ + size_; }}
    size_t size() {{ return size_; }}
    bool empty() {{ return size_ == 0; }}
    T& front() {{ return *data_; }}
    T& back() {{ return data_[size_ - 1]; }}
    T& at(size_t i) {{ return data_[i]; }}
    T& operator[](size_t i) {{ return data_[i]; }}
}};
)";

std::string vectorTypes() {
    constexpr std::tuple<std::string_view, std::string_view, int> scalarTypes[] = {
        {"char", "char", 1},     {"uchar", "uchar", 1},     {"short", "short", 2}, {"ushort", "ushort", 2},
        {"int", "int", 4},       {"uint", "uint", 4},       {"long", "long", 8},   {"ulong", "ulong", 8},
        {"longlong", "long", 8}, {"ulonglong", "ulong", 8}, {"float", "float", 4}, {"double", "double", 8}};
    std::string text;
    for (const auto& [stem, scalar, size] : scalarTypes) {
        std::string members, parameters;
        for (int count = 1; count <= 4; ++count) {
            const char member = "xyzw"[count - 1];
            members += fmt::format("{}{}", count > 1 ? ", " : "", member);
            parameters += fmt::format("{}{} {}", count > 1 ? ", " : "", scalar, member);
            text += fmt::format("struct __align__({2}) {0}{1} {{ {3} {4}; }};"
                                "{0}{1} make_{0}{1}({5}) {{ return {{{4}}}; }}\n",
                                stem, count, count == 3 ? size : std::min(size * count, 16), scalar, members,
                                parameters);
        }
    }
    return text;
}

Program parseLibrary() {
    Program program;
    std::string& text = program.strings.emplace_back(scalars);
    text.append(vectorTypes()).append(cuda).append(containers);
    for (const std::string_view name : {"vector", "host_vector"})
        text += fmt::format(vector, name, "data_ = new T[n]");
    text += fmt::format(vector, "device_vector", "cudaMalloc(&data_, n * sizeof(T))");
    Tokens tokens = tokenize(text);
    for (Token& token : tokens)
        token.span = {};
    parseInto(program, std::move(tokens));
    program.typeNames.erase("T");
    return program;
}

} // namespace

const Program& library() {
    static const Program program = parseLibrary();
    return program;
}

} // namespace pitchlens::source
