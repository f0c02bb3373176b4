#include "tests/gpu/trace/random_buffers.h"

namespace pitchlens::test {

using enum Call;
using F = Field;

void setIfTaken(Step& step, std::initializer_list<std::pair<Field, std::int64_t>> values) {
    for (const auto& [field, value] : values)
        if (findParameter(step.call, field) != nullptr && value != 0)
            step.set(field, value);
}

void RandomBuffers::describeFormat(Step& step, bool spelledOut) const {
    constexpr std::int64_t formats[] = {1, 8, 2, 9, 3, 10, 0, 0, 16, 0, 32, 0};
    const std::int64_t bits = sizeOf(type.scalar).count() * 8;
    setIfTaken(step,
               {{F::ArrayFormat, formats[static_cast<int>(type.scalar)]}, {F::Channels, type.channels}});
    if (spelledOut)
        setIfTaken(step, {{F::BitsX, bits},
                          {F::BitsY, type.channels > 1 ? bits : 0},
                          {F::BitsZ, type.channels > 2 ? bits : 0},
                          {F::BitsW, type.channels > 3 ? bits : 0},
                          {F::FormatKind, isFloat(type.scalar)           ? 2
                                          : isSignedInteger(type.scalar) ? 0
                                                                         : 1}});
    else if (!isDriverCall(step.call))
        step.type = type;
}

Step RandomBuffers::array(const std::string& name, Extent extent, bool spelledOut) {
    const bool flat = extent.depth == 1 && dice_.chance(70);
    const bool layered = !flat && dice_.chance(25);
    Step step{.call = flat && dice_.chance(50) ? dice_.oneOf({CudaMallocArray, CuArrayCreate})
                                               : dice_.oneOf({CudaMalloc3DArray, CuArray3DCreate}),
              .name = name};
    describeFormat(step, spelledOut);
    const bool line = extent.height == 1 && (flat || layered) && dice_.chance(60);
    setIfTaken(step, {{F::Width, extent.width},
                      {F::Height, line ? 0 : extent.height},
                      {F::Depth, flat ? 0 : extent.depth},
                      {F::Flags, (layered ? Layered : ArrayFlag{}) +
                                     (dice_.chance(10) ? SurfaceLoadStore : ArrayFlag{})}});
    return step;
}

Call RandomBuffers::allocatorFor(Memory memory) {
    if (memory == Memory::Device)
        return dice_.chance(2) ? CuMemMap
                               : dice_.oneOf({CudaMalloc, CudaMalloc, CuMemAlloc, CudaMallocPitch,
                                              CudaMalloc3D, CudaMalloc3D, CuMemAllocPitch});
    if (memory == Memory::Pinned)
        return dice_.oneOf({CudaMallocHost, CudaHostAlloc, CuMemAllocHost, CuMemHostAlloc});
    return memory == Memory::Managed ? dice_.oneOf({CudaMallocManaged, CuMemAllocManaged}) : Malloc;
}

End RandomBuffers::allocate(const std::string& name, Memory memory, Extent box, int rank) {
    End end{name, memory, box};
    for (const Axis axis : std::span(allAxes).first(dice_.chance(60) ? rank : 0)) {
        end.pos[axis] = dice_.upTo(6);
        end.extent[axis] += end.pos[axis] + dice_.upTo(3);
    }
    end.pitch = end.extent.width * type.size().count();
    if (memory == Memory::Array) {
        trace.steps.push_back(array(name, end.extent));
        return end;
    }
    Step step{.call = allocatorFor(memory), .name = name};
    step.async = infoOf(step.call).hasAsyncForm && dice_.chance(25);
    const std::int64_t rows = end.extent.height * end.extent.depth, bytes = end.pitch * rows;
    setIfTaken(step, {{F::Size, step.call == CuMemMap ? 2 << 20 : bytes},
                      {F::Width, end.pitch},
                      {F::ElementSize, 4},
                      {F::Height, step.call == CudaMalloc3D ? end.extent.height : rows},
                      {F::Depth, end.extent.depth}});
    if (step.has(F::Width))
        end.pitch = DeviceProfile().pitchFor(Bytes(end.pitch)).count();
    trace.steps.push_back(step);
    if (memory == Memory::Pageable && dice_.chance(15))
        trace.steps.push_back(Step{.call = dice_.oneOf({CudaHostRegister, CuMemHostRegister})}
                                  .set(F::Pointer, Value::pointer(name))
                                  .set(F::Size, dice_.chance(80) ? bytes : bytes / 2 + 1));
    return end;
}

} // namespace pitchlens::test
