#pragma once

#include "app/window/document.h"
#include "gpu/explain/explain.h"

namespace pitchlens {

class Workbench;

/// Explains each comparison that the document measures, and applies and undoes the reading that it finds.
class Findings : public QObject {
    Q_OBJECT
public:
    struct Result {
        Specimen specimen;
        explaining::Explanation explanation;

        /// Whether the fault put voxels at other addresses.
        bool moved() const;
    };

    /// The window's one instance.
    static Findings& of(Workbench& bench);

    /// Null while there is nothing to explain, or the search is under way. It outlasts Apply.
    const Result* result() const { return result_ ? &*result_ : nullptr; }
    /// The fault, if it moved any data and the views show the bytes as they lie.
    const explaining::Fault* movingFault() const;
    /// The causes in a few sentences, or how far the search has come. Empty unless they are about what is
    /// shown.
    QString summary() const;
    bool busy() const { return job_.busy(); }

    bool canApply() const;
    bool applied() const { return applied_.has_value(); }
    void apply();
    void undo();

signals:
    void changed();

private:
    struct Applied {
        Inputs before;
        std::int64_t frame = 0;
        SharedBytes reread;
    };

    explicit Findings(Workbench& bench);
    void follow();
    void search();
    void catchUp(std::int64_t frame);

    Document& document_;
    ViewState& state_;
    std::optional<Result> result_;
    std::optional<Applied> applied_;
    BackgroundJob job_;
};

/// With a capital and a full stop.
QString sentence(const std::string& text);

/// For the inspector: where the expected value of the voxel under the cursor really is. It also keeps the
/// memory view's arrow pointing there.
QWidget* whereaboutsLabel(Workbench& bench);

} // namespace pitchlens
