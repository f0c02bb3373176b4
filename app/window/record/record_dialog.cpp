#include "app/record/recording.h"
#include "app/window/parts.h"
#include "app/window/settings.h"
#include "app/window/workbench.h"
#include "widgets/controls/fields.h"
#include "widgets/controls/form.h"
#include "widgets/qt_text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QJsonDocument>
#include <QJsonObject>
#include <QMainWindow>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QStringDecoder>
#include <QTemporaryDir>
#include <QTextBlock>
#include <QTimer>
#include <QToolBar>

#include <csignal>

namespace pitchlens {
namespace {

/// Runs `pitchlens run` in a process of its own, shows its output, and opens the trace.
class RecordDialog : public QDialog {
public:
    explicit RecordDialog(Workbench& bench) : QDialog(&bench.window()), bench_(bench) {
        setObjectName("recordDialog");
        setWindowTitle("Record a Program");
        layOut();
        for (QLineEdit* field : fields())
            field->setText(keptSetting("record/" + field->objectName()).toString());
        process_.setProcessChannelMode(QProcess::MergedChannels);
        process_.setStandardInputFile(QProcess::nullDevice());
        // In a group of its own, so that a program that will not stop can be killed with all its children.
        process_.setChildProcessModifier([] { setpgid(0, 0); });
        outputTick_.setInterval(100);
        connect(&outputTick_, &QTimer::timeout, this, &RecordDialog::showOutput);
        connect(&process_, &QProcess::started, &outputTick_, qOverload<>(&QTimer::start));
        connect(&process_, &QProcess::finished, this, &RecordDialog::finish);
        connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart)
                settle(process_.errorString());
        });
        connect(start_, &QPushButton::clicked, this, [this] { running() ? stop() : start(); });
        const std::string reason = whyCannotRecord();
        settle(reason.empty() ? "" : qt("Cannot record: " + reason + "."));
        start_->setEnabled(reason.empty());
    }

    ~RecordDialog() override {
        process_.disconnect();
        while (running()) {
            stop();
            process_.waitForFinished(2000);
        }
    }

private:
    std::array<QLineEdit*, 5> fields() const { return {program_, arguments_, folder_, snapshots_, trace_}; }
    bool running() const { return process_.state() != QProcess::NotRunning; }

    QLayout* withBrowser(QLineEdit* field, QFileDialog::FileMode mode) {
        auto* browse = new QPushButton("Browse...");
        browse->setAutoDefault(false);
        connect(browse, &QPushButton::clicked, this, [this, field, mode] {
            auto* chooser = new QFileDialog(this, {}, field->text());
            chooser->setFileMode(mode);
            chooser->setAttribute(Qt::WA_DeleteOnClose);
            connect(chooser, &QFileDialog::fileSelected, field, &QLineEdit::setText);
            chooser->open();
        });
        auto* row = new QHBoxLayout;
        row->addWidget(field);
        row->addWidget(browse);
        return row;
    }

    void layOut() {
        guards_->setObjectName("recordGuards");
        guards_->setToolTip("Fill padding with a pattern, so that a kernel that writes there is caught");
        guards_->setChecked(true);
        output_->setObjectName("recordOutput");
        output_->setReadOnly(true);
        output_->setMaximumBlockCount(10'000);
        output_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        output_->setPlaceholderText(
            "The program's output appears here. Build it with -g to get source lines.");
        start_->setObjectName("recordStart");
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
        buttons->addButton(start_, QDialogButtonBox::ActionRole);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

        auto* form = new Form;
        form->addRow("Program", withBrowser(program_, QFileDialog::ExistingFile));
        form->addRow("Arguments", arguments_);
        form->addRow("Run in", withBrowser(folder_, QFileDialog::Directory));
        form->addRow("Snapshots after", snapshots_);
        form->addRow("Trace", trace_);
        form->addRow("", guards_);
        auto* column = new QVBoxLayout(this);
        column->addLayout(form);
        column->addWidget(output_, 1);
        column->addWidget(problem_);
        column->addWidget(buttons);
        start_->setDefault(true);
        resize(680, 480);
    }

    void start() {
        const QString program = program_->text().trimmed();
        const QDir folder(folder_->text().trimmed());
        if (program.isEmpty() || !folder.exists())
            return settle(program.isEmpty() ? "Choose a program."
                                            : "There is no folder " + folder.path() + ".");
        for (const QLineEdit* field : fields())
            keepSetting("record/" + field->objectName(), field->text());
        const QString trace = trace_->text().trimmed();
        tracePath_ =
            folder.absoluteFilePath(trace.isEmpty() ? QFileInfo(program).fileName() + ".jsonl" : trace);
        QFile::remove(reportPath());

        QStringList words{"run", "-o", tracePath_, "--report", reportPath()};
        for (const QString& request :
             snapshots_->text().simplified().replace(", ", ",").split(' ', Qt::SkipEmptyParts))
            words << "--snapshot" << request;
        if (!guards_->isChecked())
            words << "--no-guards";
        words << "--" << program << QProcess::splitCommand(arguments_->text());
        output_->clear();
        settle({});
        askedToStop_ = false;
        start_->setText("Stop");
        bench_.notices().post("recording",
                              {"Recording " + program + "...", {{"Output", [this] { show(); }}}, false});
        process_.setWorkingDirectory(folder.absolutePath());
        process_.start(QCoreApplication::applicationDirPath() + "/pitchlens", words);
    }

    void stop() {
        const auto leader = static_cast<pid_t>(process_.processId());
        if (std::exchange(askedToStop_, true) && leader > 0)
            kill(-leader, SIGKILL);
        process_.terminate();
        start_->setText("Kill");
    }

    /// A program can print far faster than text can be laid out, so only the end of a flood is shown.
    void showOutput() {
        constexpr qsizetype mostAtOnce = 16 << 10, longestLine = 4 << 10;
        const qint64 skipped = process_.skip(std::max<qint64>(process_.bytesAvailable() - mostAtOnce, 0));
        QString text = decoder_(process_.readAll());
        if (text.isEmpty())
            return;
        if (skipped > 0)
            text.prepend(qformat("\n[{} left out]\n", counted(skipped, "byte")));
        if (output_->document()->lastBlock().length() > longestLine)
            text.prepend('\n');
        output_->moveCursor(QTextCursor::End);
        output_->insertPlainText(text);
    }

    /// The status of `run` itself also stands for findings, so the program's is taken from the report.
    QString ending() const {
        QFile file(reportPath());
        if (!file.open(QIODevice::ReadOnly))
            return "The recording was killed.";
        const QJsonObject report = QJsonDocument::fromJson(file.readAll()).object();
        if (const int signal = report["signal"].toInt(); signal != 0)
            return qformat("The program was ended by signal {}.", signal);
        return qformat("The program exited with status {}.", report["exit_status"].toInt());
    }

    void finish(int /*status*/, QProcess::ExitStatus how) {
        outputTick_.stop();
        showOutput();
        // Without a report the program never started, and the file may be an earlier trace.
        if (!QFile::exists(reportPath()) && how == QProcess::NormalExit)
            return settle("Nothing was recorded: see the output above.");
        settle({});
        hide();
        bench_.open({toPath(tracePath_)});
        bench_.notices().post("recording", {ending(), {{"Output", [this] { show(); }}}, false});
    }

    void settle(const QString& problem) {
        problem_->setText(problem);
        problem_->setVisible(!problem.isEmpty());
        start_->setText("Record");
        bench_.notices().clear("recording");
    }

    QString reportPath() const { return scratch_.filePath("report.json"); }

    Workbench& bench_;
    QLineEdit* program_ =
        textField("recordProgram", "A CUDA program, or an interpreter such as python", "./app or python");
    QLineEdit* arguments_ = textField("recordArguments", "Put double quotes around one that has spaces");
    QLineEdit* folder_ = textField("recordFolder", "The program's working folder", QDir::currentPath());
    QLineEdit* snapshots_ =
        textField("recordSnapshots", "Kernels or calls to save buffers after, besides those with a finding",
                  "smooth@1,100 cudaMemcpy3D");
    QLineEdit* trace_ =
        textField("recordTrace", "An earlier trace of this name is replaced", "PROGRAM.jsonl in that folder");
    QCheckBox* guards_ = new QCheckBox("Guard pitched memory with canaries");
    QPlainTextEdit* output_ = new QPlainTextEdit;
    QLabel* problem_ = plainLabel("recordProblem");
    QPushButton* start_ = new QPushButton;
    QTemporaryDir scratch_;
    QProcess process_;
    QTimer outputTick_;
    QStringDecoder decoder_{QStringDecoder::Utf8};
    QString tracePath_;
    bool askedToStop_ = false;
};

} // namespace

void addRecordAction(Workbench& bench) {
    const ActionSpec spec{"record", "Recor&d...", "Run a CUDA program, and see its calls and its memory",
                          Qt::CTRL | Qt::SHIFT | Qt::Key_R, Needs::Nothing};
    bench.toolBar().addAction(bench.addAction(Menu::File, spec, [&bench] {
        QDialog* dialog = bench.window().findChild<QDialog*>("recordDialog");
        if (dialog == nullptr)
            dialog = new RecordDialog(bench);
        dialog->show();
        dialog->raise();
        dialog->activateWindow();
    }));
}

} // namespace pitchlens
