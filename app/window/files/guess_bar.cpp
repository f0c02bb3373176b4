#include "app/window/files/guess_bar.h"

#include "app/window/workbench.h"
#include "widgets/controls/banner.h"
#include "widgets/controls/fields.h"
#include "widgets/qt_text.h"
#include "widgets/views/picture.h"

#include <QAction>
#include <QBoxLayout>
#include <QToolButton>

namespace pitchlens {
namespace {

constexpr QSize thumbnailSize(96, 64);

QImage thumbnailOf(const HostVolume& volume, double ratio, Progress& progress) {
    Sight sight{std::make_shared<Inspection>(glance({volume}))};
    sight.look = firstLook(*sight.inspection);
    QImage image = drawScene(viewNamed("xy"), {sight, thumbnailSize, ratio}, progress);
    image.setDevicePixelRatio(ratio);
    return image;
}

/// Short enough to go under a thumbnail. The tooltip has the rest.
QString captionOf(const Candidate& candidate) {
    const LayoutSpec spec = candidate.layout.spec();
    const auto [width, height, depth] = *spec.extent;
    return qformat("{}x{}x{}\n{}{}, {}", width, height, depth, *spec.type, spec.endian ? " BE" : "",
                   candidate.tie.empty() ? fmt::format("{:.0f}%", candidate.confidence * 100) : "tie");
}

QString verdictOn(const VolumeFile& file) {
    const auto chosen = std::ranges::find(file.guesses, file.layout, &Candidate::layout);
    if (chosen == file.guesses.end())
        return qformat("The file has no header. You have changed the guess to {}.", describe(file.layout));
    if (file.guesses[0].confidence < lowConfidence)
        return qformat(
            "This layout is a guess with low confidence: {}. The bytes look like noise, or show no one "
            "layout clearly.",
            describe(file.layout));
    QString text = qformat("This layout is a guess: {} ({:.0f}% confidence).", describe(file.layout),
                           chosen->confidence * 100);
    for (const Candidate& other : file.guesses)
        if (!other.tie.empty() && (chosen == file.guesses.begin() || &other == &*chosen))
            text += qformat(" A tie: {}.", other.tie);
    return text;
}

class GuessBar : public Banner {
public:
    GuessBar(Workbench& bench, QAction* keep, QAction* saveHeader)
        : Banner(true), document_(bench.document()) {
        setObjectName("guessBar");
        auto* heading = new QHBoxLayout;
        heading->addWidget(text_, 1);
        heading->addWidget(buttonFor(keep, "Keep"));
        heading->addWidget(buttonFor(saveHeader, "Save Header..."));
        thumbnails_->addStretch();
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(9, 4, 6, 4);
        column->setSpacing(3);
        column->addLayout(heading);
        column->addLayout(thumbnails_);
        hide();

        connect(&document_, &Document::changed, this, &GuessBar::follow);
        connect(&bench, &Workbench::workspaceChanged, this, [this, &bench] {
            inCode_ = bench.workspace() == Workspace::Code;
            follow();
        });
        connect(keep, &QAction::triggered, this, [this] {
            kept_ = true;
            follow();
        });
    }

private:
    void follow() {
        const VolumeFile* file = document_.file(Role::Actual);
        const bool guessed = file && !file->guesses.empty();
        if (guessed && pictured_.lock() != file->bytes)
            showCandidates(*file);
        setVisible(guessed && !kept_ && !inCode_);
        if (!guessed)
            return painter_.cancel();
        text_->setText(verdictOn(*file));
        for (std::size_t i = 0; i < buttons_.size(); ++i)
            buttons_[i]->setChecked(file->guesses[i].layout == file->layout);
    }

    void showCandidates(const VolumeFile& file) {
        pictured_ = file.bytes;
        kept_ = false;
        qDeleteAll(std::exchange(buttons_, {}));
        for (const Candidate& candidate : file.guesses)
            addButton(candidate);
        painter_.start([this, bytes = file.bytes, guesses = file.guesses, ratio = devicePixelRatioF()](
                           Progress& progress, const BackgroundJob::Deliver& deliver) {
            for (std::size_t i = 0; i < guesses.size(); ++i)
                deliver([this, i, image = thumbnailOf({bytes, guesses[i].layout}, ratio, progress)] {
                    buttons_[i]->setIcon(QPixmap::fromImage(image));
                });
        });
    }

    void addButton(const Candidate& candidate) {
        auto* button = new QToolButton;
        QPixmap blank(thumbnailSize);
        blank.fill(Qt::black);
        button->setObjectName(qformat("guess{}", buttons_.size()));
        button->setIcon(blank);
        button->setIconSize(thumbnailSize);
        button->setText(captionOf(candidate));
        button->setToolTip(plainToolTip(
            qt(describe(candidate.layout) + (candidate.tie.empty() ? "" : "\nA tie: " + candidate.tie))));
        button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        button->setCheckable(true);
        button->setMinimumWidth(40);
        connect(button, &QToolButton::clicked, this,
                [this, spec = candidate.layout.spec()] { document_.setLayout(Role::Actual, spec); });
        thumbnails_->insertWidget(static_cast<int>(buttons_.size()), button);
        buttons_.push_back(button);
    }

    Document& document_;
    QLabel* text_ = plainLabel("guessText");
    QHBoxLayout* thumbnails_ = new QHBoxLayout;
    std::vector<QToolButton*> buttons_;
    std::weak_ptr<const HostBytes> pictured_; ///< The bytes that the buttons are for.
    bool kept_ = false, inCode_ = false;
    BackgroundJob painter_;
};

} // namespace

void addGuessBar(Workbench& bench, QAction* keep, QAction* saveHeader) {
    bench.notices().layout()->addWidget(new GuessBar(bench, keep, saveHeader));
}

} // namespace pitchlens
