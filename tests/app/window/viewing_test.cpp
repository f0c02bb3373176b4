#include "tests/support/volumes.h"
#include "tests/support/window_fixture.h"
#include "widgets/controls/hex_view.h"
#include "widgets/controls/histogram_view.h"
#include "widgets/view_pane.h"
#include "widgets/views/flat_view.h"

#include <QApplication>
#include <QClipboard>
#include <QSpinBox>
#include <QTest>
#include <QTreeWidget>

#include <cmath>

namespace pitchlens {
namespace {

using namespace test;
using testing::HasSubstr;

class Viewing : public WindowFixture {
protected:
    explicit Viewing(Presentation presentation = Presentation::Widget) : WindowFixture(presentation) {}

    void SetUp() override {
        const auto values = [](Voxel v, int c) {
            return v == Voxel{12, 19, 1} || v == Voxel{3, 4, 7} ? std::nan("") : ripple(v, c);
        };
        open(dir.write("a.raw", volumeBytes(layout, values)), layout.spec());
    }

    ViewPane& pane(const char* id) { return find<ViewPane>(id); }
    Voxel cursor() { return sight().look.cursor.voxel; }
    Grid grid(const char* id) {
        return dynamic_cast<const FlatView&>(pane(id).view()).grid(pane(id).stage());
    }
    QPoint pointOf(const char* id, double across, double down) {
        return grid(id).pointAt(across + 0.5, down + 0.5).toPoint();
    }

    void wheel(const char* id, QPoint at, int notches, Qt::KeyboardModifiers keys = {}) {
        QWheelEvent event(at, at, {}, {0, 120 * notches}, {}, keys, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&pane(id), &event);
    }

    Layout layout = Layout::dense({40, 20, 10}, {ScalarType::F32, 3}).pitched();
};

TEST_F(Viewing, TheMouseAndTheKeysMoveOneSharedCursor) {
    QTest::mouseClick(&pane("xy"), Qt::LeftButton, {}, pointOf("xy", 7, 11));
    EXPECT_EQ(cursor(), (Voxel{7, 11, 5}));
    QTest::mouseClick(&pane("yz"), Qt::LeftButton, {}, pointOf("yz", 3, 8));
    EXPECT_EQ(cursor(), (Voxel{7, 3, 8}));
    wheel("xz", {50, 50}, 2);
    QTest::keyClick(&pane("xy"), Qt::Key_Right, Qt::ShiftModifier);
    QTest::keyClick(&pane("xy"), Qt::Key_PageDown);
    EXPECT_EQ(text("place"), "Voxel 17, 5, 7");
    EXPECT_THAT(text("fileAddress"), HasSubstr("7 x 10240 + 5 x 512 + 17 x 12"));
    EXPECT_THAT(text("denseAddress"), HasSubstr("7 x 9600 + 5 x 480 + 17 x 12"));
    QTest::mouseClick(&find<QWidget>("sliceStrip"), Qt::LeftButton, {}, {1, 5});
    EXPECT_EQ(cursor().z, 0);
}

TEST_F(Viewing, ZoomKeepsThePointUnderThePointerAndADragPans) {
    const QPoint at = pointOf("xy", 25, 9);
    const QPointF cell = grid("xy").cellAt(at);
    wheel("xy", at, 5, Qt::ControlModifier);
    EXPECT_GT(sight().look.planes[0].zoom, 5);
    EXPECT_LT((grid("xy").cellAt(at) - cell).manhattanLength(), 1e-6);

    QTest::mousePress(&pane("xy"), Qt::RightButton, {}, at);
    QTest::mouseMove(&pane("xy"), at + QPoint(30, 20));
    QTest::mouseRelease(&pane("xy"), Qt::RightButton, {}, at + QPoint(30, 20));
    EXPECT_LT((grid("xy").cellAt(at + QPoint(30, 20)) - cell).manhattanLength(), 1e-6);
}

TEST_F(Viewing, SpacingStretchesThePicture) {
    type("spacing", "1, 1, 3");
    EXPECT_NEAR(grid("xz").cellSize().height() / grid("xz").cellSize().width(), 3, 1e-9);
}

TEST_F(Viewing, GoesToEachNanInTurn) {
    EXPECT_THAT(text("marksText"), HasSubstr("6 NaN"));
    for (const Voxel next : {Voxel{3, 4, 7}, Voxel{12, 19, 1}}) {
        press("Next NaN/inf");
        EXPECT_TRUE(waitFor([&] { return cursor() == next; }));
    }
    EXPECT_EQ(text("value"), "NaN\nNaN\nNaN");
}

TEST_F(Viewing, GoToTakesAVoxelAByteOrAnElement) {
    const auto go = [&](const char* unit, const char* target) {
        choose("goUnit", unit);
        type("goTo", target);
        QTest::keyClick(&find<QWidget>("goTo"), Qt::Key_Return);
        return text("place");
    };
    EXPECT_EQ(go("Voxel", "1 2 3"), "Voxel 1, 2, 3");
    EXPECT_EQ(go("Byte", "0x1E4"), "Byte 4 of the padding after row 0 of slice 0");
    choose("goSpace", "in dense");
    EXPECT_EQ(go("Element", "841"), "Voxel 1, 1, 1");
    go("Element", "8000");
    EXPECT_THAT(text("goProblem"), HasSubstr("0 to 7999"));
}

TEST_F(Viewing, MemoryZoomsToBytesAndTheHexMovesTheCursor) {
    bench().state().moveCursor({39, 2, 3});
    trigger("memoryBytes");
    ViewPane& memory = *bench().activePane();
    const Grid bytes = dynamic_cast<const FlatView&>(memory.view()).grid(memory.stage());
    QTest::mouseClick(&memory, Qt::LeftButton, {}, bytes.pointAt(481.5, 62.5).toPoint());
    EXPECT_EQ(text("place"), "Byte 1 of the padding after row 2 of slice 3");
    auto& hex = dynamic_cast<HexView&>(find<QWidget>("hex"));
    QTest::mouseClick(&hex, Qt::LeftButton, {}, hex.rectOf(476).center().toPoint());
    EXPECT_EQ(text("place"), "Voxel 39, 2, 3, channel 2");
}

TEST_F(Viewing, DraggingTheHistogramSetsTheWindow) {
    auto& histogram = dynamic_cast<HistogramView&>(find<QWidget>("histogram"));
    ASSERT_TRUE(waitFor([&] { return !histogram.histogram().counts.empty(); }));
    QTest::mousePress(&histogram, Qt::LeftButton, {}, {4, 20});
    QTest::mouseMove(&histogram, {histogram.width() / 2, 20});
    QTest::mouseRelease(&histogram, Qt::LeftButton, {}, {histogram.width() / 2, 20});
    EXPECT_NEAR(sight().look.colouring.window.low, 50, 1);
    press("Auto");
    EXPECT_EQ(sight().look.colouring.window, (ValueWindow{0, 100}));
    choose("channel", "RGB");
    choose("colourMap", "viridis");
    EXPECT_EQ(sight().shading().channel, Shading::asRgb);
    EXPECT_EQ(sight().shading().map.at(0), 0xFF440154);
}

TEST_F(Viewing, StepsThroughMismatches) {
    trigger("compare");
    chooseFile(dir.write("expected.bin", volumeBytes(Layout::dense(layout.extent(), layout.type()), ripple)));
    settle();
    EXPECT_THAT(text("marksText"), HasSubstr("2 of 8,000 voxels differ"));
    for (const auto& [button, voxel] :
         {std::pair{"First", Voxel{12, 19, 1}}, {"Next", {3, 4, 7}}, {"Previous", {12, 19, 1}}}) {
        press(button);
        EXPECT_TRUE(waitFor([this, wanted = voxel] { return cursor() == wanted; })) << button;
    }
    press("Flicker");
    EXPECT_TRUE(waitFor([&] { return sight().shading().shown == Shown::Expected; }));
    press("Difference");
    EXPECT_TRUE(sight().showsDifference());
}

TEST_F(Viewing, ReadAsCountsTheMisreadVoxels) {
    press("Read as");
    EXPECT_THAT(text("marksText"), HasSubstr("7,960 of 8,000 voxels are read from the wrong place"));
    type("readPitch", "512");
    EXPECT_THAT(text("marksText"), HasSubstr("every voxel from the right place"));
    type("readHeight", "21");
    EXPECT_THAT(text("marksText"), HasSubstr("7,200 of"));
}

TEST_F(Viewing, ListsTheTransfersAndCopiesThemAsCpp) {
    EXPECT_EQ(find<QTreeWidget>("transfers").topLevelItem(0)->text(0), "cudaMalloc3D");
    trigger("copyTransfers");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("p.extent.width = 512; // bytes"));
}

TEST_F(Viewing, SavesAndCopiesScreenshots) {
    trigger("screenshot");
    choose("shotOf", "Memory");
    find<QSpinBox>("shotWidth").setValue(801);
    press("Save...");
    chooseFile(dir / "memory.png");
    ASSERT_TRUE(waitFor([&] { return std::filesystem::exists(dir / "memory.png"); }));
    EXPECT_EQ(QImage((dir / "memory.png").c_str()).size(), QSize(801, 900));

    QTest::qWait(1);
    trigger("screenshot");
    choose("shotOf", "The whole window");
    press("Copy");
    EXPECT_TRUE(waitFor([&] { return QApplication::clipboard()->image().width() == window().width(); }));
}

TEST_F(Viewing, TheDefaultExampleIsSheared) {
    openExample("ignored-pitch");
    EXPECT_EQ(sight().layout().rowBytes(), Bytes(4992));
    EXPECT_EQ(sight().layout().pitch(), Bytes(5120));
    EXPECT_GT(sight().inspection->comparison->mismatches, 1'000'000);
    EXPECT_GT(sight().inspection->oddPadding->lines, 0);
    EXPECT_LE(window().minimumSizeHint().width(), 1366);
    EXPECT_LE(window().minimumSizeHint().height(), 700);
}

template <Presentation Way>
class Presenting : public Viewing {
protected:
    Presenting() : Viewing(openGlWorks() ? Way : Presentation::Widget) {}

    void expectTheVoxelsOnScreen() {
        if (!openGlWorks())
            GTEST_SKIP() << "needs OpenGL";
        bench().state().moveCursor({30, 2, 1});
        for (const QSize size : {QSize(1366, 740), QSize(1201, 703)}) {
            window().resize(size);
            QTest::qWait(50);
            pane("xy").repaint();
            ASSERT_TRUE(waitFor([&] { return !pane("xy").easel().busy(); }));
            const QImage screen = pane("xy").grab().toImage();
            EXPECT_EQ(screen.pixel(pointOf("xy", 12, 19)), colours::nan);
            EXPECT_NEAR(qRed(screen.pixel(pointOf("xy", 5, 9))), ripple({5, 9, 1}, 0) * 2.55, 2);
        }
        const bool onGpu = sight().inspection->backend->id() == "cuda";
        if (text("backend").find("read-back (cannot share") != std::string::npos)
            GTEST_SKIP() << "needs OpenGL on the CUDA GPU: " << text("backend");
        EXPECT_EQ(pane("xy").drewShared(), onGpu && Way == Presentation::Interop) << text("backend");
    }
};

using PresentingWithInterop = Presenting<Presentation::Interop>;
using PresentingByReadBack = Presenting<Presentation::ReadBack>;
using PresentingInAWidget = Presenting<Presentation::Widget>;

TEST_F(PresentingWithInterop, ShowsTheVoxels) {
    expectTheVoxelsOnScreen();
}

TEST_F(PresentingByReadBack, ShowsTheVoxels) {
    expectTheVoxelsOnScreen();
}

TEST_F(PresentingInAWidget, ShowsTheVoxels) {
    expectTheVoxelsOnScreen();
}

} // namespace
} // namespace pitchlens
