#include "app/window/code/code_workspace.h"
#include "app/window/compare/findings.h"
#include "app/window/parts.h"
#include "app/window/save_png.h"
#include "app/window/shot_line.h"
#include "app/window/workbench.h"
#include "widgets/controls/fields.h"
#include "widgets/controls/sketch_pad.h"
#include "widgets/qt_text.h"
#include "widgets/sight_text.h"
#include "widgets/view_pane.h"
#include "widgets/views/picture.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QMainWindow>
#include <QPushButton>
#include <QResizeEvent>
#include <QSpinBox>
#include <QStatusBar>
#include <QTimer>
#include <QToolBar>

namespace pitchlens {
namespace {

/// Makes a picture off the UI thread.
using Shot = std::function<QImage(Progress&)>;

Shot shotOf(const Sight& sight, const PictureRequest& request) {
    return [=](Progress& progress) { return drawPicture(sight, request, progress); };
}

/// What is shown, and what was found to be wrong with it.
QString defaultCaption(Workbench& bench) {
    if (const CodeDocument& document = codeWorkspace(bench).document();
        bench.workspace() == Workspace::Code) {
        const auto findings =
            document.step() ? document.checked()->findingsAt(*document.step()) : std::span<const Finding>();
        return findings.empty() ? QString() : qt(document.checked()->name + ": " + findings[0].message + ".");
    }
    if (!bench.state().hasVolume())
        return {};
    const Findings& findings = Findings::of(bench);
    const QString caption = captionFor(bench.state().sight(), qt(bench.document().inputs()->name()));
    return (caption + ' ' + (findings.result() ? findings.summary() : QString())).trimmed();
}

/// Takes pictures to the clipboard or a file.
class Darkroom : public BackgroundJob {
public:
    explicit Darkroom(Workbench& bench) : BackgroundJob(&bench.notices()), bench_(bench) {
        connect(this, &BackgroundJob::failed, &bench, &Workbench::report);
    }

    void copy(const Shot& shot) {
        start([this, shot](Progress& progress, const Deliver& deliver) {
            deliver([this, image = shot(progress)] {
                QApplication::clipboard()->setImage(image);
                bench_.window().statusBar()->showMessage("The picture is on the clipboard.", 4000);
            });
        });
    }

    /// Each save has a job of its own, so that no later picture cancels it.
    void save(const Shot& shot, const QString& path) {
        auto* job = new BackgroundJob(this);
        connect(job, &BackgroundJob::failed, &bench_, &Workbench::report);
        connect(job, &BackgroundJob::busyChanged, job, [job] {
            if (!job->busy())
                job->deleteLater();
        });
        job->start(
            [this, shot, path, inputs = bench_.document().inputs() ? *bench_.document().inputs() : Inputs{}](
                Progress& progress, const Deliver& deliver) {
                savePng(shot(progress), toPath(path), inputs);
                deliver([this, path] { bench_.window().statusBar()->showMessage("Saved " + path, 4000); });
            });
    }

private:
    Workbench& bench_;
};

class ScreenshotDialog : public QDialog {
public:
    ScreenshotDialog(Workbench& bench, Darkroom& darkroom)
        : QDialog(&bench.window()), bench_(bench), darkroom_(darkroom) {
        setWindowTitle("Screenshot");
        setAttribute(Qt::WA_DeleteOnClose);
        listSubjects();
        caption_->setText(defaultCaption(bench));
        caption_->setCursorPosition(0);
        legend_->setChecked(true);
        legend_->setToolTip("Say what the colours mean");
        layOut();

        pause_.setSingleShot(true);
        pause_.setInterval(150);
        connect(&pause_, &QTimer::timeout, this, &ScreenshotDialog::preview);
        const auto later = [this] { pause_.start(); };
        connect(subject_, &QComboBox::currentIndexChanged, this, later);
        connect(subject_, &QComboBox::currentIndexChanged, pad_, &SketchPad::clear);
        connect(width_, &QSpinBox::valueChanged, this, later);
        connect(height_, &QSpinBox::valueChanged, this, later);
        connect(caption_, &QLineEdit::textChanged, this, later);
        connect(legend_, &QCheckBox::toggled, this, later);
        connect(&previewer_, &BackgroundJob::failed, &bench, &Workbench::report);
        preview();
    }

private:
    void layOut() {
        pad_->setObjectName("shotPreview");
        auto* size = new QHBoxLayout;
        size->addWidget(width_, 1);
        size->addWidget(new QLabel("x"));
        size->addWidget(height_, 1);
        size->addWidget(legend_);
        auto* form = new Form;
        form->setContentsMargins({});
        form->addRow("Of", subject_);
        form->addRow("Size", size);
        form->addRow("Caption", caption_);

        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        auto* bottom = new QHBoxLayout;
        bottom->addWidget(new QLabel("Drag for an arrow, with Shift for a box."), 1);
        bottom->addWidget(buttons);
        auto* column = new QVBoxLayout(this);
        column->addLayout(form);
        column->addWidget(pad_, 1);
        column->addLayout(bottom);

        const auto add = [&](const char* text, const char* toolTip, const std::function<void()>& clicked) {
            QPushButton* button = buttons->addButton(text, QDialogButtonBox::ActionRole);
            button->setToolTip(toolTip);
            connect(button, &QPushButton::clicked, this, clicked);
            return button;
        };
        add("Undo", "Remove the last arrow or box (Ctrl+Z)", [this] {
            pad_->undo();
        })->setShortcut(QKeySequence::Undo);
        add("Copy", "Put the picture on the clipboard", [this] {
            darkroom_.copy(annotatedShot());
            accept();
        });
        add("Save...", "Write the picture as a PNG", [this] { chooseFile(); })->setDefault(true);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    void preview() {
        previewer_.start([this, picture = shot(),
                          room = pad_->sizeHint().expandedTo(pad_->size()) * devicePixelRatioF()](
                             Progress& progress, const BackgroundJob::Deliver& deliver) {
            deliver([this,
                     image = picture(progress).scaled(room, Qt::KeepAspectRatio, Qt::SmoothTransformation)] {
                pad_->setPicture(image);
            });
        });
    }

    void resizeEvent(QResizeEvent* event) override {
        if (event->oldSize().isValid())
            pause_.start();
    }

    Shot annotatedShot() const {
        return [picture = shot(), annotations = pad_->annotations()](Progress& progress) {
            return annotated(picture(progress), annotations);
        };
    }

    static QSpinBox* side(const char* name) {
        auto* box = new QSpinBox;
        box->setObjectName(name);
        box->setRange(minPictureSide, maxPictureSide);
        box->setSuffix(" px");
        box->setToolTip("The size of the picture, caption and legend included");
        box->setKeyboardTracking(false);
        return box;
    }

    void listSubjects() {
        subject_->addItem("The whole window");
        if (const ViewPane* pane = bench_.activePane(); pane && bench_.state().hasVolume()) {
            for (const std::string& name : viewNames())
                subject_->addItem(viewNamed(name).title(bench_.state().sight()), qt(name));
            subject_->addItem("The four panes", "all");
            subject_->setCurrentIndex(subject_->findData(qt(pane->view().id())));
        }
        const auto follow = [this] {
            const bool whole = subject_->currentIndex() == 0;
            const QSize size =
                whole ? (bench_.window().size() + QSize(0, 50)) * devicePixelRatioF() : PictureRequest{}.size;
            width_->setValue(size.width());
            height_->setValue(size.height());
            legend_->setEnabled(!whole);
        };
        connect(subject_, &QComboBox::currentIndexChanged, this, follow);
        follow();
    }

    Shot shot() const {
        const QSize size(width_->value(), height_->value());
        if (subject_->currentIndex() == 0 || !bench_.state().hasVolume())
            return [size, image = bench_.window().grab().toImage(), caption = caption_->text()](Progress&) {
                return captioned(image, size, caption);
            };
        return shotOf(bench_.state().sight(), {viewsNamed(subject_->currentData().toString().toStdString()),
                                               size, caption_->text(), legend_->isChecked()});
    }

    void chooseFile() {
        auto* files = new QFileDialog(this, "Save the Screenshot", "pitchlens.png", "PNG pictures (*.png)");
        files->setAcceptMode(QFileDialog::AcceptSave);
        files->setDefaultSuffix("png");
        connect(files, &QFileDialog::fileSelected, this, [this](const QString& path) {
            darkroom_.save(annotatedShot(), path);
            accept();
        });
        files->open();
    }

    Workbench& bench_;
    Darkroom& darkroom_;
    QComboBox* subject_ = choiceBox("shotOf", "What the picture shows");
    QSpinBox *width_ = side("shotWidth"), *height_ = side("shotHeight");
    QLineEdit* caption_ = textField("shotCaption", "The words under the picture");
    QCheckBox* legend_ = new QCheckBox("Legend");
    SketchPad* pad_ = new SketchPad;
    QTimer pause_;
    BackgroundJob previewer_;
};

void copyCommand(Workbench& bench, const View& view) {
    const QStringList arguments = shotArguments(bench.document(), bench.state().sight(), view);
    QApplication::clipboard()->setText("pitchlens " + shellLine(arguments) + " -o pitchlens.png");
    bench.window().statusBar()->showMessage(
        bench.document().inputs()->unwritten
            ? "The command is on the clipboard. It does not mark what was never written."
            : "The command is on the clipboard.",
        4000);
}

} // namespace

void addScreenshots(Workbench& bench) {
    auto* darkroom = new Darkroom(bench);
    bench.toolBar().addAction(
        bench.addAction(Menu::File,
                        {"screenshot", "&Screenshot...", "Save or copy a picture of a view or the window",
                         Qt::CTRL | Qt::Key_P, Needs::Nothing},
                        [&bench, darkroom] { (new ScreenshotDialog(bench, *darkroom))->open(); }));
    const auto addForPane = [&bench](const ActionSpec& spec, const std::function<void(const View&)>& use) {
        QAction* action =
            bench.addAction(Menu::Edit, spec, [&bench, use] { use(bench.activePane()->view()); });
        const auto enable = [&bench, action] {
            action->setEnabled(bench.state().hasVolume() && bench.activePane());
        };
        QObject::connect(&bench, &Workbench::workspaceChanged, action, enable);
        QObject::connect(&bench.state(), &ViewState::changed, action, enable);
    };
    addForPane({"copyPicture", "Copy &Picture", "Copy the active pane, with its caption and legend",
                Qt::CTRL | Qt::SHIFT | Qt::Key_C, Needs::Nothing},
               [&bench, darkroom](const View& view) {
                   darkroom->copy(
                       shotOf(bench.state().sight(), {.views = {&view}, .caption = defaultCaption(bench)}));
               });
    addForPane({"copyCommand", "Copy as &Command",
                "Copy the `pitchlens shot` line that draws the active pane as it is",
                Qt::CTRL | Qt::SHIFT | Qt::Key_L, Needs::Nothing},
               [&bench](const View& view) { copyCommand(bench, view); });
}

} // namespace pitchlens
