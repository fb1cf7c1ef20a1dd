// The tile kernels: one source, kernel_body.inc, compiled once for each instruction set.
//
// They are in a header because a user's AOT holders instantiate them. Each set is built under a target pragma, so no
// compiler flag is needed, and only runs if the library has found that the CPU has it.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#include "cubegroup/base/chip.h"
#include "cubegroup/base/half.h"
#include "cubegroup/matmul/detail/product.h"

#define CUBEGROUP_PRAGMA(text) _Pragma(#text)
#define CUBEGROUP_UNROLL CUBEGROUP_UNROLL_BY(16)
#define CUBEGROUP_INLINE [[gnu::always_inline]] inline

// With a sanitizer's checks in each copy of a loop's body, the kernels would take minutes to compile.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CUBEGROUP_UNROLL_BY(times)
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define CUBEGROUP_UNROLL_BY(times)
#endif
#ifndef CUBEGROUP_UNROLL_BY
#define CUBEGROUP_UNROLL_BY(times) CUBEGROUP_PRAGMA(GCC unroll times)
#endif

namespace cubegroup::detail::portable {
#include "cubegroup/matmul/detail/simd_portable.inc"
// The body comes after its primitives.
#include "cubegroup/matmul/detail/kernel_body.inc"
}  // namespace cubegroup::detail::portable

#if defined(__x86_64__)
#include <immintrin.h>

#if defined(__clang__)
#define CUBEGROUP_BEGIN_TARGET(features) \
    CUBEGROUP_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define CUBEGROUP_END_TARGET CUBEGROUP_PRAGMA(clang attribute pop)
#else
#define CUBEGROUP_BEGIN_TARGET(features) CUBEGROUP_PRAGMA(GCC push_options) CUBEGROUP_PRAGMA(GCC target(features))
#define CUBEGROUP_END_TARGET CUBEGROUP_PRAGMA(GCC pop_options)
#endif

CUBEGROUP_BEGIN_TARGET("avx2,fma,f16c")
namespace cubegroup::detail::avx2 {
#include "cubegroup/matmul/detail/simd_avx2.inc"
// The body comes after its primitives.
#include "cubegroup/matmul/detail/kernel_body.inc"
}  // namespace cubegroup::detail::avx2
CUBEGROUP_END_TARGET

CUBEGROUP_BEGIN_TARGET("avx2,fma,f16c,bmi2,avx512f,avx512bw,avx512vl,avx512dq")
namespace cubegroup::detail::avx512 {
#include "cubegroup/matmul/detail/simd_avx512.inc"
// The body comes after its primitives.
#include "cubegroup/matmul/detail/kernel_body.inc"
}  // namespace cubegroup::detail::avx512
CUBEGROUP_END_TARGET

#undef CUBEGROUP_BEGIN_TARGET
#undef CUBEGROUP_END_TARGET

#elif defined(__aarch64__)
namespace cubegroup::detail::neon {
#include "cubegroup/matmul/detail/simd_neon.inc"
// The body comes after its primitives.
#include "cubegroup/matmul/detail/kernel_body.inc"
}  // namespace cubegroup::detail::neon
#endif

#undef CUBEGROUP_PRAGMA
#undef CUBEGROUP_UNROLL
#undef CUBEGROUP_UNROLL_BY
#undef CUBEGROUP_INLINE

namespace cubegroup::detail {

/// The kernels for inputs of type In and the given StaticShape, by KernelSet.
template <class In, class Shape>
constexpr KernelChoices KernelsFor() {
#if defined(__x86_64__)
    return {&portable::Multiply<In, Shape>, &avx2::Multiply<In, Shape>, &avx512::Multiply<In, Shape>, nullptr};
#elif defined(__aarch64__)
    return {&portable::Multiply<In, Shape>, nullptr, nullptr, &neon::Multiply<In, Shape>};
#else
    return {&portable::Multiply<In, Shape>, nullptr, nullptr, nullptr};
#endif
}

}  // namespace cubegroup::detail
