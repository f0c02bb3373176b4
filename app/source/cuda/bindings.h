#pragma once

#include "app/source/cuda/kernel_sampler.h"

namespace pitchlens::source {

/// Turns the CUDA calls that the evaluator meets into the steps of a trace. Each is taken to succeed.
class Bindings final : public Platform {
public:
    explicit Bindings(Reading& reading)
        : reading_(reading), evaluator_(reading.evaluator), sampler_(reading) {}

    std::optional<std::int64_t> constant(std::string_view name) override { return enumeratorNamed(name); }
    std::optional<Datum> call(const Expr& call, const Operands& arguments) override;
    void launch(const Expr& launch) override;

private:
    // bindings.cpp
    void record(NamedCall named, const Expr& call, const Operands& arguments);
    void allowForPinning(Action action, StepSource& source);
    void applyEffects(Call call, const StepSource& source);
    Datum channelFormat(const Expr& call);
    void callOther(std::string_view name, const Expr& call, const Operands& arguments);
    Value toValue(const Datum& datum, Holds holds);
    std::shared_ptr<const Origin> originOf(const Datum& datum);
    void noteSpellings(const StepSource& source);

    // bindings_memory.cpp
    void allocate(Step step, StepSource source, const Operands& arguments);
    void shapePitched(const Step& step, const StepSource& source, const Operands& arguments,
                      const Datum& pointer);
    const KnownBuffer* hostBuffer(BlockId id);
    KnownBuffer& addBuffer(Block& block, const std::string& name);
    void assumeHostMemory(Step& step, const StepSource& source);

    // bindings_gaps.cpp
    void checkUnset(Call call, StepSource& source);
    void checkAddressOfPointer(StepSource& source);
    void checkSizeOfPointer(const StepSource& source);
    bool checkOverflow(const Datum& size);
    void explainUnknowns(const Step& step, const StepSource& source);

    Reading& reading_;
    Evaluator& evaluator_;
    KernelSampler sampler_;
    std::unordered_map<std::string, int> namesakes_;
    std::unordered_map<const Expr*, BlockId> assumed_;
    std::map<std::tuple<const Expr*, std::int64_t, BlockId>, std::shared_ptr<const Origin>> origins_;
    /// Made for the step in hand, whose index is not known until its host buffers have been added.
    std::vector<Finding> pending_;
};

} // namespace pitchlens::source
