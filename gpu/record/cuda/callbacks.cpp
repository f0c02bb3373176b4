#include "gpu/record/cuda/callbacks.h"

#include "gpu/record/cuda/arguments.h"
#include "gpu/record/cuda/status_names.h"
#include "gpu/record/stack_cache.h"

#include <cupti.h>

namespace pitchlens::record {
namespace {

thread_local bool unrecorded = false;
thread_local AdjustedCopy adjustedCopy;
thread_local StackCache stacks;

/// Never destroyed, since a program's static destructors make CUDA calls after its thread-local ones have
/// run.
ThreadState& thisThread() {
    thread_local auto* const state = new ThreadState;
    return *state;
}

Context contextOf(CUcontext context) {
    return static_cast<Context>(reinterpret_cast<std::uintptr_t>(context));
}

/// The runtime's and the driver's are both ints, with 0 for success.
int statusOf(const CUpti_CallbackData& data) {
    return *static_cast<const int*>(data.functionReturnValue);
}

} // namespace

bool Callbacks::want(CUpti_CallbackDomain domain, CUpti_CallbackId id, std::string_view name) {
    static const std::map<std::string_view, Function> special = {
        {"cuMemAllocFromPoolAsync", {Function::AllocatesFromPool, {Call::CuMemAlloc}}},
        {"cuLaunchKernel", {Function::Launches, {Call::Launch}, LaunchCall::Plain}},
        {"cuLaunchCooperativeKernel", {Function::Launches, {Call::Launch}, LaunchCall::Cooperative}},
        {"cuLaunchKernelEx", {Function::Launches, {Call::Launch}, LaunchCall::Extended}},
        {"cuGraphLaunch", {Function::Launches, {Call::Launch}, LaunchCall::Graph}},
        {"cuStreamBeginCapture", {Function::BeginsCapture}},
        {"cuStreamBeginCaptureToGraph", {Function::BeginsCapture}},
        {"cuStreamEndCapture", {Function::EndsCapture}},
        {"cuCtxDestroy", {Function::MayEndContext}},
        {"cuDevicePrimaryCtxReset", {Function::MayEndContext}},
        {"cuDevicePrimaryCtxRelease", {Function::MayEndContext}},
        {"cudaDeviceReset", {Function::MayEndContext}},
        {"cuMemGetAddressRange", {Function::TellsRange}},
        {"cuPointerGetAttribute", {Function::TellsAttribute}},
        {"cuPointerGetAttributes", {Function::TellsAttributes}}};
    Function function;
    if (const auto found = special.find(name.substr(0, name.find('_'))); found != special.end())
        function = found->second;
    else if (const auto call = callNamed(name); call && call->call != Call::Launch)
        function = {Function::Modelled, *call};
    function.perThreadStream = name.find("_pt") != std::string_view::npos;
    if (function.role != Function::Ignored)
        functions_[{domain, id}] = function;
    return function.role != Function::Ignored;
}

void Callbacks::shielded(auto work) {
    if (std::exchange(unrecorded, true))
        return;
    const int programsErrno = errno;
    try {
        work();
    } catch (const std::exception& error) {
        recorder_.stop(std::string("the recording stopped early: ") + error.what());
    }
    errno = programsErrno;
    unrecorded = false;
}

void Callbacks::handle(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
    shielded([&] {
        if (domain != CUPTI_CB_DOMAIN_RESOURCE) {
            const auto& call = *static_cast<const CUpti_CallbackData*>(data);
            const Function& function = functions_.at({domain, id});
            call.callbackSite == CUPTI_API_ENTER ? enter(function, call) : leave(function, call);
        } else if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
            recorder_.contextEnds(contextOf(static_cast<const CUpti_ResourceData*>(data)->context));
        } else {
            launches_.forgetKernels();
        }
    });
}

void Callbacks::enter(const Function& function, const CUpti_CallbackData& data) {
    if (function.isStep()) {
        enterStep(function, data);
    } else if (function.role == Function::BeginsCapture) {
        recorder_.beginCapture();
    } else if (function.role == Function::MayEndContext) {
        recorder_.lookAtEverything(stacks.stack());
    }
}

void Callbacks::leave(const Function& function, const CUpti_CallbackData& data) {
    const int status = statusOf(data);
    if (function.isStep()) {
        leaveStep(function, data);
    } else if (function.role == Function::BeginsCapture && status != 0) {
        recorder_.endCapture();
    } else if (function.role == Function::EndsCapture) {
        if (status == 0 || status == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
            status == CUDA_ERROR_STREAM_CAPTURE_UNJOINED)
            recorder_.endCapture();
    } else if (status == 0) {
        hideGuardZone(function, data.functionParams);
    }
}

void Callbacks::hideGuardZone(const Function& function, const void* parameters) {
    const auto shorten = [&](void* size, CUdeviceptr pointer) {
        if (size != nullptr)
            *static_cast<std::size_t*>(size) -= recorder_.guardBytesOf(pointer).count();
    };
    if (function.role == Function::TellsRange) {
        const auto& asked = *static_cast<const cuMemGetAddressRange_v2_params*>(parameters);
        shorten(asked.psize, asked.dptr);
    } else if (function.role == Function::TellsAttribute) {
        const auto& asked = *static_cast<const cuPointerGetAttribute_params*>(parameters);
        if (asked.attribute == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
            shorten(asked.data, asked.ptr);
    } else if (function.role == Function::TellsAttributes) {
        const auto& asked = *static_cast<const cuPointerGetAttributes_params*>(parameters);
        for (unsigned i = 0; i < asked.numAttributes; ++i)
            if (asked.attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
                shorten(asked.data[i], asked.ptr);
    }
}

void Callbacks::enterStep(const Function& function, const CUpti_CallbackData& data) {
    std::optional<RawCall> call = function.role == Function::Launches
                                      ? launches_.read(function.launch, data)
                                      : readCall(function.call, data.functionParams);
    *data.correlationData = call ? 1 : 0;
    if (!call)
        return;
    if (function.role == Function::AllocatesFromPool) {
        // Its stream is not where that of cuMemAllocAsync is.
        call->step.async = true;
        call->stream =
            streamOf(static_cast<const cuMemAllocFromPoolAsync_params*>(data.functionParams)->hStream);
    }
    ThreadState& thread = thisThread();
    if (thread.call.depth == 0)
        call->stack = stacks.stack();
    call->context = contextOf(data.context);
    if (function.perThreadStream && call->stream == Stream{})
        call->stream = streamOf(CU_STREAM_PER_THREAD);
    const Adjustment adjustment = recorder_.enter(thread, *call);
    if (isDriverCall(function.call.call))
        adjust(function.call.call, const_cast<void*>(data.functionParams), adjustment, adjustedCopy);
}

void Callbacks::leaveStep(const Function& function, const CUpti_CallbackData& data) {
    if (*data.correlationData == 0)
        return;
    const Call call = function.call.call;
    const int status = statusOf(data);
    CallResult result{isDriverCall(call) ? driverStatusName(status) : runtimeStatusName(status), status == 0,
                      contextOf(data.context)};
    if (result.succeeded)
        readOutputs(call, data.functionParams, result);
    recorder_.leave(thisThread(), result);
}

void Callbacks::atExit() {
    // A signal handler may exit in the middle of a call, with the driver's locks held.
    if (thisThread().call.depth == 0)
        shielded([&] { recorder_.lookAtEverything({}); });
}

void Callbacks::beginDump() {
    unrecorded = true;
}

void Callbacks::endDump(const char* name, const char* path, const void* buffer) {
    unrecorded = false;
    shielded([&] {
        if (path != nullptr)
            recorder_.dumped(thisThread(), name, path, reinterpret_cast<Address>(buffer), stacks.stack());
    });
}

} // namespace pitchlens::record
