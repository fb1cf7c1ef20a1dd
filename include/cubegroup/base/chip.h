// The figures of the chips that cubegroup models.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cubegroup {

/// An NPU architecture, numbered as `__NPU_ARCH__` is.
enum class Arch : int32_t {
    Ascend910B = 2201,
    Ascend950 = 3510,
};

/// The capacity in bytes of each of a core's local stores.
struct LocalCapacities {
    uint32_t ub;
    uint32_t l1;
    uint32_t l0a;
    uint32_t l0b;
    uint32_t l0c;
    uint32_t biasTable;
};

/// The local stores of one core of `arch`.
constexpr LocalCapacities CapacitiesOf(Arch arch) {
    constexpr uint32_t kKiB = 1024;
    if (arch == Arch::Ascend950) {
        return {248 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 256 * kKiB, 4 * kKiB};
    }
    return {192 * kKiB - 256, 512 * kKiB - 256, 64 * kKiB, 64 * kKiB, 128 * kKiB, 1 * kKiB};
}

inline constexpr int kMaxAic = 64;   ///< The most cube cores that a Device may have.
inline constexpr int kMaxAiv = 128;  ///< The most vector cores that a Device may have.

namespace detail {

inline constexpr size_t kCacheLineBytes = 64;  ///< A line of a core's data cache, and the unit of message sizes.
inline constexpr size_t kBlockBytes = 32;      ///< The unit of copies and of vector strides.
inline constexpr int kFractalRows = 16;        ///< The cube multiplies blocks of 16 rows by 32 bytes.

template <class T>
constexpr T CeilDiv(T value, T unit) {
    return (value + unit - 1) / unit;
}

template <class T>
constexpr T RoundUp(T value, T unit) {
    return CeilDiv(value, unit) * unit;
}

}  // namespace detail
}  // namespace cubegroup
