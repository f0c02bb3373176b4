#include "app/source/source_check.h"
#include "gpu/layout/error.h"
#include "gpu/trace/report.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include <gtest/gtest.h>

namespace pitchlens::source {
namespace {

const std::string needsColumns = R"(float *host = new float[NCOLS * 8], *device;
size_t pitch;
cudaMallocPitch(&device, &pitch, NCOLS * sizeof(float), 8);
cudaMemcpy2D(device, pitch, host, NCOLS * sizeof(float), NCOLS, 8, cudaMemcpyHostToDevice);
)";

bool has(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

std::string repeated(std::string_view text, int count) {
    std::string all;
    while (count-- > 0)
        all += text;
    return all;
}

std::string reasons(const std::string& text) {
    std::string all;
    for (const Skipped& skipped : checkSource(text).result.skipped)
        all += std::to_string(skipped.place.line) + ": " + skipped.reason + "\n";
    return all;
}

TEST(SourceCheck, AsksForAMissingValueAndGivesNoVerdictWithoutIt) {
    const SourceCheck checked = checkSource(needsColumns);
    EXPECT_EQ(checked.wanted, std::vector<std::string>{"NCOLS"});
    EXPECT_TRUE(checked.result.findings.empty());
    EXPECT_EQ(exitStatusOf(checked.result), 2);
    EXPECT_PRED2(has, reasons(needsColumns), "4: cudaMemcpy2D: NCOLS is not known: give -D NCOLS=VALUE");
}

TEST(SourceCheck, TextWithoutCudaCallsIsNotClean) {
    for (const char* text : {"", "int main() { return 0; }", "Dear all, my copy fails.",
                             "__global__ void k(int* p) { p[0] = 1; }"})
        EXPECT_EQ(exitStatusOf(checkSource(text).result), 2) << text;
}

TEST(SourceCheck, ListsWhatItLeftOut) {
    EXPECT_PRED2(has, reasons("int a;\nasm volatile(\"nop\" ::: \"memory\");"), "2: this is outside the C++");
    EXPECT_PRED2(has, reasons("cudaMemset(pool.take(), 0, 4);"), "`pitchlens run`");
    EXPECT_PRED2(has, reasons("if (0)\ncudaMemset(p, 0, 4);"), "2: cudaMemset: no path");
    EXPECT_PRED2(has, reasons("cudaMemcpyToArray(a, 0, 0, h, 4, cudaMemcpyHostToDevice);"),
                 "does not check this call");
    EXPECT_PRED2(
        has,
        reasons("int *p; cudaMalloc(&p, 4);\n__global__ void k(int* p) { p[p[0]] = 1; }\nk<<<1, 1>>>(p);"),
        "3: k: p[p[0]] on line 2 is not checked");
}

TEST(SourceCheck, AKernelIsNotBlamedForWhatAnUnknownGuardMayPrevent) {
    const std::string text =
        "__global__ void k(int* p, int n) { if (threadIdx.x >= n) return; p[threadIdx.x] = 0; }\n"
        "int* p; cudaMalloc(&p, 10 * sizeof(int)); k<<<1, 32>>>(p, count);";
    EXPECT_TRUE(checkSource(text).result.findings.empty());
    EXPECT_EQ(checkSource(text).wanted, std::vector<std::string>{"count"});
    EXPECT_TRUE(checkSource(text, {{{"count", "10"}}}).result.findings.empty());
    EXPECT_EQ(checkSource(text, {{{"count", "11"}}}).result.findings.size(), 1U);
}

TEST(SourceCheck, ReadsCallingConventionsAndTemplatesAsArguments) {
    EXPECT_EQ(reasons("void CUDART_CB done(void* data) { }\nAPI size_t room(int device) { return 4; }\n"
                      "int* p; cudaMalloc(&p, 4); cudaFuncGetAttributes(&attributes, run<float>);"),
              "");
}

TEST(SourceCheck, OneFixIsEnoughWhereverItsCodeRuns) {
    const auto fixed = [](const std::string& text) {
        return applyEdits(text, checkSource(text).result.findings.at(0).fix.textEdits);
    };
    EXPECT_PRED2(has, fixed("int n = 2048; char* p; int bytes = n * n * n + 1; cudaMalloc(&p, bytes);"),
                 "size_t bytes = (size_t)n * n * n + 1;");
    EXPECT_PRED2(has, fixed(R"(template <class T> void upload(T* from, int w) {
        T* to; size_t pitch; cudaMallocPitch(&to, &pitch, w * sizeof(T), 8);
        cudaMemcpy2D(to, pitch, from, w * sizeof(T), w, 8, cudaMemcpyHostToDevice); }
        upload(new float[160], 20);)"),
                 "w * sizeof(T), w * sizeof(T), 8");
    const std::string inLoop =
        fixed(R"(cudaExtent e = {16, 16, 16}; auto format = cudaCreateChannelDesc<float>();
        cudaArray_t array; cudaMalloc3DArray(&array, &format, e);
        float* h = new float[4096]; cudaPitchedPtr d; cudaMalloc3D(&d, {16 * sizeof(float), 16, 16});
        cudaMemcpy3DParms p = {};
        p.srcPtr = {h, 16 * sizeof(float), 16, 16}; p.dstPtr = d; p.extent = e; p.kind = cudaMemcpyHostToDevice;
        for (int i = 0; i < 2; i++) {
            cudaMemcpy3D(&p);
        })");
    EXPECT_TRUE(checkSource(inLoop).result.findings.empty()) << inLoop;
}

TEST(SourceCheck, LoopsThatFillDataUseNoSteps) {
    const SourceCheck checked = checkSource(R"(const size_t n = 20000; char* h = new char[n * n * n];
        for (size_t z = 0; z < n; z++) for (size_t y = 0; y < n; y++) for (size_t x = 0; x < n; x++) h[(z * n + y) * n + x] = x;
        char* d; cudaMalloc(&d, n); cudaMemcpy(d, h, n, cudaMemcpyHostToDevice);)");
    EXPECT_EQ(exitStatusOf(checked.result), 0);
    EXPECT_TRUE(checked.result.skipped.empty());
}

TEST(SourceCheck, FindsAFaultInTheLastRoundOfAVeryLongLoop) {
    const CheckResult result = checkSource("char* d; cudaMalloc(&d, 1000000);\n"
                                           "for (int i = 0; i <= 1000000; i++) cudaMemset(d + i, 0, 1);")
                                   .result;
    EXPECT_EQ(result.count(Severity::Error), 1);
    EXPECT_PRED2(has, result.skipped.at(0).reason, "rounds of this loop and its last");
}

TEST(SourceCheck, RefusesInputPastItsLimits) {
    std::string bomb = "#define A0 x x\n";
    for (int i = 1; i < 40; ++i)
        bomb += "#define A" + std::to_string(i) + repeated(" A" + std::to_string(i - 1), 2) + "\n";
    for (const std::string& text :
         {repeated("(", 5000), repeated("{", 5000), repeated("if (a) ", 5000), repeated("-", 5000),
          "#define F(x) x\n" + repeated("F(", 300), bomb + "A39", std::string(4'000'001, ' '),
          std::string("\xFF\xFEi\0n\0", 6)})
        EXPECT_THROW(checkSource(text), Error) << text.substr(0, 20);
}

TEST(SourceCheck, StopsEndlessEvaluationAndIsThenNotClean) {
    EXPECT_PRED2(has, reasons("int f() { return f(); } int n = f();"), "calls are followed 64 deep");
    EXPECT_PRED2(has, reasons("int n = 1" + repeated(" + 1", 5000) + ";"), "1000 expressions deep");
    const std::string endless =
        "int f(int n) { return n ? f(n - 1) + f(n - 1) : 1; } int* p; cudaMalloc(&p, 4); f(50);";
    EXPECT_PRED2(has, reasons(endless), "after 5000000 evaluation steps");
    EXPECT_EQ(exitStatusOf(checkSource(endless).result), 2);
}

TEST(SourceCheck, DescribesValuesWithTheirUnits) {
    std::string notes;
    for (const ValueNote& note : checkSource(needsColumns, {{{"NCOLS", "50"}}, {}, true}).notes)
        notes += note.text + "\n";
    EXPECT_PRED2(has, notes, "pitch = 512 bytes, the pitch of device");
    EXPECT_PRED2(has, notes, "cudaMemcpy2D on line 4 takes width as 50 bytes");
}

TEST(CheckCommand, ReadsSourceFromAFileOrStandardInput) {
    const test::TempDir dir;
    const test::Outcome fromFile =
        test::runPitchlens({"check", "-D", "NCOLS=50", dir.write("é copy.cu", needsColumns)});
    EXPECT_EQ(fromFile.status, 1);
    EXPECT_PRED2(has, fromFile.out, "é copy.cu:4:58: warning: width is 50");
    EXPECT_PRED2(has, fromFile.out, "^~~~~");

    const test::Outcome piped = test::runPitchlens({"check", "-", "-DNCOLS=50", "--json"}, needsColumns);
    EXPECT_EQ(piped.status, 1);
    EXPECT_PRED2(has, piped.out, R"("id":"width-units")");

    const test::Outcome lacking = test::runPitchlens({"check", "-"}, needsColumns);
    EXPECT_EQ(lacking.status, 2);
    EXPECT_PRED2(has, lacking.out, "-D NCOLS=");
    EXPECT_PRED2(has, test::runPitchlens({"check", "-", "-D", "NCOLS=5+"}, needsColumns).err,
                 "NCOLS=5+ is neither");
}

} // namespace
} // namespace pitchlens::source
