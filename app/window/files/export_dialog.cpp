#include "app/formats/export.h"
#include "app/window/parts.h"
#include "app/window/workbench.h"
#include "gpu/layout/parse.h"
#include "widgets/controls/fields.h"
#include "widgets/qt_text.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QMainWindow>
#include <QProgressBar>
#include <QPushButton>
#include <QStatusBar>
#include <QTimer>

namespace pitchlens {
namespace {

constexpr const char* extensions[] = {"nrrd", "npy", "raw"};

/// Stays open while it writes, so that Cancel stops the writing.
class ExportDialog : public QDialog {
public:
    explicit ExportDialog(Workbench& bench)
        : QDialog(&bench.window()), bench_(bench), inputs_(*bench.document().inputs()),
          frame_(bench.document().frame()) {
        setWindowTitle("Export");
        setAttribute(Qt::WA_DeleteOnClose);
        inputs_.actual.spacing = bench.state().sight().spacing;
        corner_->setText("0, 0, 0");
        size_->setText(qformat("{}", inputs_.actual.layout.extent()));
        size_->setMinimumWidth(300);
        frames_->addItems({qformat("All {}", inputs_.actual.frames), qformat("Only frame {}", frame_)});
        progress_->hide();
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        buttons->addButton(save_, QDialogButtonBox::ActionRole);
        save_->setObjectName("exportSave");

        auto* form = new Form(this);
        form->setContentsMargins(10, 10, 10, 10);
        form->addRow("Format", format_);
        form->addRow("From voxel", corner_);
        form->addRow("Size", size_);
        form->addRow("Pitch", pitch_);
        form->addRow("Frames", frames_);
        form->setRowVisible(frames_, inputs_.actual.frames > 1);
        form->addRow(summary_);
        form->addRow(progress_);
        form->addRow(buttons);
        save_->setDefault(true); // It holds only once the button is in the dialog.
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connectParts();
        summarise();
    }

private:
    void connectParts() {
        for (const QLineEdit* field : {corner_, size_, pitch_})
            connect(field, &QLineEdit::textChanged, this, &ExportDialog::summarise);
        for (const QComboBox* box : {format_, frames_})
            connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::summarise);
        connect(save_, &QPushButton::clicked, this, &ExportDialog::chooseFile);
        connect(&writer_, &BackgroundJob::failed, summary_, &QLabel::setText);
        connect(&writer_, &BackgroundJob::busyChanged, this, [this] {
            for (QWidget* control :
                 std::initializer_list<QWidget*>{format_, corner_, size_, pitch_, frames_, save_})
                control->setEnabled(!writer_.busy());
            progress_->setVisible(writer_.busy());
        });
        auto* ticker = new QTimer(this);
        connect(ticker, &QTimer::timeout, this, [this] {
            if (const Progress* progress = writer_.progress())
                progress_->setValue(static_cast<int>(100 * progress->fraction()));
        });
        ticker->start(100);
    }

    const char* extension() const { return extensions[format_->currentIndex()]; }

    /// Throws an Error if a field is malformed.
    ExportOptions options() const {
        ExportOptions options{
            .box = Box{parseVoxel(corner_->text().toStdString()), parseExtent(size_->text().toStdString())}};
        if (frames_->currentIndex() == 1)
            options.frame = frame_;
        if (!pitch_->text().trimmed().isEmpty())
            options.pitch = parseBytes(pitch_->text().toStdString());
        return options;
    }

    void summarise() {
        save_->setEnabled(false);
        try {
            const Layout written =
                exportedLayout(inputs_.actual, fmt::format("volume.{}", extension()), options());
            const std::int64_t frames = options().frame ? 1 : inputs_.actual.frames;
            summary_->setText(qformat("{}, little-endian: {}{}", describe(written),
                                      humanSize(written.paddedEnd()), frames > 1 ? " a frame" : ""));
            save_->setEnabled(true);
        } catch (const Error& error) {
            summary_->setText(error.what());
        }
    }

    void chooseFile() {
        // A raw file carries its layout in its name.
        const Layout written = exportedLayout(inputs_.actual, "volume.raw", options());
        const auto [width, height, depth] = written.extent();
        const std::string name =
            extension() != std::string_view("raw")
                ? "volume"
                : fmt::format("volume_{}x{}x{}_{}{}", width, height, depth, written.type(),
                              written.spec().pitch ? fmt::format("_pitch{}", written.pitch()) : "");
        auto* files = new QFileDialog(
            this, "Export",
            qformat("{}.{}", (inputs_.actual.path.parent_path() / name).string(), extension()),
            format_->currentText() + qformat(" (*.{})", extension()));
        files->setAcceptMode(QFileDialog::AcceptSave);
        files->setDefaultSuffix(extension());
        files->setAttribute(Qt::WA_DeleteOnClose);
        connect(files, &QFileDialog::fileSelected, this, &ExportDialog::write);
        files->open();
    }

    void write(const QString& path) {
        writer_.start([this, path, inputs = inputs_,
                       options = options()](Progress& progress, const BackgroundJob::Deliver& deliver) {
            if (inputs.expected)
                refuseToOverwrite(*inputs.expected, toPath(path));
            exportVolume(inputs.actual, toPath(path), options, progress);
            deliver([this, path] {
                bench_.window().statusBar()->showMessage("Saved " + path, 4000);
                accept();
            });
        });
    }

    Workbench& bench_;
    Inputs inputs_;
    std::int64_t frame_;
    QComboBox* format_ =
        choiceBox("exportFormat", "NRRD keeps the spacing and any pitch", {"NRRD", "NumPy", "Raw"});
    QComboBox* frames_ = choiceBox("exportFrames", "Which of the file's volumes to write");
    QLineEdit* corner_ = textField("exportCorner", "The box's first voxel");
    QLineEdit* size_ = textField("exportSize", "The box's width, height and depth in voxels");
    QLineEdit* pitch_ =
        textField("exportPitch", "Bytes from one row to the next. The padding is zeros.", "No padding");
    QLabel* summary_ = plainLabel("exportSummary");
    QProgressBar* progress_ = new QProgressBar;
    QPushButton* save_ = new QPushButton("Export...");
    BackgroundJob writer_;
};

} // namespace

void addExport(Workbench& bench) {
    bench.addAction(Menu::File,
                    {"export", "E&xport...", "Write the volume or a box of it as NRRD, .npy or raw",
                     Qt::CTRL | Qt::SHIFT | Qt::Key_S},
                    [&bench] { (new ExportDialog(bench))->open(); });
}

} // namespace pitchlens
