// Runs one high-level call on tensors that a test fills and reads as doubles.
#pragma once

#include <array>
#include <random>
#include <vector>

#include "cubegroup/high_level/rows/rows.h"
#include "cubegroup/high_level/rows/tiling.h"
#include "support/catch.h"
#include "support/devices.h"

namespace cubegroup::test {

using Values = std::vector<double>;
using Extents = std::array<uint32_t, 2>;

inline constexpr uint32_t kBenchTensors = 10;
inline constexpr uint32_t kBenchTensorBytes = 8192;

/// A kernel's view of the bench.
struct BenchTensors {
    template <class T>
    AscendC::LocalTensor<T> At(uint32_t number) const {
        return {AscendC::TPosition::VECCALC, number * kBenchTensorBytes, kBenchTensorBytes / sizeof(T)};
    }
    AscendC::LocalTensor<uint8_t> Scratch() const {
        return {AscendC::TPosition::VECCALC, kBenchTensors * kBenchTensorBytes, scratchBytes};
    }

    uint32_t scratchBytes;
};

class TensorBench {
public:
    TensorBench();

    /// A number from `least` to `most`.
    uint32_t Draw(uint32_t least, uint32_t most);

    /// Stores values at the start of a tensor, and returns them as its type holds them.
    Values Put(uint32_t number, ElementType type, const Values& values);
    Values PutRandom(uint32_t number, ElementType type, size_t count, double least = -8, double most = 8);
    Values Get(uint32_t number, ElementType type, size_t count) const;

    /// Fails at the first element that is not within a few roundings to `type`, relative to itself or to `scale`.
    /// Rows of `columns` values are `pitch` apart in the tensor; by default there are no gaps.
    void Expect(uint32_t number, ElementType type, const Values& expected, double scale = 0, size_t columns = 1,
                size_t pitch = 1) const;

    /// Calls `body(tensors)` on an AIV. A checked build must have nothing to say about it.
    template <class Body>
    void Run(uint32_t scratchBytes, Body body) {
        Launch(
            scratchBytes,
            [](const BenchTensors& tensors, const void* bytes) { (*static_cast<const Body*>(bytes))(tensors); }, &body,
            sizeof(body));
    }

private:
    using Kernel = void (*)(const BenchTensors& tensors, const void* body);

    void Launch(uint32_t scratchBytes, Kernel kernel, const void* body, size_t bodyBytes);

    Device device_;
    Buffer<uint8_t> bytes_;
    std::mt19937 engine_{16};
};

inline uint32_t PaddedToBlocks(uint32_t count, ElementType type) {
    return detail::RoundUp(count, static_cast<uint32_t>(detail::kBlockBytes / SizeOf(type)));
}

inline AscendC::TensorShape ShapeOf(const std::vector<int64_t>& extents) {
    return AscendC::TensorShape(extents);
}

/// The two results of a Get...MaxMinTmpSize.
struct Sizes {
    uint32_t most = 0;
    uint32_t least = 0;
};

inline const platform_ascendc::PlatformAscendC& ThePlatform() {
    return *platform_ascendc::PlatformAscendCManager::GetInstance();
}

}  // namespace cubegroup::test
