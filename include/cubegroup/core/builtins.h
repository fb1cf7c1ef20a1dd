// What the vendor's compiler knows without a header. Only kernel_operator.h brings these short global names in.
#pragma once

#include <bit>

#include "cubegroup/base/half.h"
#include "cubegroup/core/assert.h"
#include "cubegroup/core/debug.h"
#include "cubegroup/core/identity.h"

// The compiler is left to choose. A forced inlining of a whole kernel takes long to compile, and gains nothing here.
#ifndef __forceinline__
#define __forceinline__ inline
#endif

/// Each core is a process, so every variable is its own.
#define __BLOCK_LOCAL__

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

/// The block's own index, which an AIC and its AIVs share, and its kin.
inline int64_t get_block_idx() {
    return AscendC::GetBlockIdx() / AscendC::GetTaskRatio();
}
inline int64_t get_block_num() {
    return AscendC::GetBlockNum();
}
inline int64_t get_subblockid() {
    return AscendC::GetSubBlockIdx();
}
inline int64_t get_subblockdim() {
    return AscendC::GetSubBlockNum();
}

using float16_t = half;
using float32_t = float;

/// As templates, these give way to a user's own functions of the same names.
template <class... None>
[[noreturn]] void trap(cubegroup::detail::CallSite at = {}) {
    AscendC::Trap(at);
}
template <class... None>
constexpr int64_t clz(uint64_t value, None... /*none*/) {
    return std::countl_zero(value);
}

/// The empty pack makes std::min, or a user's own, the better match.
template <class T, class U, class... None>
constexpr std::common_type_t<T, U> min(T a, U b, None... /*none*/) requires(sizeof...(None) == 0) {
    using Common = std::common_type_t<T, U>;
    return static_cast<Common>(b) < static_cast<Common>(a) ? static_cast<Common>(b) : static_cast<Common>(a);
}
template <class T, class U, class... None>
constexpr std::common_type_t<T, U> max(T a, U b, None... /*none*/) requires(sizeof...(None) == 0) {
    using Common = std::common_type_t<T, U>;
    return static_cast<Common>(a) < static_cast<Common>(b) ? static_cast<Common>(b) : static_cast<Common>(a);
}

// Functions, so that the attributes of the same names still work.
constexpr bool likely(bool condition) {
    return condition;
}
constexpr bool unlikely(bool condition) {
    return condition;
}

// NOLINTEND(readability-identifier-naming)
