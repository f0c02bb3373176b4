#include "tests/gpu/record/fake_cuda.h"

#include <cstring>

namespace pitchlens::test {
namespace {

using namespace record;

constexpr Context context{1};

std::byte* pointerTo(Address address) {
    return reinterpret_cast<std::byte*>(address);
}

RawCall callOf(Call call, std::initializer_list<std::pair<Field, std::int64_t>> arguments) {
    RawCall raw{.step = {.call = call}};
    for (const auto& [field, value] : arguments)
        raw.step.set(field, value);
    return raw;
}

} // namespace

std::optional<ScanTotals> FakeDriver::scan(Context, const ScanJob& job) {
    ++scans;
    ScanTotals totals;
    for (Wide row = 0; row < job.rows + job.guardRows; ++row)
        for (Wide column = 0; column < job.scanBytes; column += 4)
            scanWord(job, row, job.rowOffset(row), column, totals);
    return totals;
}

bool FakeDriver::fill(Context, Rows rows, std::uint32_t word) {
    for (std::int64_t row = 0; row < rows.count; ++row)
        std::fill_n(reinterpret_cast<std::uint32_t*>(rows.start + row * rows.pitch.count()),
                    rows.width.count() / 4, word);
    return true;
}

bool FakeDriver::copy(Context, Rows from, Address to, Bytes toPitch) {
    for (std::int64_t row = 0; row < from.count; ++row)
        std::memcpy(pointerTo(to + row * toPitch.count()), pointerTo(from.start + row * from.pitch.count()),
                    from.width.count());
    return true;
}

bool FakeDriver::read(Context in, Rows from, std::byte* into) {
    return copy(in, from, address(into), from.width);
}

Address FakeDriver::allocate(Context, Bytes size) {
    // With room for the wildest kernel of any test.
    return address(blocks_.emplace_back(size.count() * 4).data());
}

void FakeGrid::write(std::int64_t step, std::int64_t width, std::int64_t count, std::int64_t from) const {
    for (std::int64_t row = 0; row < count; ++row)
        std::memset(base + from + row * step, 0x11, width);
}

FakeCuda::FakeCuda(const Settings& settings, FindHostBlock findHostBlock)
    : recorder(settings, driver, findHostBlock) {}

Adjustment FakeCuda::enter(RawCall call) {
    call.stack = stacks_.stack();
    call.context = context;
    call.stream = stream;
    return recorder.enter(thread_, call);
}

void FakeCuda::leave(bool succeeded, Address made, Bytes pitch) {
    recorder.leave(thread_,
                   {succeeded ? "cudaSuccess" : "cudaErrorInvalidValue", succeeded, context, made, pitch});
}

FakeGrid FakeCuda::malloc3D(std::int64_t rowBytes, std::int64_t height, std::int64_t depth) {
    using enum Field;
    enter(callOf(Call::CudaMalloc3D, {{Width, rowBytes}, {Height, height}, {Depth, depth}}));
    const std::int64_t more =
        enter(callOf(Call::CuMemAllocPitch, {{Width, rowBytes}, {Height, height * depth}})).moreRows;
    const Bytes pitch = roundUp(Bytes(rowBytes), Bytes(512));
    const Address made = driver.allocate(context, pitch * (height * depth + more));
    leave(true, made, pitch);
    leave(true, made, pitch);
    return {pointerTo(made), pitch.count(), rowBytes, height, depth};
}

std::byte* FakeCuda::malloc(std::int64_t size) {
    enter(callOf(Call::CudaMalloc, {{Field::Size, size}}));
    const Address made = driver.allocate(context, Bytes(size));
    leave(true, made);
    return pointerTo(made);
}

void FakeCuda::allocateAs(const Step& call, Address made, Context in) {
    enter({call});
    recorder.leave(thread_, {"cudaSuccess", true, in, made});
}

void FakeCuda::free(const void* pointer) {
    enter(callOf(Call::CudaFree, {{Field::Pointer, number(pointer)}}));
    leave();
}

Bytes FakeCuda::memset(std::byte* to, std::int64_t count) {
    const std::initializer_list<std::pair<Field, std::int64_t>> arguments = {{Field::Dst, number(to)},
                                                                             {Field::Width, count}};
    enter(callOf(Call::CudaMemset, arguments));
    const Bytes shift = enter(callOf(Call::CuMemsetD8, arguments)).destinationShift;
    if (shift == Bytes(0))
        std::memset(to, 0, count);
    leave(shift == Bytes(0));
    leave(shift == Bytes(0));
    return shift;
}

Bytes FakeCuda::download(void* to, std::int64_t toPitch, const std::byte* from, std::int64_t fromPitch,
                         std::int64_t width, std::int64_t height) {
    using enum Field;
    RawCall call = callOf(Call::CudaMemcpy2D, {{Dst, number(to)},
                                               {DstPitch, toPitch},
                                               {Src, number(from)},
                                               {SrcPitch, fromPitch},
                                               {Width, width},
                                               {Height, height}});
    RawCall under = call;
    under.step.call = Call::CuMemcpy2D;
    call.step.set(Kind, static_cast<int>(CopyKind::DeviceToHost));
    enter(call);
    const Bytes shift = enter(under).sourceShift;
    if (shift == Bytes(0))
        driver.copy(context, {address(from), Bytes(fromPitch), Bytes(width), height}, address(to),
                    Bytes(toPitch));
    leave(shift == Bytes(0));
    leave(shift == Bytes(0));
    return shift;
}

void FakeCuda::launch(const char* symbol, const std::vector<std::uint64_t>& arguments,
                      const std::function<void()>& body) {
    RawCall call{.step = {.call = Call::Launch}, .symbol = symbol, .grid = {1, 1, 1}, .block = {1, 1, 1}};
    for (const std::uint64_t& argument : arguments)
        call.parameters.push_back(std::as_bytes(std::span(&argument, 1)));
    enter(call);
    body();
    leave();
}

} // namespace pitchlens::test
