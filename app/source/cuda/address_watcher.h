#pragma once

#include "app/source/cuda/row_step.h"

namespace pitchlens::source {

struct LaunchSite {
    const Expr& expr;
    const Function& kernel;
    const Operands& arguments;
    const Launch& launch;
    StepIndex step = 0;
    bool sizedByPitch = false; ///< The grid was made to cover the padding too.
};

struct Thread {
    Dim3 block{}, index{};
};

/// Judges each load and store of the sampled threads, and keeps the worst fault of each expression.
class AddressWatcher final : public ThreadWatcher {
public:
    AddressWatcher(Reading& reading, const LaunchSite& site) : reading_(reading), site_(site) {}

    void begin(const Thread& thread);
    void end();
    bool touchedBuffer() const { return touched_; }
    /// Those that the threads so far have touched.
    std::vector<const KnownBuffer*> pitchedBuffers() const { return {pitched_.begin(), pitched_.end()}; }
    /// Adds the findings to the reading. Call it in the scope of the launch.
    void report();

    void accessed(const Place& place, const Expr& expr, bool write) override;
    bool indexed(const Expr& site, const Datum& pointer, const Datum& index) override;
    void compared(const Expr& site, const Datum& a, const Datum& b) override;

private:
    /// From the mildest to the worst.
    enum class Lands { Well, OnHost, Overhangs, InsideElement, InPadding, Misaligned, Outside, Overflowed };

    struct Fault {
        Lands lands = Lands::Well;
        Thread thread;
        Datum address;
        const Type* type = nullptr;
        const Expr* expr = nullptr;
        const KnownBuffer* buffer = nullptr;
        bool write = false;
        const Expr* byteBound = nullptr; ///< A limit in bytes that let the column grow this large.
        std::int64_t sliceStep = 0;      ///< The wrong distance between slices, if that is the cause.
    };

    /// Where one expression went in a volume.
    struct Visits {
        std::set<std::int64_t> offsets;
        Fault furthest;
    };

    // address_watcher.cpp
    Lands judge(const KnownBuffer& buffer, const Datum& address, const Type* type) const;
    void observe(Fault fault);
    void keep(const Fault& fault);
    void findWrongSliceSteps();
    void skip(const Expr& expr, const Datum& address);

    // address_findings.cpp
    Finding describe(const Fault& fault) const;
    std::string where(const Fault& fault) const;
    void explainRows(const Fault& fault, const RowStep& step, Finding& finding) const;
    static void explainSlices(const Fault& fault, Finding& finding);
    void explainOtherwise(const Fault& fault, Finding& finding) const;
    std::string addPitchParameter(const Fault& fault, const RowStep& step,
                                  std::vector<TextEdit>& edits) const;

    Reading& reading_;
    const LaunchSite& site_;
    Thread thread_;
    /// The last comparison of a thread's index with a size in bytes.
    struct {
        const Expr* bound = nullptr;
        std::int64_t index = 0, bytes = 0;
    } lastByteBound_;
    bool touched_ = false, boundedByPitch_ = false;
    /// The present thread's, where the rows are right and the column is past the last.
    std::vector<Fault> pastLastColumn_;
    std::set<const KnownBuffer*> pitched_;
    std::map<std::pair<Span, const KnownBuffer*>, Visits> visits_;
    std::map<std::pair<const Expr*, const KnownBuffer*>, std::optional<RowStep>> rowSteps_;
    /// By the span of the expression to blame, which puts them in the order of the text.
    std::map<Span, std::pair<const Expr*, Fault>> faults_;
};

} // namespace pitchlens::source
