// The core's control register, CTRL, and its saturation modes.
#pragma once

#include <cstdint>

#include "cubegroup/base/call_site.h"

namespace cubegroup::detail {

/// The bits of CTRL that turn saturation off: for 16-bit floats, and for casts to integers.
inline constexpr int kUnsaturatedFloatsBit = 48;
inline constexpr int kUnsaturatedCastsBit = 59;

uint64_t ReadControlWord(SourceLine at);
void WriteControlWord(uint64_t word, SourceLine at);

uint64_t ReadControlBits(int first, int last, SourceLine at);
void WriteControlBits(int first, int last, uint64_t value, SourceLine at);
/// The same, with `not-on-chip` for bits that SetCtrlSpr does not take.
void WriteDocumentedControlBits(int first, int last, uint64_t value, SourceLine at);
void ResetControlBits(int first, int last, SourceLine at);

uint8_t& StoreAtomicType(SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };

/// With FLOAT, a half or bfloat16_t result is finite: an infinity becomes the largest value, and NaN 0. It is off at a
/// kernel's start. With CAST, a cast to an integer clamps, and without it keeps the low bits. That is on at the start.
template <SaturationMode mode>
requires(mode == SaturationMode::FLOAT ||
         mode == SaturationMode::CAST) void SetSaturationFlag(bool enableSat, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    constexpr int kBit = mode == SaturationMode::FLOAT ? kUnsaturatedFloatsBit : kUnsaturatedCastsBit;
    WriteControlBits(kBit, kBit, enableSat ? 0 : 1, at);
}
template <SaturationMode mode>
requires(mode == SaturationMode::FLOAT ||
         mode == SaturationMode::CAST) bool GetSaturationFlag(cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    constexpr int kBit = mode == SaturationMode::FLOAT ? kUnsaturatedFloatsBit : kUnsaturatedCastsBit;
    return ReadControlBits(kBit, kBit, at) == 0;
}

/// Bits `startBit` to `endBit` of CTRL.
template <int8_t startBit, int8_t endBit>
requires(0 <= startBit && startBit <= endBit && endBit < 64) void SetCtrlSpr(int64_t value,
                                                                             cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::WriteDocumentedControlBits(startBit, endBit, static_cast<uint64_t>(value), at);
}
template <int8_t startBit, int8_t endBit>
requires(0 <= startBit && startBit <= endBit && endBit < 64) int64_t GetCtrlSpr(cubegroup::detail::CallSite at = {}) {
    return static_cast<int64_t>(cubegroup::detail::ReadControlBits(startBit, endBit, at));
}
/// Gives them the values that they had at the kernel's start.
template <int8_t startBit, int8_t endBit>
requires(0 <= startBit && startBit <= endBit && endBit < 64) void ResetCtrlSpr(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::ResetControlBits(startBit, endBit, at);
}

enum class AtomicDtype : uint8_t {
    ATOMIC_NONE,
    ATOMIC_F32,
    ATOMIC_F16,
    ATOMIC_S16,
    ATOMIC_S32,
    ATOMIC_S8,
    ATOMIC_BF16
};
enum class AtomicOp : uint8_t { ATOMIC_SUM };

/// The mode of the compiler's atomic scalar store. It has no effect on copies or on SetValue.
template <AtomicDtype type, AtomicOp op>
void SetStoreAtomicConfig(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::StoreAtomicType(at) = static_cast<uint8_t>(type);
}
inline void GetStoreAtomicConfig(uint16_t& atomicType, uint16_t& atomicOp, cubegroup::detail::CallSite at = {}) {
    atomicType = cubegroup::detail::StoreAtomicType(at);
    atomicOp = static_cast<uint16_t>(AtomicOp::ATOMIC_SUM);
}

}  // namespace AscendC
