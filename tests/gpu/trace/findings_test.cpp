#include "tests/gpu/trace/checked.h"

#include "gpu/trace/sampling_rules.h"

#include <gtest/gtest.h>

namespace pitchlens::test {
namespace {

/// Volumes of 60 x 10 x 8 floats, and a 2D array.
constexpr const char* buffers = R"({'call':'malloc','name':'host','size':19200,'type':'float'}
{'call':'cudaMalloc3D','name':'grid','extent':[240,10,8],'type':'float'}
{'call':'cudaMalloc3D','name':'twin','extent':[240,10,8],'type':'float'}
{'call':'cudaMalloc','name':'flat','size':19200,'type':'float'}
{'call':'cudaMalloc3DArray','name':'array','extent':[60,10,8],'type':'float'}
{'call':'cudaMalloc3DArray','name':'image','extent':[60,10,0],'type':'float'}
)";

std::string copy3D(const std::string& members) {
    return "{'call':'cudaMemcpy3D','kind':4," + members + "}";
}
std::string call(const std::string& name, const std::string& members) {
    return "{'call':'" + name + "'," + members + "}";
}
const std::string fromHost = "'srcPtr':['host',240,60,10],", toGrid = "'dstPtr':['grid',512,60,10],";
const std::string texture = "cudaCreateTextureObject";

struct Mistake {
    const char* name;
    std::string step;
    std::string verdict; ///< "error pitch".
    const char* fix;     ///< How its text starts.
    bool cures = true;   ///< Whether the fix's edits leave the trace clean.
};

const Mistake mistakes[] = {
    {"WidthInBytesWithArray", copy3D(fromHost + "'dstArray':'array','extent':[240,10,8]"),
     "error width-units", "use 60"},
    {"WidthInElements",
     copy3D(fromHost + toGrid +
            "'extent':[60,10,8],'origins':{'extent.width':{},'srcPtr.pitch':{'sizeof':4}}"),
     "warning width-units", "use 240"},
    {"WidthThatMayBeAQuarter", copy3D(fromHost + toGrid + "'extent':[60,10,8]"), "note width-units",
     "use 240"},
    {"PitchAsWidth", copy3D(fromHost + toGrid + "'extent':[512,10,8]"), "error width-units", "use 240"},
    {"PositionInsideElement", copy3D(fromHost + toGrid + "'srcPos':[3,0,0],'extent':[40,10,8]"),
     "warning position-units", "use 12"},
    {"PositionInBytesWithArray",
     copy3D(fromHost +
            "'dstArray':'array','srcPos':[16,0,0],'extent':[8,8,8],'origins':{'srcPos.x':{'sizeof':4}}"),
     "warning position-units", "use 4"},
    {"RowAsPitch", copy3D(fromHost + "'dstPtr':['grid',240,60,10],'extent':[240,10,8]"), "warning pitch",
     "use 512"},
    {"PitchInElements", copy3D("'srcPtr':['host',60,60,10]," + toGrid + "'extent':[240,10,8]"), "error pitch",
     "use 240"},
    {"PitchInElementsBesideArray", copy3D("'srcPtr':['host',60,60,10],'dstArray':'array','extent':[60,10,8]"),
     "error pitch", "use 240"},
    {"DevicePitchForHost",
     call("cudaMemcpy2D",
          "'dst':'host','dpitch':512,'src':'grid','spitch':512,'width':240,'height':80,'kind':2"),
     "error pitch", "use 240"},
    {"PitchesSwapped",
     call("cudaMemcpy2D",
          "'dst':'grid','dpitch':240,'src':'host','spitch':512,'width':240,'height':80,'kind':1"),
     "error pitch", "swap"},
    {"BoxHeightAsSliceHeight", copy3D(fromHost + "'dstPtr':['grid',512,4,4],'extent':[16,4,4]"),
     "warning slice-height", "use 10"},
    {"Reversed", call("cudaMemcpy", "'dst':'flat','src':'host','count':19200,'kind':2"), "error direction",
     "use cudaMemcpyHostToDevice"},
    {"ToleratedDirection", call("cudaMemcpy", "'dst':'twin','src':'flat','count':240,'kind':1"),
     "warning direction", "use cudaMemcpyDeviceToDevice"},
    {"WrongMemoryType",
     call("cuMemcpy2D", "'srcMemoryType':2,'srcHost':'host','srcPitch':240,'dstMemoryType':3,'dstArray':'"
                        "image','WidthInBytes':240,'Height':10"),
     "error endpoint", "use CU_MEMORYTYPE_HOST"},
    {"FlatCopy", call("cudaMemcpy", "'dst':'host','src':'grid','count':19200,'kind':2"), "warning flat-copy",
     "use cudaMemcpy2D with spitch 512, dpitch 240, width 240 and height 80"},
    {"FlatCopyOfAllWithPadding", call("cudaMemcpy", "'dst':'host','src':'grid','count':40960,'kind':2"),
     "error flat-copy", "use cudaMemcpy2D"},
    {"FlatMemset", call("cudaMemset", "'devPtr':'grid','count':19200"), "warning flat-copy",
     "use cudaMemset2D"},
    {"ArrayExtentReused", copy3D(fromHost + "'dstArray':'image','extent':[60,10,0]"), "warning empty-copy",
     "use 1"},
    {"OtherEmptyCopy", copy3D(fromHost + toGrid + "'extent':[240,0,8]"), "note empty-copy", "if that", false},
    {"AxesSwapped", copy3D(fromHost + "'dstArray':'array','extent':[60,8,10]"), "error out-of-bounds",
     "swap"},
    {"HostOverrun", call("cudaMemcpy", "'dst':'twin','src':'host + 19100','count':200,'kind':1"),
     "error out-of-bounds", "allocate at least 19300", false},
    {"TooWideIsNotShrunk", copy3D("'srcPtr':['grid',512,60,10],'dstArray':'array','extent':[64,10,8]"),
     "error out-of-bounds", "allocate", false},
    {"ArrayAsPointer", call("cudaMemcpy", "'dst':'image','src':'host','count':2400,'kind':1"),
     "error endpoint", "use cudaMemcpy2DToArray", false},
    {"UseAfterFree",
     call("cudaFree", "'devPtr':'flat'") + "\n" + call("cudaMemset", "'devPtr':'flat','count':4"),
     "error endpoint", "free it after", false},
    {"NegativeSize", call("cudaMemset", "'devPtr':'flat','count':-4"), "error limit", "look for", false},
    {"ArrayTooTall", call("cudaMalloc3DArray", "'name':'a','type':'float','extent':[100,16385,100]"),
     "error limit", "split", false},
    {"ThreeChannels", call("cudaMallocArray", "'name':'a','type':'float3','width':8"), "error channel-format",
     "pad", false},
    {"AllocatedInElements",
     call("cudaMallocPitch", "'name':'p','width':60,'height':80") + "\n" +
         call("cudaMemcpy2D",
              "'dst':'p','dpitch':512,'src':'host','spitch':240,'width':240,'height':80,'kind':1"),
     "warning width-units", "allocate 240"},
    {"WrapInSource",
     call(texture, "'array':'array','addressMode':[0,1,1],'origins':{'addressMode[0]':{'spelling':'"
                   "cudaAddressModeWrap'}}"),
     "note texture-setup", "use cudaAddressModeClamp"},
    {"ChunkThatMayBeAQuarter",
     call("cudaMalloc", "'name':'p','size':2560,'type':'float','origins':{'size':{'sizeof':4}}") + "\n" +
         call("cudaMemset", "'devPtr':'p + 512','count':512,'origins':{'count':{}}"),
     "note width-units", "use 2048"},
    {"GhostColumnInPadding",
     call("cudaMemcpy2D",
          "'dst':'grid + 240','dpitch':512,'src':'grid','spitch':512,'width':4,'height':80,'kind':3"),
     "note out-of-bounds", "check", false},
    {"PinnedPastTheEnd", call("cudaHostRegister", "'ptr':'host','size':24576"), "error out-of-bounds",
     "register only", false},
    {"IgnoredWrap", call(texture, "'array':'array','addressMode':[0,1,1]"), "warning texture-setup",
     "use cudaAddressModeClamp"},
    {"TexturePitch",
     call(texture, "'resType':3,'devPtr':'grid','type':'float','width':60,'height':10,'pitchInBytes':240"),
     "error texture-setup", "use 512"},
};

class Mistakes : public testing::TestWithParam<Mistake> {};

TEST_P(Mistakes, GetTheirCauseAndFix) {
    const Mistake& mistake = GetParam();
    Checked checked(buffers + mistake.step);
    ASSERT_EQ(checked.result.findings.size(), 1U) << reportText(checked.report(), {});
    const Finding& finding = checked.result.findings[0];
    EXPECT_EQ(std::string(name(finding.severity)).append(" ").append(name(finding.id)), mistake.verdict)
        << finding.message;
    EXPECT_TRUE(finding.fix.text.starts_with(mistake.fix)) << finding.fix.text;
    EXPECT_EQ(finding.fix.changesSteps(), mistake.cures);
    applyFix(finding, checked.trace);
    EXPECT_EQ(check(checked.trace).findings.empty(), mistake.cures);
}

INSTANTIATE_TEST_SUITE_P(Findings, Mistakes, testing::ValuesIn(mistakes),
                         [](const auto& row) { return row.param.name; });

TEST(Findings, RightUsesThatLookWrongGetNone) {
    const std::string rightUses[] = {
        copy3D(fromHost + toGrid + "'extent':[240,10,8]"),
        copy3D(fromHost + toGrid + "'srcPos':[8,2,1],'dstPos':[4,1,1],'extent':[232,8,6]"),
        copy3D(fromHost + toGrid + "'extent':[60,10,8],'origins':{'extent.width':{'sizeof':4}}"),
        copy3D(fromHost + toGrid + "'dstPos':[236,0,0],'extent':[4,10,8]"),
        copy3D(fromHost + "'dstPtr':['grid',512,60,20],'extent':[240,10,4]"),
        copy3D(fromHost + "'dstPtr':['grid + 5120',512,60,4],'extent':[240,4,1]"),
        copy3D("'srcPtr':['twin',512,60,10]," + toGrid + "'extent':[512,10,8]"),
        call("cudaMemcpy2D",
             "'dst':'host','dpitch':240,'src':'grid + 512','spitch':5120,'width':240,'height':8,'kind':2"),
        call("cudaMemcpy2D",
             "'dst':'host','dpitch':240,'src':'grid','spitch':1024,'width':240,'height':40,'kind':2"),
        call("cudaMemcpy", "'dst':'twin','src':'grid','count':40960,'kind':3"),
        call("cudaMemcpy", "'dst':'host','src':'grid + 5120','count':5120,'kind':2"),
        call("cudaMemcpy", "'dst':'host','src':'grid + 1024','count':240,'kind':2"),
        call("cudaMemset", "'devPtr':'grid','count':40960"),
        call("cudaMemcpy2D",
             "'dst':'host','dpitch':4,'src':'grid + 516','spitch':12,'width':4,'height':20,'kind':2"),
        call("cudaMemcpy2D",
             "'dst':'flat','dpitch':4,'src':'grid','spitch':16,'width':4,'height':2560,'kind':3"),
        call("cudaHostRegister", "'ptr':'host','size':20480"),
        call("cudaHostRegister", "'ptr':'host + 19000','size':40960,'status':'cudaSuccess'"),
        call("cudaMallocPitch", "'name':'p','width':256,'height':8") + "\n" +
            call("cudaMemset", "'devPtr':'p','count':2048") + "\n" +
            call("cudaMemset", "'devPtr':'p + 2048','count':2048"),
        call("cudaMallocPitch", "'name':'p','width':300,'height':6") + "\n" +
            call(texture,
                 "'resType':3,'devPtr':'p + 2048','type':'u8','width':150,'height':2,'pitchInBytes':256"),
        call(texture, "'array':'array','filterMode':1"),
        call(texture, "'array':'image','addressMode':[1,3,0]"),
        call(texture, "'array':'array','addressMode':[0,2,0],'normalizedCoords':1"),
    };
    for (const std::string& step : rightUses) {
        const Checked checked(buffers + step);
        EXPECT_EQ(checked.lastStatus(), "cudaSuccess") << step;
        EXPECT_TRUE(checked.result.findings.empty()) << reportText(checked.report(), {});
    }
}

TEST(Findings, AnExtentSharedWithTheAllocationIsFixedInBoth) {
    Checked checked(
        buffers +
        call("cudaMalloc3DArray",
             "'name':'wide','type':'float','extent':[240,10,8],'origins':{'extent.width':{'sizeof':4}}") +
        "\n" + copy3D(fromHost + "'dstArray':'wide','extent':[240,10,8]"));
    ASSERT_EQ(checked.result.findings.size(), 1U);
    applyFix(checked.result.findings[0], checked.trace);
    EXPECT_EQ(checked.trace.steps[6][Field::Width].number, 60);
    EXPECT_TRUE(check(checked.trace).findings.empty());
}

TEST(Findings, NoVerdictRestsOnAnUnknown) {
    for (const char* members :
         {"'dst':'elsewhere','src':'host','count':99999", "'dst':null,'src':'host','count':4",
          "'dst':'flat','src':'host','count':null"}) {
        const Checked checked(buffers + call("cudaMemcpy", members));
        EXPECT_EQ(checked.lastStatus(), "unknown");
        EXPECT_TRUE(checked.result.findings.empty());
        EXPECT_EQ(checked.result.skipped.size(), 1U);
    }
    EXPECT_EQ(exitStatusOf(Checked(call("cudaMemset", "'devPtr':'p','count':4")).result), 2);
}

TEST(Findings, WhatWasRecordedOutranksTheModel) {
    const Checked checked(buffers +
                          call("cudaMemset", "'devPtr':'flat','count':99999,'status':'cudaSuccess'"));
    EXPECT_EQ(checked.lastStatus(), "cudaSuccess");
    EXPECT_TRUE(checked.result.findings.empty());
}

TEST(Findings, ARecordedMappingMayGoOnAndMayLieOnTheHost) {
    const std::string uses[] = {
        copy3D("'srcPtr':['map',240,60,10],'srcPos':[0,0,900]," + toGrid + "'extent':[240,10,1]"),
        call(texture, "'resType':2,'devPtr':'map','type':'float','sizeInBytes':4194304"),
        call("cudaMemcpy", "'dst':'map','src':'flat','count':16,'kind':2")};
    for (const std::string& use : uses) {
        const auto findings = [&](const std::string& status) {
            const std::string mapping = call("cuMemMap", "'name':'map','size':2097152" + status) + "\n";
            return Checked(std::string(buffers).append(mapping).append(use)).result.findings.size();
        };
        EXPECT_EQ(findings(""), 1U) << use;
        EXPECT_EQ(findings(",'status':'CUDA_SUCCESS'"), 0U) << use;
    }
}

TEST(Findings, ALongTraceIsJudgedAndReportedInOrder) {
    const std::string set = call("cudaMemset", "'devPtr':'p','count':4") + "\n";
    const std::string round = call("cudaMalloc", "'name':'p','size':4") + "\n" + set +
                              call("cudaFree", "'devPtr':'p'") + "\n" + set;
    constexpr std::size_t rounds = 4500;
    std::string lines;
    for (std::size_t i = 0; i < rounds; ++i)
        lines += round;
    const Checked checked(lines);
    ASSERT_EQ(checked.result.findings.size(), rounds);
    const std::string text = reportText(checked.report(), {}), object = reportJson(checked.report());
    std::size_t inText = 0, inObject = 0;
    for (std::size_t i = 0; i < rounds; ++i) {
        ASSERT_EQ(checked.result.findings[i].step, 4 * i + 3);
        const std::string cause = "was freed at line " + std::to_string(4 * i + 3);
        ASSERT_NE(inText = text.find(cause + ' ', inText), std::string::npos);
        ASSERT_NE(inObject = object.find(cause + '"', inObject), std::string::npos);
    }
    EXPECT_FALSE(contains(object, "}{"));
}

TEST(Findings, ACopyIsJudgedByWhatWasPinnedAtItsTime) {
    const std::string set = call("cudaMemset", "'devPtr':'host','count':4") + "\n";
    const Checked checked(buffers + set + call("cudaHostRegister", "'ptr':'host','size':19200") + "\n" + set +
                          call("cudaHostUnregister", "'ptr':'host'") + "\n" + set);
    ASSERT_EQ(checked.result.findings.size(), 2U);
    EXPECT_EQ(checked.result.steps[8].status, Status::Success);
}

TEST(Findings, ACallInAnotherLetterCaseIsJudged) {
    const Checked checked(buffers +
                          call("cudamemset2dasync ", "'devPtr':'grid','pitch':240,'width':240,'height':4"));
    EXPECT_EQ(checked.trace.steps.back().callName(), "cudaMemset2DAsync");
    EXPECT_EQ(checked.result.findings.size(), 1U);
}

TEST(Findings, OneLinesRepeatsAreCountedOnce) {
    const std::string step =
        call("cudaMemset", "'devPtr':'grid','count':19200,'file':'a.cu','line':7,'repeat':500") + "\n";
    const Checked checked(buffers + step + step);
    ASSERT_EQ(checked.result.findings.size(), 1U);
    EXPECT_EQ(checked.result.findings[0].count, 1000);
    EXPECT_EQ(checked.result.findings[0].place.line, 7);
}

TEST(Findings, TheTracesDeviceSetsPitchesAndLimits) {
    const Checked checked("{'pitchlens_trace':1,'device':{'name':'Old','pitch_alignment':64,'array_3d':[2048,"
                          "2048,2048],'array_3d_alternate':[0,0,0]}}\n" +
                          call("cudaMallocPitch", "'name':'p','width':100,'height':2") + "\n" +
                          call("cudaMalloc3DArray", "'name':'a','type':'u8','extent':[2049,2,2]"));
    EXPECT_EQ(checked.result.buffers.at(0).pitch.count(), 128);
    EXPECT_EQ(checked.lastStatus(), "cudaErrorInvalidValue");
    EXPECT_EQ(describeDevice(checked.result), "Old (from the trace)");
}

TEST(Findings, SamplingSettingsAreJudgedAsACallIs) {
    const SamplingSettings linear{.addressMode = {1, 1, 1}, .linearFilter = true};
    EXPECT_EQ(checkSampling({ScalarType::U16}, linear).status, Status::InvalidFilterSetting);
    EXPECT_TRUE(checkSampling({ScalarType::F32}, linear).findings.empty());
    EXPECT_EQ(checkSampling({ScalarType::F32}, {.addressMode = {2, 1, 1}}).findings.at(0).severity,
              Severity::Warning);
}

} // namespace
} // namespace pitchlens::test
