// The vendor's constants and small helpers.
#pragma once

#include <chrono>
#include <cstdint>
#include <type_traits>

#include "cubegroup/base/arch.h"
#include "cubegroup/base/block_sizes.h"
#include "cubegroup/base/half.h"
#include "cubegroup/base/primitive.h"

namespace AscendC {

/// The sizes of a block, a repeat and a fractal.
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr int32_t MAX_REPEAT_TIMES = 255;

/// The elements of 8, 16 and 32 bits in a block and in a repeat.
inline constexpr int32_t B8_DATA_NUM_PER_BLOCK = 32;
inline constexpr int32_t B16_DATA_NUM_PER_BLOCK = 16;
inline constexpr int32_t B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
inline constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;

/// The sizes of the local stores that a kernel may use, for `__NPU_ARCH__`. They follow the vendor's documentation. Its
/// headers for arch 2201 give 196,608 for UB and 524,160 for L1.
constexpr uint32_t TOTAL_UB_SIZE = cubegroup::CapacitiesOf(CUBEGROUP_ARCH).ub;
constexpr uint32_t TOTAL_L1_SIZE = cubegroup::CapacitiesOf(CUBEGROUP_ARCH).l1;
constexpr uint32_t TOTAL_L0A_SIZE = cubegroup::CapacitiesOf(CUBEGROUP_ARCH).l0a;
constexpr uint32_t TOTAL_L0B_SIZE = cubegroup::CapacitiesOf(CUBEGROUP_ARCH).l0b;
constexpr uint32_t TOTAL_L0C_SIZE = cubegroup::CapacitiesOf(CUBEGROUP_ARCH).l0c;
constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = CUBEGROUP_ARCH == cubegroup::Arch::Ascend910B ? 184 * 1024 : TOTAL_UB_SIZE;

/// `a / b`, rounded up; 0 if `b` is 0. The three are names for one function. The empty pack makes a user's own template
/// of the same name the better match.
template <class T, class U, class... None>
constexpr auto CeilDivision(T a, U b, None... /*none*/) {
    using Common = decltype(a + b);
    return static_cast<Common>(b) == 0 ? Common{}
                                       : (static_cast<Common>(a) + static_cast<Common>(b) - 1) / static_cast<Common>(b);
}
template <class T, class U, class... None>
requires std::is_integral_v<decltype(T{} + U{})>
constexpr auto Ceil(T a, U b, None... /*none*/) {
    return CeilDivision(a, b);
}
template <class T, class U, class... None>
constexpr auto CeilDiv(T a, U b, None... /*none*/) {
    return CeilDivision(a, b);
}

/// `a`, rounded up to a multiple of `b`.
template <class T, class U, class... None>
constexpr auto CeilAlign(T a, U b, None... /*none*/) {
    return CeilDivision(a, b) * static_cast<decltype(a + b)>(b);
}

/// As CeilDiv and CeilAlign, but computed in uint32_t, as on the chip: a larger value wraps.
template <class T, class U, class... None>
constexpr auto DivCeil(T a, U b, None... /*none*/) {
    return static_cast<decltype(a + b)>(CeilDivision(static_cast<uint32_t>(a), static_cast<uint32_t>(b)));
}
template <class T, class U, class... None>
constexpr auto AlignUp(T a, U b, None... /*none*/) {
    return static_cast<decltype(a + b)>(CeilAlign(static_cast<uint32_t>(a), static_cast<uint32_t>(b)));
}

/// The bytes of a block.
constexpr int16_t GetDataBlockSizeInBytes() {
    return ONE_BLK_SIZE;
}

/// Scalar conversions, to nearest even.
constexpr float ToFloat(bfloat16_t value) {
    return value;
}
constexpr bfloat16_t ToBfloat16(float value) {
    return value;
}

/// The host's clock, in the chip's ticks of 20 ns.
inline int64_t GetSystemCycle() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count() / 20;
}

/// Type traits under the vendor's names.
template <class T, class U>
using IsSameType = std::is_same<T, U>;
template <bool condition, class IfTrue, class IfFalse>
using Conditional = std::conditional<condition, IfTrue, IfFalse>;
template <class T, class... Allowed>
constexpr bool SupportType() {
    return (std::is_same_v<T, Allowed> || ...);
}

namespace Std {

// NOLINTBEGIN(readability-identifier-naming): the standard's names
template <class T, class U>
constexpr T max(T a, U b) {
    static_assert(std::is_same_v<T, U>, "Std::max takes two values of one type");
    return a > b ? a : b;
}
template <class T, class U>
constexpr T min(T a, U b) {
    static_assert(std::is_same_v<T, U>, "Std::min takes two values of one type");
    return a < b ? a : b;
}
// NOLINTEND(readability-identifier-naming)

using std::bool_constant;
using std::conditional;
using std::conditional_t;
using std::enable_if;
using std::enable_if_t;
using std::false_type;
using std::integral_constant;
using std::is_base_of;
using std::is_base_of_v;
using std::is_convertible;
using std::is_floating_point_v;
using std::is_integral_v;
using std::is_same;
using std::is_same_v;
using std::true_type;

}  // namespace Std
}  // namespace AscendC

/// The same sizes under their global names.
constexpr uint32_t ASC_UB_SIZE = AscendC::TOTAL_UB_SIZE;
constexpr uint32_t ASC_L1_SIZE = AscendC::TOTAL_L1_SIZE;
constexpr uint32_t ASC_L0A_SIZE = cubegroup::CapacitiesOf(CUBEGROUP_ARCH).l0a;
constexpr uint32_t ASC_L0B_SIZE = cubegroup::CapacitiesOf(CUBEGROUP_ARCH).l0b;
constexpr uint32_t ASC_L0C_SIZE = AscendC::TOTAL_L0C_SIZE;
constexpr uint32_t ASC_BT_SIZE = cubegroup::CapacitiesOf(CUBEGROUP_ARCH).biasTable;
