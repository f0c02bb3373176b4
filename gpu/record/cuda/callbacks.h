#pragma once

#include "gpu/record/cuda/cuda_driver.h"
#include "gpu/record/cuda/launches.h"

namespace pitchlens::record {

/// Passes CUPTI's callbacks on to the Recorder.
class Callbacks {
public:
    Callbacks(Settings settings, FindHostBlock findHostBlock)
        : recorder_(std::move(settings), driver_, findHostBlock) {}

    /// Takes note of an API function, and says whether its calls are wanted. Only before the first call.
    bool want(CUpti_CallbackDomain domain, CUpti_CallbackId id, std::string_view name);
    void handle(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);

    void atExit();
    /// The calls that a thread makes between these two are the dump header's, and are left out.
    static void beginDump();
    void endDump(const char* name, const char* path, const void* buffer);

    Recorder& recorder() { return recorder_; }

private:
    struct Function {
        enum Role {
            Ignored,
            Modelled,
            AllocatesFromPool,
            Launches,
            BeginsCapture,
            EndsCapture,
            MayEndContext,
            TellsRange,
            TellsAttribute,
            TellsAttributes
        } role{};
        NamedCall call{};
        LaunchCall launch{};
        bool perThreadStream = false;

        bool isStep() const { return role == Modelled || role == AllocatesFromPool || role == Launches; }
    };

    /// Runs `work` with the recorder's own CUDA calls unrecorded, errno kept, and exceptions stopped.
    void shielded(auto work);
    void enter(const Function& function, const CUpti_CallbackData& data);
    void leave(const Function& function, const CUpti_CallbackData& data);
    /// Takes it off the size that a query has given back.
    void hideGuardZone(const Function& function, const void* parameters);
    void enterStep(const Function& function, const CUpti_CallbackData& data);
    void leaveStep(const Function& function, const CUpti_CallbackData& data);

    CudaDriver driver_;
    Recorder recorder_;
    LaunchReader launches_;
    std::map<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>, Function> functions_;
};

} // namespace pitchlens::record
