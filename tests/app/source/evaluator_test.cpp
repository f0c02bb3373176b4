#include "app/source/source_check.h"

#include <gtest/gtest.h>

namespace pitchlens::source {
namespace {

/// The size that cudaMalloc is given at the end of `code`. Nothing if it is not known.
std::optional<std::int64_t> valueOf(const std::string& expression, const std::string& code = "",
                                    const Defines& defines = {}) {
    const Trace trace =
        checkSource(code + "\nvoid* probe; cudaMalloc(&probe, " + expression + ");", {defines}).trace;
    const Value& size = trace.steps.at(trace.steps.size() - 1)[Field::Size];
    return size.known ? std::optional(size.number) : std::nullopt;
}

// The compiler of this test is the reference.
#define EXPECT_AS_COMPILED(...) EXPECT_EQ(valueOf(#__VA_ARGS__), static_cast<std::int64_t>(__VA_ARGS__))
#define EXPECT_AS_RUN(...)                                                                                   \
    EXPECT_EQ(valueOf("f()", "size_t f() {" #__VA_ARGS__ "}"),                                               \
              static_cast<std::int64_t>([] { __VA_ARGS__ }()))

TEST(Evaluator, ComputesWithTheTypesOfC) {
    EXPECT_AS_COMPILED(7 / 2 * 2 + 7 % 4 - (1 << 3) + 100);
    EXPECT_AS_COMPILED(-7 / 2 + 10);
    EXPECT_AS_COMPILED((unsigned char)300 + (short)70000);
    EXPECT_AS_COMPILED(-1 / 2U);
    EXPECT_AS_COMPILED(0x10 + 010 + 0b10 + 1'000 + 'a');
    EXPECT_AS_COMPILED((int)(7.9 * 2) + int(1e3) + (int)(float)16777217);
    EXPECT_AS_COMPILED(65536L * 65536 >> 4);
    EXPECT_AS_COMPILED((~0U >> 28 | 0x40) ^ (0xFF & 5));
    EXPECT_AS_COMPILED(3 > 2 && !(1 >= 2) ? 5 : 6);
    EXPECT_AS_COMPILED(sizeof(long long) + sizeof(float[3][5]) + sizeof(char*) + sizeof 1.0F +
                       sizeof(1 + 1UL));
}

TEST(Evaluator, RunsStatementsAsTheCompilerDoes) {
    // clang-format off
    EXPECT_AS_RUN(struct S { char a; double b; short c[3]; }; union U { S s; int i[9]; }; return sizeof(S) * 100 + sizeof(U););
    EXPECT_AS_RUN(enum E { A, B = 5, C }; typedef E F; F f = C; return f + A;);
    EXPECT_AS_RUN(int m[2][3] = {{1, 2, 3}, {4}}; int* p = &m[0][1]; return p[1] * 100 + m[1][0] * 10 + m[1][2] + (&m[1][1] - p););
    EXPECT_AS_RUN(int n = 1; while (n < 1000) n *= 2; do n++; while (n % 5); return n;);
    EXPECT_AS_RUN(int n = 0; for (int i = 0; i < 9; ++i) { if (i == 2) continue; if (i == 6) break; n += i; } return n;);
    EXPECT_AS_RUN(int n = 2; switch (n) { case 1: n = 10; break; case 2: n = 20; [[fallthrough]]; default: ++n; } return n;);
    EXPECT_AS_RUN(int n = 3; int& r = n; auto twice = [&](int k) { r *= k; }; twice(2); twice(5); return n;);
    EXPECT_AS_RUN(struct P { int x = 4, y = x + 1; int sum() const { return x + y; } }; P a; P b = a; b.x = 10; return a.sum() * b.sum(););
    EXPECT_AS_RUN(std::vector<int> v{3, 4, 5}; v.push_back(2); size_t n = v.size(); for (int k : v) n *= k; return n;);
    EXPECT_AS_RUN(int i = 0; for (; i < 1000000; i += 7) {} return i;);
    EXPECT_AS_RUN(int n = 3; auto then = [n] { return n; }; auto now = [&] { return n; }; n = 4; return then() * 10 + now(););
    EXPECT_AS_RUN(auto call = [](auto f, int k) { int n = k; return f() * 10 + n; }; int n = 3; return call([&] { return n; }, 7););
    EXPECT_AS_RUN(int a = 1, b = 2; (a < b ? a : b) = 7; (b += 1) *= 2; return a * 10 + b;);
    EXPECT_AS_RUN(std::vector<int> a{1, 2}; std::vector<int> b = a; b[0] = 5; return a[0] * 10 + b[0] + b[1];);
    EXPECT_AS_RUN(struct S { int w = 4, h = 4, n = w * h; }; S a{5, 6}; S b{.h = 2}; return a.n * 100 + b.n;);
    EXPECT_AS_RUN(struct S { int n = 4, twice = 2 * n; S(int m) : n(m) {} S() : S(7) {} }; return S(5).twice * 100 + S().twice;);
    EXPECT_AS_RUN(struct A { int& r; }; struct B { int& r; B(int& to) : r(to) {} }; int n = 1; A a{n}; B b(n); a.r += 2; b.r *= 5; return n;);
    EXPECT_AS_RUN(std::vector<int> a(9); std::vector<int> b{a.begin(), a.end()}; return b.size(););
    // clang-format on
}

TEST(Evaluator, ExpandsMacros) {
    EXPECT_EQ(valueOf("W * 2", "#define W 10 + 1"), 12);
    EXPECT_EQ(valueOf("AT(1, AT(2, 3))", "#define AT(x, y) ((y) * \\\n 10 + (x))"), 321);
    EXPECT_EQ(valueOf("JOIN(n, x) + SUM(1, 2)",
                      "#define JOIN(a, b) a##b\n#define SUM(...) add(__VA_ARGS__)\nint "
                      "nx = 4; int add(int a, int b) { return a + b; }"),
              7);
    EXPECT_EQ(valueOf("N", "int N = 3;\n#define N (N + 1)"), 4);
    const std::string choice =
        "#if defined(BIG) && BIG > 1\n#define N 100\n#elif 0\n#define N 1\n#else\n#define N 10\n#endif";
    EXPECT_EQ(valueOf("N", choice), 10);
    EXPECT_EQ(valueOf("N", choice, {{"BIG", "2"}}), 100);
}

TEST(Evaluator, CallsTemplatesAndOverloads) {
    EXPECT_EQ(valueOf("bytes<double, 3>() + each(p)",
                      "template <class T, int N> size_t bytes() { return N * sizeof(T); }\n"
                      "template <typename T> size_t each(const T* p) { return sizeof(T); } short* p;"),
              26);
    EXPECT_EQ(valueOf("f(1) * 10 + f(1.5)", "int f(int) { return 1; } int f(double) { return 2; }"), 12);
    EXPECT_EQ(valueOf("s.bytes<double>()",
                      "struct S { template <class T = char> int bytes() { return sizeof(T); } } s;"),
              8);
    EXPECT_EQ(
        valueOf("f()",
                "namespace a { int n = 2; } int m = 3; int f() { int n = 0, m = 0; return a::n * ::m; }"),
        6);
    EXPECT_EQ(valueOf("fact(5)", "int fact(int n) { return n < 2 ? 1 : n * fact(n - 1); }"), 120);
    EXPECT_EQ(valueOf("sizeof(float3) + sizeof(double4) + sizeof(cudaMemcpy3DParms)"), 12 + 32 + 160);
}

TEST(Evaluator, NeverGuessesAValue) {
    for (const char* code :
         {"int n;",
          "int n = 0; scanf(\"%d\", &n);",
          "int n = 5; std::cin >> n;",
          "int n = 0; readSize(file, n);",
          "int n = 5; if (argc > 1) n = 6;",
          "int n = 0;\n...\n",
          "int n = 5; n = @ 7;",
          "int n = 1 / 0;",
          "void load(int& out); int n = 5; load(n);",
          "int n = 0; for (int i = 0; i < 100000; i++) n += i;",
          "int n = 5; while (more()) n++;",
          "int a[2] = {1, 2}; a[which] = 3; int n = a[0];",
          "int n = 1; switch (mode) { case 0: n = 2; }",
          "int f() { if (x) return 1; return 2; } int n = f();",
          "template <class T> struct Of { enum { n = 1 }; }; template <> struct Of<int> { enum { n = 2 }; };",
          "struct S : Base { int a; }; int n = sizeof(S);",
          "struct S { int a : 2; } s{5}; int n = s.a;",
          "int w = 1; int n = Header::w;",
          "int f() { return 1; } int g(int (*f)()) { return f(); } int n = g(other);",
          "int m = 1; int g(void (*f)()) { f(); return m; } int n = g(grow);",
          "struct B : A { int d; } b{1, 2}; int n = b.d;",
          "int a[] = {1, ...}; int n = sizeof a;",
          "int a[] = {1,\n#include \"rest.inc\"\n}; int n = sizeof a;",
          "char* p; size_t pitch, n = 0; cudaMallocPitch(&p, &pitch, 8, 8); if (odd) n = pitch;",
          "int n = 5, m; std::tie(n, m) = sizes();",
          "int n = 5; later([&] { n = 6; });",
          "namespace a { const int n = 1; } namespace b { const int n = 2; }"})
        EXPECT_EQ(valueOf("n", code), std::nullopt) << code;
}

TEST(Evaluator, KeepsWhatAnUnknownCannotHaveChanged) {
    for (const char* code :
         {"int n = 5; fill(data, n);", "int n = 5; if (failed()) { n = 0; exit(1); }",
          "int n; if (flag) n = 5; else n = 5;", "int n = 5; for (int i = 0; i < count; i++) data[i] = n;",
          "Here is my code:\nconst int n = 5;\nwhat's wrong with it?\n",
          "image.width = 5; int n = image.width;"})
        EXPECT_EQ(valueOf("n", code), 5) << code;
}

TEST(Evaluator, TakesSuppliedValuesWhereverANameIsUnknown) {
    EXPECT_EQ(valueOf("N * sizeof(T)", "", {{"N", "4 * 4"}, {"T", "unsigned short"}}), 32);
    EXPECT_EQ(valueOf("w", "int w = atoi(argv[1]);", {{"w", "64"}}), 64);
    EXPECT_EQ(valueOf("image.cols", "cv::Mat image = load();", {{"image.cols", "640"}}), 640);
    EXPECT_EQ(valueOf("w", "int w = 3;", {{"w", "64"}}), 3);
}

} // namespace
} // namespace pitchlens::source
