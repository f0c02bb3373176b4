#pragma once

#include "gpu/record/recorder.h"
#include "gpu/record/stack_cache.h"

#include <functional>

namespace pitchlens::test {

/// A driver whose device memory is host memory.
class FakeDriver final : public record::Driver {
public:
    using Address = record::Address;
    using Context = record::Context;
    using Rows = record::Rows;

    std::optional<DeviceProfile> profile(Context) override { return DeviceProfile{"Fake"}; }
    Bytes freeMemory(Context) override { return free; }
    bool isCapturing(record::Stream) override { return true; }
    bool isHostMemory(Address) override { return true; }
    void mark(Context) override { ++waits; }
    record::Waited waitForMark(Context context, std::chrono::milliseconds) override {
        return context == busy ? record::Waited{record::Waited::Busy} : state;
    }
    bool prepare(Context) override { return true; }
    std::optional<record::ScanTotals> scan(Context, const record::ScanJob& job) override;
    bool fill(Context, Rows rows, std::uint32_t word) override;
    bool copy(Context, Rows from, Address to, Bytes toPitch) override;
    bool read(Context context, Rows from, std::byte* into) override;
    bool readArray(Context, Rows, std::int64_t, std::int64_t, std::byte*) override { return false; }
    Address allocate(Context, Bytes size) override;
    void release(Context, Address) override {}
    void forget(Context) override {}

    Bytes free{std::int64_t{1} << 36};
    record::Waited state;
    std::optional<Context> busy; ///< Whatever `state` says.
    int waits = 0, scans = 0;

private:
    std::vector<std::vector<std::byte>> blocks_;
};

struct FakeGrid {
    std::byte* base;
    std::int64_t pitch, rowBytes, height, depth;

    std::int64_t rows() const { return height * depth; }
    /// Sets `count` rows of `width` bytes, `step` apart, to bytes that are no canary's.
    void write(std::int64_t step, std::int64_t width, std::int64_t count, std::int64_t from = 0) const;
};

/// Makes calls as the CUDA runtime would, with the driver's calls under them, from its caller's own stack.
class FakeCuda {
public:
    explicit FakeCuda(const record::Settings& settings, record::FindHostBlock findHostBlock);

    FakeGrid malloc3D(std::int64_t rowBytes, std::int64_t height, std::int64_t depth);
    std::byte* malloc(std::int64_t size);
    /// Any allocating call, which gives `made`.
    void allocateAs(const Step& call, record::Address made, record::Context in = record::Context{1});
    void free(const void* pointer);
    /// These return how far the recorder moved the device pointer, and do nothing if it did.
    Bytes memset(std::byte* to, std::int64_t count);
    Bytes download(void* to, std::int64_t toPitch, const std::byte* from, std::int64_t fromPitch,
                   std::int64_t width, std::int64_t height);
    /// Each argument is a pointer or a number.
    void launch(const char* symbol, const std::vector<std::uint64_t>& arguments,
                const std::function<void()>& body);
    void exit() { recorder.lookAtEverything({}); }

    FakeDriver driver;
    record::Recorder recorder;
    record::Stream stream{};

private:
    record::Adjustment enter(record::RawCall call);
    void leave(bool succeeded = true, record::Address made = 0, Bytes pitch = {});

    record::ThreadState thread_;
    record::StackCache stacks_;
};

inline std::int64_t number(const void* pointer) {
    return reinterpret_cast<std::int64_t>(pointer);
}

inline std::uint64_t address(const void* pointer) {
    return reinterpret_cast<std::uint64_t>(pointer);
}

} // namespace pitchlens::test
