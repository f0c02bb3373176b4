#include "widgets/easel.h"

#include "widgets/views/picture.h"

namespace pitchlens {

using namespace std::chrono_literals;

Easel::Easel() {
    rest_.setSingleShot(true);
    rest_.setInterval(120ms);
    patience_.setSingleShot(true);
    patience_.setInterval(300ms);
    connect(&rest_, &QTimer::timeout, this, [this] { begin(picture_.order, Pass::Refining); });
    connect(&patience_, &QTimer::timeout, this, &Easel::changed);
}

void Easel::order(Order next) {
    if (behind()) {
        next_ = std::move(next);
        return;
    }
    begin(next);
    const bool lastWasQuick = picture_.order.view && picture_.milliseconds < 6;
    if (pass_ == Pass::Whole && lastWasQuick)
        collect(8ms);
}

void Easel::forget() {
    job_.cancel();
    rest_.stop();
    pending_ = {};
    next_.reset();
    picture_.order = {};
}

void Easel::begin(const Order& order) {
    const bool costly = order.sight.inspection->backend->id() == "cpu" && order.view->isCostly(order.sight);
    begin(order, costly ? Pass::Coarse : Pass::Whole);
    patience_.start();
}

void Easel::begin(const Order& order, Pass pass) {
    rest_.stop();
    pass_ = pass;
    const auto promise = std::make_shared<std::promise<Picture>>();
    pending_ = promise->get_future();
    const double ratio = pass == Pass::Coarse ? order.ratio * coarseness_ : order.ratio;
    job_.start([=, this](Progress& progress, const BackgroundJob::Deliver& deliver) {
        Picture made{order};
        try {
            made.image =
                drawScene(*order.view, {order.sight, order.size, ratio, pass != Pass::Refining}, progress);
            made.milliseconds = order.sight.inspection->backend->lastDrawTime();
        } catch (const std::exception& error) {
            made.failure = QString::fromUtf8(error.what());
        }
        promise->set_value(std::move(made));
        deliver([this] {
            if (collect(0ms))
                emit changed();
        });
    });
}

bool Easel::collect(std::chrono::milliseconds wait) {
    constexpr double frameBudget = 28; // ms
    if (!pending_.valid() || pending_.wait_for(wait) != std::future_status::ready)
        return false;
    picture_ = pending_.get();
    patience_.stop();
    if (pass_ == Pass::Coarse) {
        coarseness_ =
            clamped(coarseness_ * lesser(std::sqrt(frameBudget / picture_.milliseconds), 1.3), 0.03, 1.0);
        rest_.start();
    }
    if (const auto next = std::exchange(next_, std::nullopt))
        begin(*next);
    return true;
}

} // namespace pitchlens
