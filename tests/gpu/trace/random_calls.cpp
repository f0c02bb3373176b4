#include "tests/gpu/trace/random_calls.h"

#include "tests/gpu/trace/random_buffers.h"
#include "tests/gpu/trace/random_mistakes.h"

namespace pitchlens::test {
namespace {

using enum Call;
using F = Field;
using S = ScalarType;

class Generator {
public:
    explicit Generator(std::uint64_t seed) : dice_(seed) {}

    Trace make() {
        buffers_.type = dice_.oneOf<ElementType>({{S::U8},
                                                  {S::I8, 2},
                                                  {S::U8, 4},
                                                  {S::I16},
                                                  {S::U16, 4},
                                                  {S::F16},
                                                  {S::I32},
                                                  {S::F32},
                                                  {S::F32, 2},
                                                  {S::F32, 4}});
        const std::int64_t sort = dice_.upTo(99);
        Step step = sort < 68   ? copy()
                    : sort < 80 ? set()
                    : sort < 90 ? texture()
                    : sort < 97 ? allocation()
                                : release();
        step.async = infoOf(step.call).hasAsyncForm && dice_.chance(25);
        for (int changes = dice_.oneOf({0, 1, 1, 1, 2}); changes > 0; --changes)
            makeMistake(step, size(), dice_);
        buffers_.trace.steps.push_back(step);
        return buffers_.trace;
    }

private:
    std::int64_t size() const { return buffers_.type.size().count(); }

    Extent box(int rank) {
        Extent extent{dice_.chance(30) ? dice_.oneOf({8, 32, 64, 128}) : 1 + dice_.upTo(90), 1, 1};
        if (rank > 1 && dice_.chance(80))
            extent.height += dice_.upTo(12);
        if (rank > 2 && dice_.chance(70))
            extent.depth += dice_.upTo(5);
        return extent;
    }

    static int rankOf(Call call) {
        return findParameter(call, F::Depth) != nullptr    ? 3
               : findParameter(call, F::Height) != nullptr ? 2
                                                           : 1;
    }

    /// `unit` is what x counts, and the fields from `first` on are in the order of Field.
    void describeEnd(Step& step, Field first, const End& end, std::int64_t unit) {
        const auto field = [&](Field source) {
            return static_cast<Field>(int(first) + int(source) - int(F::Src));
        };
        const auto takes = [&](Field source) { return findParameter(step.call, field(source)) != nullptr; };
        const bool onHost = end.memory <= Memory::Pinned, isArray = end.memory == Memory::Array;
        const bool unified = !isArray && takes(F::SrcMemoryType) && dice_.chance(20);
        const bool byPosition = takes(F::SrcX) && (isArray || dice_.chance(75));
        const std::int64_t offset =
            (end.pos.z * end.extent.height + end.pos.y) * end.pitch + end.pos.x * size();
        step.set(field(isArray                                   ? F::SrcArray
                       : onHost && !unified && takes(F::SrcHost) ? F::SrcHost
                                                                 : F::Src),
                 Value::pointer(end.name, Bytes(byPosition ? 0 : offset)));
        setIfTaken(step, {{field(F::SrcMemoryType), unified ? 4 : isArray ? 3 : onHost ? 1 : 2}});
        if (byPosition)
            setIfTaken(step, {{field(F::SrcX), end.pos.x * size() / unit},
                              {field(F::SrcY), end.pos.y},
                              {field(F::SrcZ), end.pos.z}});
        if (!isArray)
            setIfTaken(step, {{field(F::SrcPitch), end.pitch},
                              {field(F::SrcXSize), end.extent.width},
                              {field(F::SrcYSize), end.extent.height}});
    }

    Memory memoryFor(Call call, Field pointer, Field hostPointer, Field array) {
        const auto takes = [&](Field field) { return findParameter(call, field) != nullptr; };
        if (takes(array) && (!takes(pointer) || dice_.chance(30)))
            return Memory::Array;
        if (!isDriverCall(call) || call == CuMemcpy || takes(array))
            return buffers_.anyMemory();
        return takes(hostPointer) == dice_.chance(90) ? buffers_.hostMemory() : buffers_.deviceMemory();
    }

    Step copy() {
        Step step{.call = dice_.oneOf({CudaMemcpy,
                                       CudaMemcpy,
                                       CudaMemcpy2D,
                                       CudaMemcpy2D,
                                       CudaMemcpy2D,
                                       CudaMemcpy2DToArray,
                                       CudaMemcpy2DToArray,
                                       CudaMemcpy2DFromArray,
                                       CudaMemcpy2DFromArray,
                                       CudaMemcpy2DArrayToArray,
                                       CudaMemcpy3D,
                                       CudaMemcpy3D,
                                       CudaMemcpy3D,
                                       CudaMemcpy3D,
                                       CudaMemcpy3D,
                                       CuMemcpy2D,
                                       CuMemcpy2D,
                                       CuMemcpy2DUnaligned,
                                       CuMemcpy3D,
                                       CuMemcpy3D,
                                       CuMemcpy3D,
                                       dice_.oneOf({CuMemcpy, CuMemcpyHtoD, CuMemcpyDtoH, CuMemcpyDtoD})})};
        const int rank = rankOf(step.call);
        const Extent extent = box(rank);
        const End from = buffers_.allocate("src", memoryFor(step.call, F::Src, F::SrcHost, F::SrcArray),
                                           extent, dice_.chance(5) ? 3 : rank);
        const ElementType usual = buffers_.type;
        if (dice_.chance(4))
            buffers_.type = dice_.oneOf<ElementType>({{S::U8}, {S::F32}, {S::U16, 2}, {S::F32, 2}});
        const End to = buffers_.allocate("dst", memoryFor(step.call, F::Dst, F::DstHost, F::DstArray), extent,
                                         dice_.chance(5) ? 3 : rank);
        buffers_.type = usual;
        const bool inElements =
            step.call == CudaMemcpy3D && (from.memory == Memory::Array || to.memory == Memory::Array);
        describeEnd(step, F::Src, from, inElements ? size() : 1);
        describeEnd(step, F::Dst, to, inElements ? size() : 1);
        const int kind = (from.memory > Memory::Pinned ? 2 : 0) + (to.memory > Memory::Pinned ? 1 : 0);
        setIfTaken(step, {{F::Width, extent.width * (inElements ? 1 : size())},
                          {F::Height, extent.height},
                          {F::Depth, extent.depth},
                          {F::Kind, dice_.chance(25) ? 4 : kind}});
        return step;
    }

    Step set() {
        Step step{.call = dice_.oneOf({CudaMemset, CudaMemset2D, CudaMemset2D, CudaMemset3D, CudaMemset3D,
                                       CudaMemset3D, CudaMemset3D,
                                       dice_.oneOf({CuMemsetD8, CuMemsetD16, CuMemsetD32}), CuMemsetD2D8,
                                       CuMemsetD2D16, CuMemsetD2D32})};
        const int word = step.call == CuMemsetD16 || step.call == CuMemsetD2D16   ? 2
                         : step.call == CuMemsetD32 || step.call == CuMemsetD2D32 ? 4
                                                                                  : 1;
        const Extent extent = box(rankOf(step.call));
        describeEnd(step, F::Dst,
                    buffers_.allocate("dst",
                                      dice_.chance(80) ? buffers_.deviceMemory() : buffers_.hostMemory(),
                                      extent, rankOf(step.call)),
                    1);
        setIfTaken(step, {{F::Width, extent.width * size() / word},
                          {F::Height, extent.height},
                          {F::Depth, extent.depth},
                          {F::Value, dice_.upTo(1 << 30)}});
        return step;
    }

    Step texture() {
        Step step{.call = CudaCreateTextureObject};
        const auto resource = dice_.oneOf(
            {ResourceType::Array, ResourceType::Linear, ResourceType::Pitch2D, ResourceType::Pitch2D});
        const bool onArray = resource == ResourceType::Array;
        const End end = buffers_.allocate("src",
                                          onArray            ? Memory::Array
                                          : dice_.chance(88) ? buffers_.deviceMemory()
                                                             : buffers_.hostMemory(),
                                          box(onArray ? 3 : 2), 0);
        step.set(onArray ? F::SrcArray : F::Src, Value::pointer(end.name))
            .set(F::ResourceType, static_cast<int>(resource));
        if (!onArray)
            buffers_.describeFormat(step, dice_.chance(40));
        if (resource == ResourceType::Linear)
            step.set(F::Size, end.pitch * end.extent.height);
        if (resource == ResourceType::Pitch2D)
            step.set(F::Width, end.extent.width)
                .set(F::Height, end.extent.height)
                .set(F::SrcPitch, end.pitch);
        setIfTaken(step, {{F::AddressX, dice_.upTo(3)},
                          {F::AddressY, dice_.upTo(3)},
                          {F::AddressZ, dice_.upTo(3)},
                          {F::Filter, dice_.chance(25)},
                          {F::ReadMode, dice_.chance(20)},
                          {F::Normalized, dice_.upTo(1)}});
        return step;
    }

    Step allocation() {
        Extent extent = box(3);
        if (dice_.chance(25)) {
            buffers_.allocate("dst", buffers_.anyMemory(), extent, 3);
            Step step = buffers_.trace.steps.back();
            buffers_.trace.steps.pop_back();
            return step;
        }
        if (dice_.chance(15))
            buffers_.type = dice_.oneOf<ElementType>(
                {{S::U8, 3}, {S::F32, 3}, {S::F64}, {S::I64, 2}, {S::F16, 4}, {S::U32, 2}});
        if (dice_.chance(60))
            extent[dice_.oneOf({Axis::X, Axis::Y, Axis::Z})] =
                dice_.oneOf({2048, 8192, 16384, 32768, 65536, 131072}) + dice_.upTo(1);
        return buffers_.array("dst", extent, dice_.chance(50));
    }

    Step release() {
        const bool isArray = dice_.chance(15);
        buffers_.allocate("src", isArray ? Memory::Array : buffers_.anyMemory(), box(2), 2);
        Step step{.call = isArray ? dice_.oneOf({CudaFreeArray, CuArrayDestroy})
                                  : dice_.oneOf({CudaFree, CudaFree, CuMemFree, CudaFreeHost, CuMemFreeHost,
                                                 CudaHostRegister, CudaHostUnregister})};
        setIfTaken(step, {{F::Size, 1 + dice_.upTo(8)}});
        return step.set(F::Pointer, Value::pointer("src"));
    }

    Dice dice_;
    RandomBuffers buffers_{dice_};
};

/// What the driver does with a pointer that has left its buffer depends on what happens to lie there.
bool pointsOutside(const Trace& trace) {
    for (const Argument& argument : trace.steps.back().arguments) {
        for (const Step& step : trace.steps) {
            const std::int64_t rows =
                step[F::Height].number * std::max<std::int64_t>(step[F::Depth].number, 1);
            const std::int64_t size =
                step[F::Size].number + DeviceProfile().pitchFor(Bytes(step[F::Width].number)).count() * rows;
            if (!step.name.empty() && step.name == argument.value.buffer &&
                argument.value.number >= std::max<std::int64_t>(size, 1))
                return true;
        }
    }
    return false;
}

} // namespace

Trace randomCase(std::uint64_t seed) {
    Trace trace = Generator(seed).make();
    return pointsOutside(trace) ? randomCase(seed * 6364136223846793005U + 1) : trace;
}

} // namespace pitchlens::test
