#include "tests/support/full_disk.h"
#include "tests/support/volumes.h"
#include "tests/support/window_fixture.h"

#include <QFileDialog>
#include <QTest>

#include <random>

namespace pitchlens {
namespace {

using namespace test;
using testing::HasSubstr;

class RoughUse : public WindowFixture {
protected:
    std::ptrdiff_t filesInFolder() const {
        return std::distance(std::filesystem::directory_iterator(dir.path()), {});
    }

    Layout layout = Layout::dense({160, 120, 40}, {ScalarType::F32, 1});
    std::filesystem::path path = dir.write("a_160x120x40_f32.raw", volumeBytes(layout, ripple));
};

TEST_F(RoughUse, AFullDiskDuringAnExportKeepsTheEarlierFile) {
    const auto out = dir.write("out.nrrd", "earlier");
    open(path);
    trigger("export");
    press("Export...");
    {
        const FullDisk full(Bytes(100'000));
        emit window().findChild<QFileDialog*>() -> fileSelected(out.c_str());
        ASSERT_TRUE(waitFor([&] { return text("exportSummary").starts_with("cannot write"); }));
    }
    EXPECT_EQ(readFile(out), "earlier");
    EXPECT_EQ(filesInFolder(), 2);
}

TEST_F(RoughUse, AFullDiskDuringAScreenshotIsReported) {
    open(path);
    trigger("screenshot");
    press("Save...");
    const FullDisk full(Bytes(3000));
    chooseFile(dir / "shot.png");
    ASSERT_TRUE(waitFor([&] { return !notice("failure").empty(); }));
    EXPECT_THAT(notice("failure"), HasSubstr("cannot write"));
    EXPECT_EQ(filesInFolder(), 1);
}

TEST_F(RoughUse, OpeningCancellingAndClosingAtFullSpeedKeepsNothing) {
    const auto other = dir.write("b_160x120x40_f32.raw", volumeBytes(layout, [](Voxel, int) { return 7; }));
    std::vector<std::weak_ptr<const void>> everLoaded;
    const QObject scope;
    QObject::connect(&bench().state(), &ViewState::inspectionChanged, &scope, [&] {
        if (const SharedInspection& seen = sight().inspection)
            everLoaded.insert(everLoaded.end(), {seen, seen->actual, seen->specimen.actual.bytes});
    });
    std::minstd_rand random(1);
    for (int round = 0; round < 150; ++round) {
        bench().open({path}, round % 2 ? std::optional(FileRequest{other}) : std::nullopt);
        QTest::qWait(static_cast<int>(random() % 12));
        if (random() % 2)
            bench().document().cancel();
        if (random() % 2)
            bench().document().close();
    }
    open(other);
    EXPECT_EQ(sight().inspection->statistics->sum, 7 * layout.extent().voxels());
    EXPECT_EQ(notice("failure"), "");
    trigger("close");
    EXPECT_TRUE(
        waitFor([&] { return std::ranges::all_of(everLoaded, &std::weak_ptr<const void>::expired); }));
}

} // namespace
} // namespace pitchlens
