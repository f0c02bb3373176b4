#include "tests/support/program.h"
#include "tests/support/volumes.h"
#include "tests/support/window_fixture.h"
#include "widgets/view_pane.h"

#include <QApplication>
#include <QClipboard>
#include <QSpinBox>
#include <QTest>

namespace pitchlens {
namespace {

using namespace test;
using testing::HasSubstr;

class Textures : public WindowFixture {
protected:
    void SetUp() override { open(path); }

    std::string path = dir.write("a_20x16x8_uint8.raw", volumeBytes(Layout::dense({20, 16, 8}, {}), ripple));
};

TEST_F(Textures, DraggingOrbitsAndThePanelClips) {
    auto& pane = find<ViewPane>("3d");
    const Look before = sight().look;
    QTest::mousePress(&pane, Qt::LeftButton, {}, {100, 100});
    QTest::mouseMove(&pane, {140, 120});
    QTest::mouseRelease(&pane, Qt::LeftButton, {}, {140, 120});
    EXPECT_EQ(sight().look.orbit.turn, before.orbit.turn - 20);
    EXPECT_EQ(sight().look.cursor, before.cursor);
    EXPECT_TRUE(waitFor([&] { return !pane.easel().busy(); }));

    find<QSpinBox>("clipFirstY").stepBy(3);
    EXPECT_EQ(sight().look.orbit.clip, (Box{{0, 3, 0}, {20, 13, 8}}));
    choose("rayMode", "Maximum");
    EXPECT_EQ(pane.view().title(sight()), "3D  maximum intensity");
    trigger("contactSheet");
    EXPECT_EQ(pane.view().title(sight()), "All 8 slices");
}

TEST_F(Textures, TheSamplerPanelExplainsProbesAndCompares) {
    choose("filterMode", "Linear");
    EXPECT_THAT(text("samplerVerdict"), HasSubstr("[texture-setup]"));
    EXPECT_FALSE(sight().sampling());
    choose("readMode", "Normalised");
    EXPECT_TRUE(sight().sampling());
    type("probeAt", "1, 1, 1");
    EXPECT_THAT(text("probe"), HasSubstr("1, 1, 1   32 "));

    trigger("compareTexture");
    ASSERT_TRUE(waitFor([&] { return text("fetchComparison").starts_with("A fetch"); }));
    EXPECT_THAT(text("fetchComparison"), testing::AllOf(HasSubstr("scale:"), HasSubstr("half-texel:")));
    trigger("copySampler");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
                HasSubstr("sampling.filterMode = cudaFilterModeLinear;"));
}

TEST_F(Textures, TheCommandLineDoesTheSame) {
    EXPECT_THAT(
        runPitchlens({"sample", path, "--at", "2.9,1.5,0.5", "--json"}).out,
        HasSubstr(
            R"({"value":[23.0],"exact":[23.0],"texels":[{"voxel":[2,1,0],"value":[23.0]}],"weights":[1.0])"));
    const Outcome refused =
        runPitchlens({"sample", path, "--at", "1,1,1", "--filter", "linear", "--read", "element"});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.out, HasSubstr("[texture-setup]"));
    EXPECT_THAT(runPitchlens({"sample", path, "--filter", "linear", "--compare", "corner"}).out,
                HasSubstr("half-texel"));
    for (const char* view : {"3d", "sheet", "all"}) {
        EXPECT_EQ(
            runPitchlens({"shot", path, "--view", view, "--size", "300x200", "-o", dir / "a.png"}).status, 0);
        EXPECT_EQ(QImage((dir / "a.png").c_str()).width(), 300);
    }
}

} // namespace
} // namespace pitchlens
