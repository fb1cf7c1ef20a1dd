// The plain description of one multiplication, which is all that a tile kernel sees.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace cubegroup::detail {

/// C = A * B, plus the bias or the old C. Matrices are row-major, with pitches in elements. C and the bias are float,
/// or int32_t for int8_t inputs.
///
/// Each element is summed in the order of k, starting from the bias or the old C. So the result does not depend on the
/// tiling, on the blocking, or on whether the kernel was compiled for the shape.
struct Product {
    const void* a;
    const void* b;
    void* c;
    const void* bias;  ///< n values, or null.
    int64_t pitchA;
    int64_t pitchB;
    int64_t pitchC;
    int32_t m;
    int32_t n;
    int32_t k;
    bool transA;        ///< A is stored [k, m].
    bool transB;        ///< B is stored [n, k].
    bool accumulate;    ///< Add to C, and ignore the bias.
    uint32_t* scratch;  ///< kScratchBytes, aligned to 64.
};

inline constexpr size_t kScratchBytes = size_t{2} << 20;

using TileKernel = void (*)(const Product&);

/// The builds of the kernel source. Avx512 multiplies int8_t with VNNI, and Neon with SDOT.
enum class KernelSet : uint8_t { Portable, Avx2, Avx512, Neon };

using KernelChoices = std::array<TileKernel, 4>;

/// A shape known when a kernel is compiled; all zeroes for the kernel that takes any.
template <int kM, int kN, int kK>
struct StaticShape {
    static constexpr int kRows = kM;
    static constexpr int kColumns = kN;
    static constexpr int kDepth = kK;
    static constexpr bool kFixed = kM > 0;
};

using AnyShape = StaticShape<0, 0, 0>;

/// Kernels that were compiled for one shape.
struct FixedKernel {
    int32_t m = 0;
    int32_t n = 0;
    int32_t k = 0;
    KernelChoices kernels{};
};

}  // namespace cubegroup::detail
