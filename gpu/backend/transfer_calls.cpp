#include "gpu/backend/transfer_calls.h"

#include "gpu/backend/address_modes.h"
#include "gpu/kernels/array_format.h"
#include "gpu/kernels/subject.h"
#include "gpu/layout/text.h"

#include <algorithm>

namespace pitchlens::calls {
namespace {

template <class Value>
Parameter parameter(std::string name, const Value& value, std::string unit = "") {
    return {std::move(name), fmt::format("{}", value), std::move(unit)};
}

void append(std::vector<Parameter>& to, const std::vector<Parameter>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

std::vector<Parameter> extentOf(Extent extent, const char* widthUnit) {
    return {parameter("extent.width", extent.width, widthUnit),
            parameter("extent.height", extent.height, "rows"),
            parameter("extent.depth", extent.depth, "slices")};
}

std::vector<Parameter> pointer(std::string_view end, const std::string& at, Bytes pitch, Bytes row,
                               std::int64_t rows) {
    return {parameter(fmt::format("{}Ptr.ptr", end), at),
            parameter(fmt::format("{}Ptr.pitch", end), pitch, "bytes"),
            parameter(fmt::format("{}Ptr.xsize", end), row, "not used by the copy"),
            parameter(fmt::format("{}Ptr.ysize", end), rows, "rows from one slice to the next")};
}

std::vector<Parameter> position(std::string_view end, const char* xUnit, const std::string& x = "0",
                                const std::string& y = "0", const std::string& z = "0") {
    return {parameter(fmt::format("{}Pos.x", end), x, xUnit),
            parameter(fmt::format("{}Pos.y", end), y, "rows"),
            parameter(fmt::format("{}Pos.z", end), z, "slices")};
}

/// The loop variable where a series moves along an axis, and else its one position.
std::string along(const BoxSeries& series, Axis axis) {
    return series.repeats[axis] > 1 ? std::string(1, "xyz"[static_cast<int>(axis)])
                                    : std::to_string(series.first.pos[axis]);
}

/// Writes the code of a 3D copy from its parameters, inside the loops that a series needs.
Transfer copy3D(std::string purpose, std::vector<Parameter> parameters, const BoxSeries& series = {},
                const std::string& before = "") {
    // Another GPU may choose another pitch, so the code names it where the list gives its value.
    const auto onDevice = std::ranges::find(parameters, "device.ptr", &Parameter::value);
    const std::string devicePitch = onDevice == parameters.end() ? "" : std::next(onDevice)->name;
    std::string code;
    for (const Axis axis : {Axis::Z, Axis::Y, Axis::X})
        if (const std::int64_t step = series.first.extent[axis]; series.repeats[axis] > 1)
            code += fmt::format("for (size_t {0} = {1}; {0} < {2}; {0} += {3})\n", along(series, axis),
                                series.first.pos[axis], series.first.pos[axis] + step * series.repeats[axis],
                                step);
    code += "{\n" + before + "    cudaMemcpy3DParms p = {};\n";
    for (const auto& [name, value, unit] : parameters)
        code += fmt::format("    p.{} = {};{}{}\n", name, name == devicePitch ? "device.pitch" : value,
                            unit.empty() ? "" : " // ", unit);
    code += "    CHECK(cudaMemcpy3DAsync(&p, stream));\n}\n";
    return {"cudaMemcpy3DAsync", std::move(purpose), std::move(parameters), series.count(), {},
            std::move(code)};
}

} // namespace

Bytes canaryStart(const Layout& file) {
    const Bytes partLine = file.slicePitch() % file.pitch();
    return partLine > Bytes(0) ? partLine : file.pitch();
}

Transfer allocatePitched(const Layout& file, const Layout& device) {
    const Extent extent{file.pitch().count(), file.rowsPerSlice(), file.extent().depth};
    Transfer call{"cudaMalloc3D", "Allocate pitched memory", extentOf(extent, "bytes")};
    call.parameters.push_back(parameter("pitch (returned)", device.pitch(), "bytes"));
    call.code = fmt::format("CHECK(cudaMalloc3D(&device, make_cudaExtent({} /* bytes */, {}, {})));\n",
                            extent.width, extent.height, extent.depth);
    return call;
}

Transfer fillCanary(const Layout& file, const Layout& device) {
    const Bytes start = canaryStart(file);
    const std::int64_t lines = file.rowsPerSlice() * file.extent().depth;
    const std::string at = fmt::format("(char*)device.ptr + {}", start),
                      value = fmt::format("{:#X}", canaryByte);
    return {"cudaMemset2DAsync",
            "Fill the padding that CUDA added with a canary",
            {parameter("devPtr", at), parameter("pitch", device.pitch(), "bytes"), parameter("value", value),
             parameter("width", device.pitch() - start, "bytes"), parameter("height", lines, "rows")},
            1,
            {},
            fmt::format("CHECK(cudaMemset2DAsync({}, device.pitch, {}, device.pitch - {}, {}, stream));\n",
                        at, value, start, lines)};
}

Transfer upload(const Layout& file, const Layout& device, const BoxSeries& slabs) {
    const Extent size = slabs.first.extent;
    const std::string x = along(slabs, Axis::X), y = along(slabs, Axis::Y), z = along(slabs, Axis::Z);
    std::string source = "host";
    for (const auto& [index, stride] : {std::pair{z, file.slicePitch()}, {y, file.pitch()}, {x, Bytes(1)}})
        if (index != "0")
            source += fmt::format(" + {} * {}ull", index, stride);
    if (file.offset() > Bytes(0))
        source += fmt::format(" + {}", file.offset());

    auto parameters = pointer("src", source, Bytes(size.width), Bytes(size.width), size.height);
    append(parameters, position("src", "bytes"));
    auto target = pointer("dst", "device.ptr", device.pitch(), file.pitch(), device.rowsPerSlice());
    append(parameters, target);
    append(parameters, position("dst", "bytes", x, y, z));
    append(parameters, extentOf(size, "bytes"));
    parameters.push_back(parameter("kind", "cudaMemcpyHostToDevice"));
    return copy3D(fmt::format("Upload, in slabs of {}", humanSize(Bytes(size.voxels()))), parameters, slabs);
}

Transfer allocateArray(const Layout& file) {
    const ArrayFormat format = ArrayFormat::of(file.type());
    const auto [lane, lanes] = format.texel;
    const std::int64_t bits = sizeOf(lane).count() * 8;
    const std::string description =
        fmt::format("cudaCreateChannelDesc({}, {}, {}, {}, cudaChannelFormatKind{})", bits,
                    lanes > 1 ? bits : 0, lanes > 2 ? bits : 0, lanes > 2 ? bits : 0,
                    isFloat(lane)           ? "Float"
                    : isSignedInteger(lane) ? "Signed"
                                            : "Unsigned");
    const Extent extent = format.texels(file.extent());
    Transfer call{"cudaMalloc3DArray", fmt::format("Allocate an array of {}", cudaName(format.texel)),
                  extentOf(extent, "elements")};
    append(call.parameters, {parameter("desc", description, "bits"), parameter("flags", "cudaArrayDefault")});
    call.code = fmt::format(
        "const cudaChannelFormatDesc format = {};\n"
        "CHECK(cudaMalloc3DArray(&array, &format, make_cudaExtent({} /* elements */, {}, {})));\n",
        description, extent.width, extent.height, extent.depth);
    return call;
}

Transfer copyToArray(const Layout& file, const Layout& device) {
    auto parameters = pointer("src", "device.ptr", device.pitch(), file.pitch(), device.rowsPerSlice());
    append(parameters, position("src", "elements"));
    parameters.push_back(parameter("dstArray", "array"));
    append(parameters, position("dst", "elements"));
    append(parameters, extentOf(ArrayFormat::of(file.type()).texels(file.extent()), "elements"));
    parameters.push_back(parameter("kind", "cudaMemcpyDeviceToDevice"));
    return copy3D("Copy pitched memory to the array", parameters);
}

Transfer packIntoArray(const Layout& file, const BoxSeries& boxes) {
    const ArrayFormat format = ArrayFormat::of(file.type());
    const Extent size = boxes.first.extent;
    const Bytes row = format.elementSize() * size.width;
    const std::string x = along(boxes, Axis::X), y = along(boxes, Axis::Y), z = along(boxes, Axis::Z);
    auto parameters = pointer("src", "staging", row, row, size.height);
    append(parameters, position("src", "elements"));
    parameters.push_back(parameter("dstArray", "array"));
    append(parameters, position("dst", "elements",
                                x == "0" ? x : fmt::format("{} * {}", x, format.texelsPerElement), y, z));
    append(parameters, extentOf(format.texels(size), "elements"));
    parameters.push_back(parameter("kind", "cudaMemcpyDeviceToDevice"));
    const std::int64_t flip = file.endian() == Endian::Big ? sizeOf(file.type().scalar).count() - 1 : 0;
    const std::string launch = fmt::format(
        "    repack<<<dim3(1024), 256, 0, stream>>>(device, make_cudaPos({}, {}, {}), make_cudaExtent({}, "
        "{}, {}),\n"
        "                                           staging, {}, {}, {});\n",
        x, y, z, size.width, size.height, size.depth, file.type().size(), format.elementSize(), flip);
    Transfer call = copy3D(fmt::format("Repack {} as {} with a kernel, and copy that to the array",
                                       cudaName(file.type()), cudaName(format.texel)),
                           parameters, boxes, launch);
    call.code = fmt::format("CHECK(cudaMalloc(&staging, {}));\n{}CHECK(cudaFree(staging));\n",
                            format.elementSize() * size.voxels(), call.code);
    return call;
}

Transfer createTexture(const Sampler& sampler) {
    Transfer call{
        "cudaCreateTextureObject",
        "Make a texture object",
        {parameter("resource.resType", "cudaResourceTypeArray"),
         parameter("resource.res.array.array", "array"),
         parameter("sampling.filterMode", sampler.linear ? "cudaFilterModeLinear" : "cudaFilterModePoint"),
         parameter("sampling.readMode",
                   sampler.normalizedRead ? "cudaReadModeNormalizedFloat" : "cudaReadModeElementType"),
         parameter("sampling.normalizedCoords", int{sampler.normalizedCoords})}};
    for (int axis = 0; axis < 3; ++axis)
        call.parameters.push_back(parameter(fmt::format("sampling.addressMode[{}]", axis),
                                            fmt::format("cudaAddressMode{}", name(sampler.address[axis]))));
    for (int lane = 0; lane < 4 && std::ranges::count(sampler.address, AddressMode::Border); ++lane)
        call.parameters.push_back(
            parameter(fmt::format("sampling.borderColor[{}]", lane), sampler.border[lane]));
    call.code = "cudaResourceDesc resource = {};\ncudaTextureDesc sampling = {};\n";
    for (const Parameter& field : call.parameters)
        call.code += fmt::format("{} = {};\n", field.name, field.value);
    call.code += "CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));\n";
    return call;
}

std::vector<Transfer> planned(const Layout& file, const Layout& device) {
    std::vector<Transfer> all{allocatePitched(file, device)};
    if (canaryStart(file) < device.pitch())
        all.push_back(fillCanary(file, device));
    for (const BoxSeries& slabs : uploadSlabs(file))
        all.push_back(upload(file, device, slabs));
    all.push_back(allocateArray(file));
    const std::vector<BoxSeries> packing = packingBoxes(file);
    if (packing.empty())
        all.push_back(copyToArray(file, device));
    for (const BoxSeries& boxes : packing)
        all.push_back(packIntoArray(file, boxes));
    all.push_back(createTexture({}));
    return all;
}

} // namespace pitchlens::calls
