#pragma once

#include "widgets/background_job.h"
#include "widgets/views/view.h"

#include <QImage>
#include <QTimer>

#include <future>

namespace pitchlens {

/// Draws one pane's scenes off the UI thread, since a scene may read a whole slice from a slow disk. A
/// picture that is under way is finished, and then the newest order is drawn, so a drag never starves the
/// pane.
class Easel : public QObject {
    Q_OBJECT
public:
    struct Order {
        const View* view = nullptr;
        Sight sight;
        QSizeF size;
        double ratio = 1;

        Stage stage() const { return {sight, size, ratio, true}; }
    };

    struct Picture {
        Order order;
        QImage image;
        QString failure; ///< Why there is no image.
        double milliseconds = 0;
    };

    Easel();

    /// While pictures are quick it waits a few milliseconds, which spares the pane a second painting.
    void order(Order next);
    /// Lets go of all volumes. The last image stays until there is another.
    void forget();

    const Picture& picture() const { return picture_; }
    /// Whether the picture is of an earlier order.
    bool behind() const { return pending_.valid() && pass_ != Pass::Refining; }
    /// Whether it has been behind for long enough to mislead.
    bool late() const { return behind() && !patience_.isActive(); }
    /// Whether a newer or a finer picture is still to come.
    bool busy() const { return pending_.valid() || rest_.isActive(); }

signals:
    void changed();

private:
    /// A view that is too costly for the CPU is drawn coarse, and refined once the orders rest.
    enum class Pass { Whole, Coarse, Refining };

    void begin(const Order& order);
    void begin(const Order& order, Pass pass);
    bool collect(std::chrono::milliseconds wait);

    Picture picture_;
    std::future<Picture> pending_;
    Pass pass_ = Pass::Whole;
    std::optional<Order> next_;
    double coarseness_ = 0.25; ///< The share of full resolution at which a costly view keeps up.
    QTimer rest_, patience_;
    BackgroundJob job_;
};

} // namespace pitchlens
