// Right code that looks faulty to a careless reader, each beside a faulty twin where there is one.
#include "app/source/source_check.h"
#include "gpu/trace/report.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

namespace pitchlens::source {
namespace {

/// The messages of the errors and warnings.
std::string blameOn(const std::string& text) {
    const CheckResult result = checkSource(text).result;
    EXPECT_TRUE(result.checkedAnything) << text;
    std::string all;
    for (const Finding& finding : result.findings)
        all += finding.severity == Severity::Note ? "" : finding.message + "\n";
    return all;
}

void expectRight(const std::string& text) {
    EXPECT_EQ(blameOn(text), "") << text;
}

void expectBlame(const std::string& text, std::string_view words) {
    const std::string blame = blameOn(text);
    EXPECT_NE(blame.find(words), std::string::npos) << text << '\n' << blame;
}

/// Runs `body` in 32 threads, with p pointing at 20 floats and i the thread.
std::string kernel(std::string_view body, std::string_view before = "", std::string_view setUp = "") {
    return fmt::format("{}\n__global__ void k(float* p) {{ int i = threadIdx.x; {} }}\n"
                       "int main() {{ float* p; cudaMalloc(&p, 20 * sizeof(float)); {} k<<<1, 32>>>(p); }}",
                       before, body, setUp);
}

/// Runs `body` in main, with d pointing at 400 bytes on the device.
std::string host(std::string_view body, std::string_view before = "") {
    return fmt::format("{}\nint main() {{ char* d; cudaMalloc(&d, 400); {} }}", before, body);
}

std::string volume(std::array<int, 3> size, std::array<int, 3> box, std::string_view slicePitch) {
    return fmt::format(R"(__global__ void k(cudaPitchedPtr v, size_t slicePitch, int w, int h, int d) {{
            int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y;
            for (int z = 0; z < d; z++)
                if (x < w && y < h) ((float*)((char*)v.ptr + z * slicePitch + y * v.pitch))[x] = 0;
        }}
        int w = {}, h = {}, d = {};
        cudaPitchedPtr v; cudaMalloc3D(&v, make_cudaExtent(w * sizeof(float), h, d));
        k<<<dim3(w / 16 + 1, h / 4 + 1), dim3(16, 4)>>>(v, {}, {}, {}, {});)",
                       size[0], size[1], size[2], slicePitch, box[0], box[1], box[2]);
}

TEST(Blame, BindingAReferenceTouchesNothing) {
    const std::string helpers = "__device__ float& at(float* p, int i) { return p[i]; }\n"
                                "__device__ void clear(float& x, bool inside) { if (inside) x = 0; }";
    expectRight(kernel("float& x = at(p, i); if (i < 20) x = 0; clear(p[i], i < 20);", helpers));
    expectBlame(kernel("at(p, i) = 0;", helpers), "writes at(p, i)");
    expectBlame(kernel("p[0] = at(p, i);", helpers), "reads at(p, i)");
    expectBlame(kernel("clear(p[i], true);", helpers), "writes x");
}

TEST(Blame, AStatementFromAHeaderMayBeAGuard) {
    expectRight(kernel("RETURN_UNLESS(i < 20); p[i] = 0;"));
    expectRight(kernel("clampTo(i, 20); p[i] = 0;"));
    expectBlame(kernel("__syncwarp(); p[i] = 0;"), "element 31 of 20");
}

TEST(Blame, KernelsAreReadAsTheDeviceRunsThem) {
    expectRight(kernel("\n#ifdef __CUDA_ARCH__\ni %= 20;\n#endif\np[i] = 0;"));
    expectRight(kernel("signed char c = 250; p[c + 6] = 0;"));
    expectRight(kernel("if (i < n) p[i] = 0;", "__constant__ int n = 1000;",
                       "void* at; cudaGetSymbolAddress(&at, n); cudaMemset(at, 0, 4);"));
    expectRight(kernel("((Item*)p)[0].values[18] = 0;", "struct Item { Flag a, b; float values[19]; };"));
}

TEST(Blame, OnlyLoadingFromThePaddingDoesHarm) {
    const auto unguarded = [](std::string_view body) {
        return fmt::format("__global__ void k(float* p, int ld) {{ float* row = p + blockIdx.x * ld; int x = "
                           "threadIdx.x; {} }}\n"
                           "float* p; size_t pitch; cudaMallocPitch(&p, &pitch, 100 * sizeof(float), 8);\n"
                           "k<<<8, 112>>>(p, pitch / sizeof(float));",
                           body);
    };
    expectRight(unguarded("row[x] = 2 * row[x];"));
    expectBlame(unguarded("if (x < 100) row[x] = row[x + 1];"), "column 100, and a row has 100");
}

TEST(Blame, AConditionThatIsNotKnownMayRuleTheFaultyValuesOut) {
    expectRight(host("clear(d, 1.0f);", "template <class T> void clear(char* d, T) {\n"
                                        "if (std::is_same_v<T, double>) cudaMemset(d, 0, 800); }"));
    expectRight(
        host("for (int n = 400; n <= 800; n *= 2) { if (n > info.room) break; cudaMemset(d, 0, n); }"));
    expectBlame(host("if (verbose) cudaMemset(d, 0, 800);"), "byte 800");
    expectBlame(host("for (int i = 0; i < 2; i++) if (i > first) puts(\"\"); cudaMemset(d, 0, 800);"),
                "byte 800");
}

TEST(Blame, NamesakesAreNotMistakenForEachOther) {
    expectRight(
        host("cudaMemset(d, 0, size<float>());",
             "template <class T> int size() { return 400; } template <> int size<double>() { return 800; }"));
    expectRight(host("cudaMemset(d, 0, b::size(1));", "namespace a { int size(int) { return 800; } }\n"
                                                      "namespace b { int size(int) { return 400; } }"));
    expectRight(
        host("cudaMemset(d, 0, sizeof(a::S));",
             "namespace a { struct S { char c[400]; }; } namespace b { struct S { char c[800]; }; }"));
    expectRight(host("B b; b.clear(d);", "int n = 800; struct A { int n = 400; };\n"
                                         "struct B : A { void clear(char* d) { cudaMemset(d, 0, n); } };"));
}

TEST(Blame, ACopyConstructorGivesTheCopyItsOwnBuffer) {
    const std::string shallow = "struct B { char* p; B() { cudaMalloc(&p, 8); }";
    const std::string use = "B a; B b = a; cudaFree(a.p); cudaMemset(b.p, 0, 8);";
    expectRight(host(use, shallow + "B(const B&) { cudaMalloc(&p, 8); } };"));
    expectBlame(host(use, shallow + "};"), "freed");
}

TEST(Blame, NothingIsTakenForUnsetThatOtherCodeMaySet) {
    expectRight(host("setUp(); cudaMemset(state.p, 0, 8);", "struct State { char* p = nullptr; } state;"));
    expectRight(
        "cudaExtent extent; cudaPitchedPtr a, b; cudaMalloc3D(&a, {8, 8, 8}); cudaMemcpy3DParms p = {};\n"
        "p.srcPtr = a; p.dstPtr = b; p.extent = extent; cudaMemcpy3D(&p);");
    expectRight(
        host("", "struct Image { char* p; Image() : p(0) {} void clear() { cudaMemset(p, 0, 8); } };"));
}

TEST(Blame, HostMemoryIsAsLargeAsItIs) {
    const std::string upload = "cudaMemcpy(d, v.data(), 400, cudaMemcpyHostToDevice);";
    expectRight(host("std::vector<char> v(1); std::fill_n(std::back_inserter(v), 400, 0);" + upload));
    expectRight(host("std::vector<char> v; v.reserve(400); v.push_back(1);" + upload));
    expectRight(host("S s[20]; cudaMemcpy(d, s, 400, cudaMemcpyHostToDevice);",
                     "struct S { char c; alignas(16) float f; };"));
    expectBlame(host("std::vector<char> v; v.push_back(1);" + upload), "which has 1 byte");
}

TEST(Blame, AnAllocatorMayGiveDeviceMemory) {
    expectRight(host("std::vector<char, Managed<char>> v(8); cudaMemset(v.data(), 0, 8);"));
    expectRight(host("cudaMemset(new S, 0, 8);", "struct S : Managed { char c[8]; };"));
    expectRight(host("cudaMemset(new (d) char[8], 0, 8);"));
    expectBlame(host("cudaMemset(new (std::nothrow) char[8], 0, 8);"), "is host memory");
}

/// `body` must bring n from 800 down to what fits. The fault that follows does not depend on n, and stays.
void expectOnlyTheOtherFault(const std::string& body, const std::string& before = "") {
    const std::string use = body + "cudaMemset(d, 0, n);";
    expectRight(host(use, "int n = 800;" + before));
    expectBlame(host("char* const e = d;" + use + "cudaMemset(e, 0, 404);", "int n = 800;" + before),
                "byte 404");
}

TEST(Blame, ADestructorMayChangeWhatItReaches) {
    const std::string guard = "struct G { int& r; G(int& r) : r(r) {} ~G() { r = 400; } };";
    expectOnlyTheOtherFault("{ G g(n); }", guard);
    expectOnlyTheOtherFault("G* g = new G(n); delete g;", guard);
    expectBlame(host("{ B b; } cudaMemset(d, 0, n);", "int n = 800; struct B { int m; ~B() { m = 0; } };"),
                "byte 800");
}

TEST(Blame, AJumpMaySkipAnAssignment) {
    expectOnlyTheOtherFault("n = 400; if (small) goto go; n = 800; go:");
    expectOnlyTheOtherFault("try { n = 400; if (small) throw 1; n = 800; } catch (int) {}");
    expectOnlyTheOtherFault("pick();", "void pick() { if (small) { n = 400; return; } n = 800; }");
    expectBlame(host("if (failed) goto end; cudaMemset(d, 0, 800); end: return 0;"), "byte 800");
}

TEST(Blame, AUnionsUnnamedStructOverlapsItsOtherMembers) {
    expectRight(host("U u; u.all = 800; u.low = 400; cudaMemset(d, 0, u.all);",
                     "union U { int all; struct { short low, high; }; };"));
}

TEST(Blame, OtherCodeMayRegisterMemory) {
    expectRight(host("void* h = malloc(64); pin(h); cudaHostUnregister(h);"));
    expectBlame(host("void* h = malloc(64); cudaHostUnregister(h);"), "no registered range");
}

TEST(Blame, UncalledMethodsMayRunInAnyOrder) {
    const std::string methods = "struct R { char* p; void small() { cudaMalloc(&p, 40); }"
                                "void clear() { cudaMemset(p, 0, 400); }";
    expectRight(methods + "void large() { cudaMalloc(&p, 400); } };");
    expectBlame(methods + "};", "byte 400");
    expectBlame("struct R { char* p; void make() { cudaMalloc(&p, 40); }"
                "void get() { char h[40]; cudaMemcpy(h, p, 40, cudaMemcpyHostToDevice); } };",
                "HostToDevice");
}

TEST(Blame, AStringMayNameAnySymbol) {
    expectRight(kernel("if (i < n) p[i] = 0;", "__constant__ int n = 1000;",
                       R"(int m = 20; cudaMemcpyToSymbol("n", &m, 4);)"));
}

TEST(Blame, ACallThatIsNotResolvedMayRunAnyNamesake) {
    expectOnlyTheOtherFault("B b; b.shrink();", "struct A { void shrink() { n = 400; } }; struct B : A {};");
    expectOnlyTheOtherFault("B b;", "struct A { A() { n = 400; } }; struct B : A {};");
    expectOnlyTheOtherFault("A* a = new B; n = a->size();",
                            "struct A { virtual int size() { return 800; } };"
                            "struct B : A { int size() override { return 400; } };");
    expectOnlyTheOtherFault("S s; s << 400;", "struct S { void operator<<(int m) { n = m; } };");
}

TEST(Blame, WhatHasEscapedMayChangeLater) {
    expectOnlyTheOtherFault("std::thread t(work); n = 800; t.join();", "void work() { n = 400; }");
    expectOnlyTheOtherFault(
        "atStart(work);",
        "void down(int i) { if (i > 0) down(i - 1); else n = 400; } void work() { down(40); }");
    expectOnlyTheOtherFault(R"(options.add("n", &n); n = 800; options.parse();)");
}

TEST(Blame, WhatIsReadOnlyInPartKeepsNoStaleValue) {
    expectOnlyTheOtherFault("int m = 800; auto f = [&r = m] { r = 400; }; f(); n = m;");
    expectOnlyTheOtherFault("for (int* p : {&n}) *p = 400;");
    expectOnlyTheOtherFault(R"(std::map<Key, int*> m{{"n", &n}}; *m.at("n") = 400;)");
    expectOnlyTheOtherFault("halve(n);", "template <class... T> void halve(T&... t) { ((t /= 2), ...); }");
    expectOnlyTheOtherFault("{ auto f = finally([&] { n = 400; }); }",
                            "template <class F> struct L { F f; ~L() { f(); } };"
                            "template <class F> L<F> finally(F f) { return {f}; }");
    expectOnlyTheOtherFault("S<1>::m = 400; S<2>::m = 800; n = S<1>::m;",
                            "template <int N> struct S { static inline int m = 0; };");
    expectOnlyTheOtherFault("B b; A& a = b; n = a.size();", "struct A { int size() { return 400; } };"
                                                            "struct B : A { int size() { return 800; } };");
    expectRight(host("B a; B b(std::move(a)); cudaFree(a.p); cudaMemset(b.p, 0, 8);",
                     "struct B { char* p; B() { cudaMalloc(&p, 8); } B(B&& o) : p(o.p) { o.p = 0; } };"));
    expectRight(
        host("void* h = malloc(64); cudaHostRegister(h, 64, 0); { std::unique_ptr<void, Unpin> u(h); }"
             "cudaHostRegister(h, 64, 0);"));
}

TEST(Blame, AStatementThatIsNotReadMayReturnOrDeclare) {
    expectOnlyTheOtherFault("n = size(1, 2);", "template <class... T> int size(T... t) {"
                                               "if (sizeof...(t) > 1) return 400; return 800; }");
    expectRight(host("auto [n, m] = sizes(); cudaMemset(d, 0, n);", "const int n = 800;"));
}

TEST(Blame, ASlicePitchThatIsTooSmallIsFound) {
    const std::array size{96, 64, 20};
    expectBlame(volume(size, size, "v.pitch * d"),
                "10240 bytes apart (the pitch times the depth), but they lie 32768");
    expectBlame(volume(size, size, "w * h * sizeof(float)"),
                "24576 bytes apart (the rows without their padding)");
    expectBlame(volume({100, 50, 20}, {100, 50, 20}, "w * h * sizeof(float)"),
                "puts slices 20000 bytes apart");
    expectBlame(volume({16, 123, 8}, {16, 123, 8}, "v.pitch * w"), "(16 rows)");
}

TEST(Blame, NoBoxOfAVolumeLooksLikeAWrongSlicePitch) {
    std::mt19937 random(5);
    const auto upTo = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
    for (int i = 0; i < 150; ++i) {
        const std::array size{upTo(70), upTo(70), upTo(70)};
        expectRight(volume(
            size, {size[0], i % 3 == 0 ? upTo(size[1]) : size[1], i % 2 == 0 ? upTo(size[2]) : size[2]},
            "v.pitch * h"));
    }
}

} // namespace
} // namespace pitchlens::source
