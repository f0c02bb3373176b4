#include "include/pitchlens_dump.h"

#include "app/formats/volume_file.h"
#include "tests/support/files.h"

#include <cuda_fp16.h>
#include <gtest/gtest.h>

#include <numeric>

namespace pitchlens::test {
namespace {

using enum ScalarType;

class Dump : public testing::Test {
protected:
    Dump() { std::iota(numbers.begin(), numbers.end(), 1.0F); }

    /// Checks the layout that the file opens with, and returns its bytes from the first voxel on.
    std::string opened(LayoutSpec spec) const {
        Progress progress;
        const VolumeFile file = openVolume(name + ".nrrd", {}, Misfit::Refuse, progress);
        spec.offset = Bytes(512);
        EXPECT_EQ(file.layout, Layout(spec));
        return readFile(file.path).substr(512);
    }

    std::string firstBytes(std::size_t count) const {
        return {reinterpret_cast<const char*>(numbers.data()), count};
    }

    TempDir folder;
    std::string name = folder / "grid";
    std::vector<float> numbers = std::vector<float>(4096);
};

class DeviceDump : public Dump {
protected:
    void SetUp() override {
        if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess)
            GTEST_SKIP() << "there is no GPU";
    }
};

TEST_F(Dump, HostMemoryKeepsItsTypeAndPadding) {
    ASSERT_TRUE(dump(name, reinterpret_cast<const float3*>(numbers.data()), 5, 4, 3, 64));
    EXPECT_EQ(opened({Extent{5, 4, 3}, ElementType{F32, 3}, {}, {}, Bytes(64)}), firstBytes(64 * 12));
    ASSERT_TRUE(dump<short>(name, cudaPitchedPtr{numbers.data(), 33, 10, 6}, 5, 4, 3));
    EXPECT_EQ(opened({Extent{5, 4, 3}, ElementType{I16}, {}, {}, Bytes(33), Bytes(198)}),
              firstBytes(198 * 3));
    ASSERT_TRUE(dump(name, reinterpret_cast<const __half2*>(numbers.data()), 7));
    EXPECT_EQ(opened({Extent{7, 1, 1}, ElementType{F16, 2}}), firstBytes(28));
}

TEST_F(Dump, AFailureSaysWhyAndKeepsTheLastFile) {
    ASSERT_TRUE(dump(name, numbers.data(), 8));
    testing::internal::CaptureStderr();
    EXPECT_FALSE(dump(name, numbers.data(), 20, 4, 3, 32));
    EXPECT_NE(testing::internal::GetCapturedStderr().find("a row takes 80 bytes, but the pitch is 32"),
              std::string::npos);
    EXPECT_FALSE(dump(name, numbers.data(), static_cast<size_t>(-8)));
    EXPECT_FALSE(dump(name + "/absent/grid", numbers.data(), 8));
    EXPECT_EQ(opened({Extent{8, 1, 1}, ElementType{F32}}), firstBytes(32));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(DeviceDump, PitchedMemory) {
    cudaPitchedPtr grid;
    ASSERT_EQ(cudaMalloc3D(&grid, {60, 4, 2}), cudaSuccess);
    ASSERT_EQ(cudaMemcpy(grid.ptr, numbers.data(), grid.pitch * 8, cudaMemcpyDefault), cudaSuccess);
    ASSERT_TRUE(dump<float3>(name, grid, 5, 4, 2));
    EXPECT_EQ(opened({Extent{5, 4, 2}, ElementType{F32, 3}, {}, {}, Bytes(grid.pitch)}),
              firstBytes(grid.pitch * 8));
    cudaFree(grid.ptr);
}

TEST_F(DeviceDump, ArraysOfEveryShape) {
    const cudaChannelFormatDesc format{16, 16, 0, 0, cudaChannelFormatKindSigned};
    const std::pair<cudaExtent, unsigned> shapes[] = {{{9, 5, 3}, 0},
                                                      {{9, 5, 0}, 0},
                                                      {{9, 0, 0}, 0},
                                                      {{9, 5, 3}, cudaArrayLayered},
                                                      {{9, 0, 3}, cudaArrayLayered}};
    for (const auto& [size, flags] : shapes) {
        const size_t height = std::max<size_t>(size.height, 1), depth = std::max<size_t>(size.depth, 1);
        cudaMemcpy3DParms copy{.srcPtr = {numbers.data(), 36, 9, height},
                               .extent = {9, height, depth},
                               .kind = cudaMemcpyHostToDevice};
        ASSERT_EQ(cudaMalloc3DArray(&copy.dstArray, &format, size, flags), cudaSuccess);
        ASSERT_EQ(cudaMemcpy3D(&copy), cudaSuccess);
        ASSERT_TRUE(dump(name, copy.dstArray));
        const Extent extent{9, static_cast<std::int64_t>(height), static_cast<std::int64_t>(depth)};
        EXPECT_EQ(opened({extent, ElementType{I16, 2}}), firstBytes(36 * height * depth));
        cudaFreeArray(copy.dstArray);
    }
}

} // namespace
} // namespace pitchlens::test
