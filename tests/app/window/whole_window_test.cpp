#include "app/examples/examples.h"
#include "gpu/layout/parse.h"
#include "tests/support/program.h"
#include "tests/support/volumes.h"
#include "tests/support/window_fixture.h"
#include "widgets/view_pane.h"
#include "widgets/views/picture.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QTest>

#include <cmath>
#include <random>
#include <set>

namespace pitchlens {
namespace {

using namespace test;

class WholeWindow : public WindowFixture {
protected:
    /// Every entry of every menu.
    static std::vector<QAction*> entriesOf(const QWidget& menu) {
        std::vector<QAction*> all;
        for (QAction* action : menu.actions())
            if (action->menu())
                std::ranges::copy(entriesOf(*action->menu()), std::back_inserter(all));
            else if (!action->isSeparator())
                all.push_back(action);
        return all;
    }

    Layout layout = Layout::dense({21, 17, 9}, {ScalarType::F32, 3}).pitched();
    std::filesystem::path actual =
        dir.write("it's $HOME.raw", volumeBytes(layout, [](Voxel v, int c) {
                      return v.x == 3 && v.y == 4 ? std::nan("") : ripple(v, c) - 50;
                  }));
    std::filesystem::path expected =
        dir.write("e_21x17x9_float3.raw", volumeBytes(Layout::dense(layout.extent(), layout.type()), ripple));
};

TEST_F(WholeWindow, EveryMenuEntryHasAToolTipAndNoTwoShareAKey) {
    std::set<QKeySequence> taken;
    for (const QAction* action : entriesOf(*window().menuBar())) {
        SCOPED_TRACE(action->text().toStdString());
        EXPECT_GT(action->toolTip().size(), 0);
        EXPECT_NE(action->toolTip(), action->text().remove('&').remove("..."));
        for (const QKeySequence& keys : action->shortcuts())
            EXPECT_TRUE(action->shortcutContext() != Qt::WindowShortcut || taken.insert(keys).second)
                << keys.toString().toStdString();
    }
}

TEST_F(WholeWindow, NoTwoEntriesOfAMenuShareALetter) {
    for (const QMenu* menu : window().menuBar()->findChildren<QMenu*>()) {
        std::set<QKeySequence> taken;
        for (const QAction* action : menu->actions()) {
            const QKeySequence letter = QKeySequence::mnemonic(action->text());
            EXPECT_TRUE(letter.isEmpty() || taken.insert(letter).second) << action->text().toStdString();
        }
    }
}

TEST_F(WholeWindow, CopyAsCommandUndoesAnExamplesMisreading) {
    bench().openExample(*std::ranges::find_if(allExamples(), [](auto& e) { return e.readAs.has_value(); }));
    settle();
    trigger("readAs");
    trigger("copyCommand");
    EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
                testing::HasSubstr("--read-pitch=" + std::to_string(sight().layout().pitch().count())));
}

TEST_F(WholeWindow, CopyAsCommandDrawsTheSamePicture) {
    bench().open({actual, layout.spec()}, FileRequest{expected});
    settle();
    choose("colourMap", "inferno");
    choose("channel", "2");
    for (const char* id : {"xz", "3d"}) {
        auto& pane = find<ViewPane>(id);
        QTest::mouseClick(&pane, Qt::LeftButton, {}, {150, 120});
        emit pane.focused();
        trigger("zoomIn");
        QTest::keyClick(&pane, Qt::Key_Left);
        trigger("copyCommand");
        const std::string line = QApplication::clipboard()->text().toStdString();
        const Outcome outcome = runProgram({"sh", "-c",
                                            "cd '" + dir.path().string() + "' && '" + binaryDir().string() +
                                                "'/" + line + " --no-legend --caption '' --backend " +
                                                std::string(sight().inspection->backend->id())});
        ASSERT_EQ(outcome.status, 0) << line << outcome.err;
        Progress progress;
        // The labels in the corners are left out: the two processes may have different fonts.
        const QRect middle(100, 60, 1000, 740);
        EXPECT_TRUE(QImage((dir / "pitchlens.png").c_str()).copy(middle) ==
                    drawPicture(sight(), {.views = {&pane.view()}, .legend = false}, progress).copy(middle))
            << line;
    }
}

TEST_F(WholeWindow, DoctorSaysWhatWorksAndWhyNot) {
    const Outcome outcome = runPitchlens({"doctor", "--json"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, testing::HasSubstr(R"("opengl":{"works":false,"detail":")"));
    EXPECT_THAT(runPitchlens({"--version"}).out, testing::HasSubstr("Qt 6"));
}

std::int64_t setting(const char* variable, std::int64_t usual) {
    const char* text = std::getenv(variable);
    return text ? parseInteger(text) : usual;
}

/// Works the window at random. Nothing may crash, hang or throw.
class RandomUser : public WholeWindow {
protected:
    std::size_t below(std::size_t end) { return random_() % end; }
    template <class List>
    auto anyOf(const List& list) {
        return *std::next(std::begin(list), static_cast<std::ptrdiff_t>(below(std::size(list))));
    }

    template <class Widget>
    void withAny(const std::function<void(Widget&)>& use) {
        QList<Widget*> found = window().findChildren<Widget*>();
        found.removeIf([](Widget* widget) { return !widget->isVisible() || !widget->isEnabled(); });
        if (!found.isEmpty())
            use(*anyOf(found));
    }

    QPoint pointIn(const QWidget& widget) {
        return {static_cast<int>(below(widget.width() + 1)), static_cast<int>(below(widget.height() + 1))};
    }

    void usePane(ViewPane& pane) {
        const Qt::MouseButton button = anyOf(std::array{Qt::LeftButton, Qt::RightButton});
        QTest::mousePress(&pane, button, {}, pointIn(pane));
        QTest::mouseMove(&pane, pointIn(pane) * 2 - pointIn(pane));
        QTest::mouseRelease(&pane, button, {}, pointIn(pane));
        QTest::keyClick(
            &pane, anyOf(std::array{Qt::Key_Left, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_Home, Qt::Key_End}));
        QWheelEvent wheel(pointIn(pane), {}, {}, {0, 120 * (static_cast<int>(below(25)) - 10)}, {},
                          below(2) ? Qt::ControlModifier : Qt::NoModifier, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&pane, &wheel);
    }

    void useMenu() {
        QAction* action = anyOf(entriesOf(*window().menuBar()));
        // The volume examples are large, and would take most of the time.
        const bool slow =
            action->objectName().startsWith("example:") && !action->objectName().contains("code-");
        const bool huge = action->objectName().endsWith("index-overflow"); // Its buffer has 8 GB.
        if (action->objectName() != "quit" && !huge && (!slow || below(40) == 0))
            action->trigger();
    }

    void act() {
        constexpr const char* texts[] = {"",
                                         "0",
                                         "1",
                                         "7",
                                         "-3",
                                         "64",
                                         "513",
                                         "1e30",
                                         "nan",
                                         "9999999999",
                                         "1x1x1",
                                         "3 400 2",
                                         "50000x50000x9",
                                         "0.5,2,1",
                                         "u8",
                                         "f64x7",
                                         "half",
                                         "<b>&"};
        switch (below(9)) {
        case 0:
            return below(4) ? useMenu()
                            : bench().open({actual, layout.spec()},
                                           below(2) ? std::optional(FileRequest{expected}) : std::nullopt);
        case 1:
        case 2: return useMenu();
        case 3: return withAny<QAbstractButton>([](QAbstractButton& button) { button.click(); });
        case 4:
            return withAny<QComboBox>(
                [&](QComboBox& box) { QTest::keyClick(&box, below(2) ? Qt::Key_Up : Qt::Key_Down); });
        case 5:
            return withAny<QLineEdit>([&](QLineEdit& field) {
                field.selectAll();
                QTest::keyClicks(&field, anyOf(texts));
                QTest::keyClick(&field, Qt::Key_Return);
            });
        default: return withAny<ViewPane>([&](ViewPane& pane) { usePane(pane); });
        }
    }

private:
    std::mt19937 random_{static_cast<unsigned>(setting("PITCHLENS_RANDOM_SEED", 1))};
};

// PITCHLENS_RANDOM_ACTIONS=10000 makes it a soak test, and PITCHLENS_RANDOM_SEED takes it another way.
TEST_F(RandomUser, BreaksNothing) {
    open(actual, layout.spec());
    // Dialogs would write files and start programs. A timer reaches those that run an event loop of their own
    // too.
    const auto closeDialogs = [this] {
        for (QDialog* dialog : window().findChildren<QDialog*>())
            dialog->reject();
    };
    QTimer closer;
    QObject::connect(&closer, &QTimer::timeout, closeDialogs);
    closer.start(50);
    for (std::int64_t left = setting("PITCHLENS_RANDOM_ACTIONS", 500); left > 0; --left) {
        act();
        closeDialogs();
        QTest::qWait(0);
    }
    trigger("backendAuto");
    open(expected);
    ASSERT_TRUE(sight().inspection->statistics);
    EXPECT_EQ(sight().inspection->statistics->max->value(), 100);
}

} // namespace
} // namespace pitchlens
