#include "gpu/cuda/cuda_volume.h"
#include "gpu/layout/parse.h"
#include "tests/support/backend_fixture.h"
#include "tests/support/files.h"
#include "tests/support/scenes.h"
#include "tests/support/volumes.h"

#include <random>

namespace pitchlens {
namespace {

using enum ScalarType;
using namespace test;

HostVolume noise(const Layout& layout) {
    std::vector<std::byte> bytes(layout.paddedEnd().count());
    std::ranges::generate(
        bytes, [random = std::minstd_rand(1)]() mutable { return static_cast<std::byte>(random() >> 8); });
    return {ownBytes(std::move(bytes)), layout};
}

void expectPitchedEqualsFile(const Volume& volume) {
    const Layout &file = volume.source.layout, &device = volume.pitched;
    std::vector<std::byte> back(device.paddedEnd().count()), wanted(back.size(), std::byte{0xCD});
    ASSERT_EQ(cudaMemcpy(back.data(), volume.view.data, back.size(), cudaMemcpyDeviceToHost), cudaSuccess);
    for (std::int64_t z = 0; z < file.extent().depth; ++z)
        for (std::int64_t y = 0; y < file.rowsPerSlice(); ++y)
            std::memcpy(&wanted[device.address({0, y, z}).count()], volume.source.view().at({0, y, z}),
                        std::min(file.pitch(), file.slicePitch() - file.pitch() * y).count());
    EXPECT_TRUE(back == wanted);
}

void expectArrayEqualsFile(const Volume& volume) {
    cudaArray_t array = dynamic_cast<const cuda::DeviceVolume&>(volume).array();
    cudaChannelFormatDesc lanes{};
    cudaMemcpy3DParms copy{};
    ASSERT_EQ(cudaArrayGetInfo(&lanes, &copy.extent, nullptr, array), cudaSuccess) << volume.whyNoTexture;
    const std::size_t row = copy.extent.width * (lanes.x + lanes.y + lanes.z + lanes.w) / 8;
    std::vector<std::byte> back(row * copy.extent.height * copy.extent.depth);
    copy.srcArray = array;
    copy.dstPtr = {back.data(), row, row, copy.extent.height};
    copy.kind = cudaMemcpyDeviceToHost;
    ASSERT_EQ(cudaMemcpy3D(&copy), cudaSuccess);

    const VolumeView file = volume.source.view();
    const auto [scalar, channels] = file.layout.type();
    const std::int64_t voxels = file.layout.extent().voxels(), stride = std::ssize(back) / voxels;
    std::int64_t wrong = 0;
    for (std::int64_t i = 0; i < voxels; ++i)
        for (int channel = 0; channel < channels; ++channel)
            wrong += Scalar::load(&back[i * stride + sizeOf(scalar).count() * channel], scalar,
                                  Endian::Little) != file.scalar(file.layout.extent().voxelAt(i), channel);
    EXPECT_EQ(wrong, 0);
}

void expectRoundTrip(const HostVolume& source) {
    Progress progress;
    const SharedVolume volume = cudaBackend().load(source, Use::Texture, progress);
    expectPitchedEqualsFile(*volume);
    expectArrayEqualsFile(*volume);
    for (const Transfer& call : volume->transfers)
        EXPECT_GT(call.milliseconds, 0) << call.call;
}

TEST(Cuda, EveryTypeReadsBackFromPitchedMemoryAndTheArray) {
    PITCHLENS_NEEDS_GPU();
    for (const ScalarType scalar : allScalarTypes)
        for (const int channels : {1, 2, 3, 4, 7})
            for (const Endian endian : {Endian::Little, Endian::Big}) {
                const ElementType type{scalar, channels};
                const Bytes pitch = type.size() * 31 + Bytes(5);
                SCOPED_TRACE(name(type));
                expectRoundTrip(noise(Layout(
                    {Extent{31, 7, 3}, type, endian, Bytes(3), pitch, pitch * 8 + Bytes(channels - 1)})));
            }
}

TEST(Cuda, VolumesOfManySlabsReadBack) {
    PITCHLENS_NEEDS_GPU();
    expectRoundTrip(noise(Layout::dense({101, 67, 1501}, {U16, 1})));
    expectRoundTrip(noise(Layout::dense({1021, 769, 7}, {F32, 1})));
    expectRoundTrip(noise(Layout({Extent{5, 2, 2}, ElementType{}, {}, {}, Bytes(5'000'011)})));
}

TEST(Cuda, RealVolumesReadBack) {
    PITCHLENS_NEEDS_GPU();
    if (!std::filesystem::exists(sampleDataDir() / "volumes"))
        GTEST_SKIP() << "needs the sample volumes";
    for (const auto& entry : std::filesystem::directory_iterator(sampleDataDir() / "volumes")) {
        const std::string name = entry.path().stem();
        const auto words = split(name, "_");
        SCOPED_TRACE(name);
        expectRoundTrip({mapFile(entry.path()), Layout::dense(parseExtent(words[words.size() - 2]),
                                                              parseElementType(words.back()))});
    }
}

TEST(Cuda, AVolumeTooLongForAnArrayIsDrawnFromPitchedMemory) {
    PITCHLENS_NEEDS_GPU();
    const Inspection seen =
        inspectOn(BackendChoice::Cuda, {makeVolume(Layout::dense({40000, 2, 2}, {U8, 1}), ripple)});
    EXPECT_EQ(seen.actual->texture, TextureHandle::None);
    EXPECT_THAT(seen.actual->whyNoTexture, testing::HasSubstr("40000 x 2 x 2"));
    EXPECT_EQ(redOf(draw(seen, {plainSlice(seen, Plane::XY, 1)}, 40000, 1).at(39999, 0)),
              ripple({39999, 0, 1}, 0));
}

TEST(Cuda, AVolumeTooLargeForTheCardOpensOnTheCpu) {
    PITCHLENS_NEEDS_GPU();
    Progress progress;
    const HostVolume huge{ownBytes({}), Layout::dense({16384, 16384, 16384}, {F32, 1})};
    const Inspection seen = prepare({huge}, BackendChoice::Cuda, Workload::Repeated, Use::Texture, progress);
    EXPECT_EQ(seen.backend->id(), "cpu");
    EXPECT_THAT(seen.whyNotCuda, testing::ContainsRegex("cannot allocate 18 TB .* free"));
}

Bytes freeOnCard() {
    std::size_t free = 0, total = 0;
    EXPECT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
    return Bytes(static_cast<std::int64_t>(free));
}

TEST(Cuda, WhicheverAllocationFailsTheAnswerIsRightAndNothingLeaks) {
    PITCHLENS_NEEDS_GPU();
    if (!std::getenv("PITCHLENS_FILL_GPU"))
        GTEST_SKIP() << "fills the card, so it runs only with PITCHLENS_FILL_GPU set and no other test";
    // One slice has large tables for its size.
    const Layout layout = Layout::dense({4096, 4096, 1}, {U8, 1});
    const Specimen specimen{makeVolume(layout, [](Voxel v, int c) { return v.y == 5 ? 200 : ripple(v, c); }),
                            makeVolume(layout, ripple)};
    Progress progress;
    inspectFully(specimen, BackendChoice::Cuda, progress); // Loads the kernels.
    const Bytes before = freeOnCard();
    std::string failures;
    std::vector<cuda::DeviceMemory> hogs;
    for (Bytes room = layout.voxelBytes() * 5; room > Bytes(8 << 20); room -= Bytes(2 << 20)) {
        hogs.push_back(cuda::allocate(freeOnCard() - room, "the test"));
        const Inspection seen = inspectFully(specimen, BackendChoice::Cuda, progress);
        EXPECT_EQ(seen.comparison->mismatches, 4096);
        EXPECT_TRUE(seen.bricks.ready());
        failures += seen.whyNotCuda + seen.actual->whyNoTexture + '\n';
    }
    hogs.clear();
    for (const char* purpose : {"for the volume", "for a table"})
        EXPECT_THAT(failures, testing::HasSubstr(purpose));
    EXPECT_EQ(freeOnCard(), before);
}

} // namespace
} // namespace pitchlens
