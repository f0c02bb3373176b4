#pragma once

#include "app/formats/inputs.h"
#include "widgets/background_job.h"
#include "widgets/view_state.h"

#include <future>

namespace pitchlens {

enum class Role { Actual, Expected };

struct FileRequest {
    std::filesystem::path path;
    LayoutSpec spec;
};

/// What is open, and the work that takes it to the screen. Each change is drawn from the file at once, and
/// then loaded and measured in the background.
class Document : public QObject {
    Q_OBJECT
public:
    /// Whether the next volume keeps the cursor, the zoom and the colours.
    enum class Keep { Nothing, View };
    /// Makes the inputs, off the UI thread.
    using Source = std::function<Inputs(Progress&)>;

    Document(ViewState& state, BackendChoice backend);

    /// Null when nothing is open.
    const Inputs* inputs() const { return inputs_ ? &*inputs_ : nullptr; }
    const VolumeFile* file(Role role) const;
    const Tolerance& tolerance() const { return tolerance_; }
    std::int64_t frame() const { return frame_; }
    BackendChoice backendChoice() const { return backend_; }
    /// Why the expected volume is not being compared, if it is not.
    const QString& whyNotCompared() const { return whyNotCompared_; }

    /// If it fails, what was open stays open. `adjust` changes the first look.
    void show(Source source, Keep keep = Keep::Nothing, std::function<void(Look&)> adjust = {});
    void open(const FileRequest& actual, const std::optional<FileRequest>& expected = {});
    void compareWith(const FileRequest& expected);
    void stopComparing();
    /// Reads the files again, with the layouts that they have now.
    void reload();
    void close();

    /// Throws an Error if the layout is impossible. An expected raw file follows a change of the actual one's
    /// dimensions or channels.
    void setLayout(Role role, const LayoutSpec& spec);
    void setFrame(std::int64_t frame);
    void setTolerance(const Tolerance& tolerance);
    void setBackend(BackendChoice backend);

    /// Null when there is no work under way.
    const Progress* progress() const { return opener_.busy() ? opener_.progress() : loader_.progress(); }
    /// Stops the work. What is on the screen stays, drawn from the file.
    void cancel();
    /// Does the work for what is open again, as after a cancel.
    void refresh();

signals:
    /// The inputs, their layouts, the frame or the tolerance changed, and the ViewState shows that.
    void changed();
    /// Other inputs were opened, as against the same ones changed. It follows changed().
    void opened();
    /// The inspection is complete: loaded, measured and summarised.
    void measured();
    void failed(const QString& message);
    void busyChanged();

private:
    struct Glance;
    void adopt(const Glance& glance, Keep keep, const std::function<void(Look&)>& adjust);
    void load(const Specimen& specimen, bool refit);
    void replace(std::optional<Inputs> inputs, SharedInspection inspection, Spacing spacing,
                 const Look& look);

    ViewState& state_;
    BackendChoice backend_;
    std::optional<Inputs> inputs_;
    Tolerance tolerance_;
    std::int64_t frame_ = 0;
    QString whyNotCompared_;
    /// Asks again for the open or the reload that is under way, which a lesser change must not cancel.
    std::function<void()> askAgain_;
    bool openingOther_ = false;
    std::shared_future<void> released_; ///< Ready once all that was replaced has been freed.
    BackgroundJob opener_, loader_;
};

} // namespace pitchlens
