#include "app/window/code/code_workspace.h"
#include "tests/support/window_fixture.h"
#include "widgets/theme.h"
#include "widgets/views/flat_view.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTest>
#include <QTextBlock>

namespace pitchlens::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Appearance : public WindowFixture {
protected:
    ~Appearance() override { applyTheme(Theme::System); }

    int lightnessOf(const QString& label) {
        return find<QLabel>(label).palette().windowText().color().lightness();
    }
    std::string titleOf(const char* view) { return viewNamed(view).title(sight()).toStdString(); }
    void openSmall() { open(dir.write("v_4x4x4_u8.raw", std::string(64, 'v'))); }
};

TEST_F(Appearance, WhatIsOnTheScreenFollowsTheTheme) {
    trigger("lightTheme");
    openSmall();
    type("dims", "x");
    openExample("code-flat-copy");
    ASSERT_TRUE(waitFor([&] { return codeWorkspace(bench()).document().checked() != nullptr; }));
    const auto lightness = [&] {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        const QTextLayout* line = find<QPlainTextEdit>("sourceEditor").document()->firstBlock().layout();
        return std::vector{lightnessOf("layoutProblem"), lightnessOf("example"),
                           lightnessOf("findingMessage"),
                           line->formats().value(0).format.foreground().color().lightness()};
    };
    EXPECT_THAT(lightness(), testing::Each(testing::Lt(128)));
    trigger("darkTheme");
    EXPECT_THAT(lightness(), testing::Each(testing::Gt(128)));
}

TEST_F(Appearance, TheThemeAndTheSplittersAreRemembered) {
    trigger("code");
    auto& columns = find<QSplitter>("columnsSplitter");
    columns.setSizes({500, 900});
    emit columns.splitterMoved(500, 1);
    trigger("darkTheme");
    applyTheme(Theme::Light);

    MainWindow next(BackendChoice::Cpu, Presentation::Widget);
    EXPECT_TRUE(themeIsDark());
    next.resize(window().size());
    next.show();
    next.bench().showWorkspace(Workspace::Code);
    QCoreApplication::processEvents();
    EXPECT_NEAR(next.findChild<QSplitter*>("columnsSplitter")->sizes()[0], columns.sizes()[0], 10);
}

TEST_F(Appearance, ThreeDSaysThatItDoesNotMisread) {
    openSmall();
    EXPECT_THAT(titleOf("3d"), Not(HasSubstr("true data")));
    trigger("readAs");
    EXPECT_THAT(titleOf("3d"), HasSubstr("true data"));
}

TEST_F(Appearance, MemoryShowsTheHeaderAndTheTrailer) {
    open(dir.write("v.raw", "<b>\n" + std::string(64, 'v') + "END"),
         {.extent = Extent{4, 4, 4}, .type = ElementType{ScalarType::U8}, .offset = Bytes(4)});
    trigger("memory");
    EXPECT_EQ(text("headerBytes"), "Header, 4 bytes:  3C 62 3E 0A  <b>.");
    EXPECT_EQ(text("trailingBytes"), "Trailer, 3 bytes:  45 4E 44  END");
    EXPECT_THAT(titleOf("memory"), HasSubstr("4 bytes before them; 3 bytes after them"));
    trigger("deviceLayout");
    EXPECT_FALSE(find<QLabel>("headerBytes").isVisible());
}

TEST_F(Appearance, HexDigitsStayInASmallerPane) {
    open(dir.write("v_64x64x64_u8.raw", std::string(1 << 18, 'v')));
    trigger("memoryBytes");
    const auto& memory = static_cast<const FlatView&>(viewNamed("memory"));
    EXPECT_EQ(memory.grid({sight(), {300, 200}}).cellSize(), memory.grid({sight(), {1200, 900}}).cellSize());
}

TEST_F(Appearance, EnterExportsAndDoesNotCancel) {
    openSmall();
    trigger("export");
    EXPECT_TRUE(find<QPushButton>("exportSave").isDefault());
}

TEST_F(Appearance, AScreenshotCarriesTheCauseAndWhatWasDrawnOnIt) {
    openExample("dropped-rows");
    ASSERT_TRUE(waitFor([&] { return text("finding").find("apart") != std::string::npos; }));
    trigger("screenshot");
    EXPECT_THAT(find<QLineEdit>("shotCaption").text().toStdString(), HasSubstr("480 bytes apart"));
    auto& pad = find<QWidget>("shotPreview");
    const QPoint middle = pad.rect().center();
    const QImage blank = pad.grab().toImage();
    ASSERT_TRUE(waitFor([&] { return pad.grab().toImage().pixel(middle) != blank.pixel(0, 0); }));
    QTest::mousePress(&pad, Qt::LeftButton, {}, middle - QPoint(0, 50));
    QTest::mouseRelease(&pad, Qt::LeftButton, {}, middle + QPoint(0, 50));
    QApplication::clipboard()->clear();
    press("Copy");
    ASSERT_TRUE(waitFor([] { return !QApplication::clipboard()->image().isNull(); }));
    const QImage picture = QApplication::clipboard()->image();
    int inked = 0;
    for (int x = 0; x < picture.width(); ++x)
        inked += picture.pixel(x, picture.height() / 2) == 0xFF20E8FF;
    EXPECT_GT(inked, 0);
}

} // namespace
} // namespace pitchlens::test
