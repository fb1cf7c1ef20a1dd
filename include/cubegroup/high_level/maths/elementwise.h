// The kernel's calls for the rows of functions.h.
#pragma once

#include "cubegroup/base/arch.h"
#include "cubegroup/high_level/maths/configs.h"
#include "cubegroup/high_level/maths/functions.h"
#include "cubegroup/high_level/operands.h"

namespace cubegroup::detail {

struct MathsCall {
    MathsFunction function;
    TypedSpan dst;
    TypedSpan x;  ///< `scalar` stands in for a source that is not given.
    TypedSpan y;
    TypedSpan scratch;
    uint32_t count;
    bool reusesSource = false;
    double scalar = 0;  ///< It holds a value of any type that the calls take.
};

void RunMaths(const MathsCall& call, SourceLine at);

/// A scalar that takes its type from the call's tensors.
template <class T>
using ScalarLike = std::type_identity_t<T>;

template <class T>
double ExactValueOf(T scalar) {
    return static_cast<double>(+scalar);
}

inline constexpr int kDefaultAlgorithm = 0;

}  // namespace cubegroup::detail

#if __NPU_ARCH__ == 3510
#define CUBEGROUP_MATHS_TEMPLATE \
    template <class T, bool isReuseSource = false, const auto& config = cubegroup::detail::kDefaultAlgorithm>
#else
#define CUBEGROUP_MATHS_TEMPLATE template <class T, bool isReuseSource = false>
#endif

#define CUBEGROUP_UNPACK(...) __VA_ARGS__
#define CUBEGROUP_RUN_MATHS(Name, ...) \
    cubegroup::detail::RunMaths({cubegroup::detail::MathsFunction::Name, dst, __VA_ARGS__}, at)

// Each of these two makes an overload with scratch and one without. `parameters` lie between the destination and the
// scratch, and give `sources` and `scalar`.
#define CUBEGROUP_CALLS_WITH_COUNT(Name, parameters, sources, scalar)                                              \
    CUBEGROUP_MATHS_TEMPLATE                                                                                       \
    void Name(const LocalTensor<T>& dst, CUBEGROUP_UNPACK parameters, const LocalTensor<uint8_t>& sharedTmpBuffer, \
              uint32_t calCount, cubegroup::detail::CallSite at = {}) {                                            \
        CUBEGROUP_RUN_MATHS(Name, CUBEGROUP_UNPACK sources, sharedTmpBuffer, calCount, isReuseSource, scalar);     \
    }                                                                                                              \
    CUBEGROUP_MATHS_TEMPLATE                                                                                       \
    void Name(const LocalTensor<T>& dst, CUBEGROUP_UNPACK parameters, uint32_t calCount,                           \
              cubegroup::detail::CallSite at = {}) {                                                               \
        CUBEGROUP_RUN_MATHS(Name, CUBEGROUP_UNPACK sources, {}, calCount, isReuseSource, scalar);                  \
    }
#define CUBEGROUP_CALLS_ON_ALL_OF(whole, Name, parameters, sources, scalar)                                        \
    CUBEGROUP_MATHS_TEMPLATE                                                                                       \
    void Name(const LocalTensor<T>& dst, CUBEGROUP_UNPACK parameters, const LocalTensor<uint8_t>& sharedTmpBuffer, \
              cubegroup::detail::CallSite at = {}) {                                                               \
        CUBEGROUP_RUN_MATHS(Name, CUBEGROUP_UNPACK sources, sharedTmpBuffer, (whole).GetSize(), isReuseSource,     \
                            scalar);                                                                               \
    }                                                                                                              \
    CUBEGROUP_MATHS_TEMPLATE                                                                                       \
    void Name(const LocalTensor<T>& dst, CUBEGROUP_UNPACK parameters, cubegroup::detail::CallSite at = {}) {       \
        CUBEGROUP_RUN_MATHS(Name, CUBEGROUP_UNPACK sources, {}, (whole).GetSize(), isReuseSource, scalar);         \
    }
#define CUBEGROUP_FOUR_CALLS(whole, ...) \
    CUBEGROUP_CALLS_WITH_COUNT(__VA_ARGS__) CUBEGROUP_CALLS_ON_ALL_OF(whole, __VA_ARGS__)

#define CUBEGROUP_MATHS_Unary(Name) CUBEGROUP_FOUR_CALLS(src, Name, (const LocalTensor<T>& src), (src, {}), 0)
#define CUBEGROUP_MATHS_CountedUnary(Name) CUBEGROUP_CALLS_WITH_COUNT(Name, (const LocalTensor<T>& src), (src, {}), 0)
#define CUBEGROUP_MATHS_Binary(Name) \
    CUBEGROUP_FOUR_CALLS(src0, Name, (const LocalTensor<T>& src0, const LocalTensor<T>& src1), (src0, src1), 0)
#define CUBEGROUP_MATHS_CountedBinary(Name) \
    CUBEGROUP_CALLS_WITH_COUNT(Name, (const LocalTensor<T>& src0, const LocalTensor<T>& src1), (src0, src1), 0)
#define CUBEGROUP_MATHS_NoScratch(Name)                                                                    \
    CUBEGROUP_MATHS_TEMPLATE                                                                               \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t calCount,                     \
              cubegroup::detail::CallSite at = {}) {                                                       \
        CUBEGROUP_RUN_MATHS(Name, src, {}, {}, calCount);                                                  \
    }                                                                                                      \
    CUBEGROUP_MATHS_TEMPLATE                                                                               \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubegroup::detail::CallSite at = {}) { \
        CUBEGROUP_RUN_MATHS(Name, src, {}, {}, src.GetSize());                                             \
    }
#define CUBEGROUP_MATHS_Gelu(Name)                                                                               \
    template <class T, bool highPrecision = false, bool highPerformance = false>                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, \
              uint32_t dataSize, cubegroup::detail::CallSite at = {}) {                                          \
        CUBEGROUP_RUN_MATHS(Name, src, {}, sharedTmpBuffer, dataSize);                                           \
    }                                                                                                            \
    template <class T, bool highPrecision = false, bool highPerformance = false>                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t dataSize,                           \
              cubegroup::detail::CallSite at = {}) {                                                             \
        CUBEGROUP_RUN_MATHS(Name, src, {}, {}, dataSize);                                                        \
    }
#define CUBEGROUP_MATHS_Own(Name)
#define CUBEGROUP_MATHS_CALLS(Name, form, ...) CUBEGROUP_MATHS_##form(Name)

#define CUBEGROUP_CLAMP_CALLS(Name)                                                                                    \
    CUBEGROUP_MATHS_TEMPLATE                                                                                           \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,       \
              cubegroup::detail::ScalarLike<T> scalar, uint32_t calCount, cubegroup::detail::CallSite at = {}) {       \
        CUBEGROUP_RUN_MATHS(Name, src, {}, sharedTmpBuffer, calCount, false, cubegroup::detail::ExactValueOf(scalar)); \
    }                                                                                                                  \
    CUBEGROUP_MATHS_TEMPLATE                                                                                           \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubegroup::detail::ScalarLike<T> scalar,           \
              uint32_t calCount, cubegroup::detail::CallSite at = {}) {                                                \
        CUBEGROUP_RUN_MATHS(Name, src, {}, {}, calCount, false, cubegroup::detail::ExactValueOf(scalar));              \
    }

namespace AscendC {

CUBEGROUP_FOR_EACH_MATHS_FUNCTION(CUBEGROUP_MATHS_CALLS)

CUBEGROUP_CLAMP_CALLS(ClampMax)
CUBEGROUP_CLAMP_CALLS(ClampMin)

// Either the base or the exponent may be a scalar.
CUBEGROUP_FOUR_CALLS(base, Power, (const LocalTensor<T>& base, const LocalTensor<T>& exponent), (base, exponent), 0)
CUBEGROUP_FOUR_CALLS(base, Power, (const LocalTensor<T>& base, cubegroup::detail::ScalarLike<T> exponent), (base, {}),
                     cubegroup::detail::ExactValueOf(exponent))
CUBEGROUP_FOUR_CALLS(exponent, Power, (cubegroup::detail::ScalarLike<T> base, const LocalTensor<T>& exponent),
                     ({}, exponent), cubegroup::detail::ExactValueOf(base))

/// src0 * Swish(src1).
CUBEGROUP_FOUR_CALLS(src0, SwiGLU, (const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta), (src0, src1),
                     beta)

/// dst += src * scalarValue, in float.
template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, cubegroup::detail::ScalarLike<U> scalarValue,
          const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount, cubegroup::detail::CallSite at = {}) {
    static_assert(std::is_same_v<T, U> || (std::is_same_v<T, float> && std::is_same_v<U, half>),
                  "the source must have the result's type, or be half beside a float result");
    CUBEGROUP_RUN_MATHS(Axpy, src, dst, sharedTmpBuffer, calCount, false, cubegroup::detail::ExactValueOf(scalarValue));
}

/// Takes the fraction of each element through a Taylor series of that degree; 0 for none.
template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
         uint32_t calCount, cubegroup::detail::CallSite at = {}) {
    CUBEGROUP_RUN_MATHS(Exp, src, {}, sharedTmpBuffer, calCount, isReuseSource, taylorExpandLevel);
}
/// With a bool in place of the level, it is the basic call.
template <class T, auto taylorExpandLevel, bool isReuseSource = false>
requires(!std::is_same_v<decltype(taylorExpandLevel), bool>) void Exp(const LocalTensor<T>& dst,
                                                                      const LocalTensor<T>& src, uint32_t calCount,
                                                                      cubegroup::detail::CallSite at = {}) {
    CUBEGROUP_RUN_MATHS(Exp, src, {}, {}, calCount, isReuseSource, uint8_t{taylorExpandLevel});
}

template <class T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t dataSize,
          cubegroup::detail::CallSite at = {}) {
    CUBEGROUP_RUN_MATHS(Silu, src, {}, {}, dataSize);
}

/// src / (1 + exp(-beta * src)).
template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t dataSize,
           cubegroup::detail::ScalarLike<T> beta, cubegroup::detail::CallSite at = {}) {
    CUBEGROUP_RUN_MATHS(Swish, src, {}, {}, dataSize, false, cubegroup::detail::ExactValueOf(beta));
}

}  // namespace AscendC

#undef CUBEGROUP_CALLS_ON_ALL_OF
#undef CUBEGROUP_CALLS_WITH_COUNT
#undef CUBEGROUP_CLAMP_CALLS
#undef CUBEGROUP_FOUR_CALLS
#undef CUBEGROUP_MATHS_Binary
#undef CUBEGROUP_MATHS_CALLS
#undef CUBEGROUP_MATHS_CountedBinary
#undef CUBEGROUP_MATHS_CountedUnary
#undef CUBEGROUP_MATHS_Gelu
#undef CUBEGROUP_MATHS_NoScratch
#undef CUBEGROUP_MATHS_Own
#undef CUBEGROUP_MATHS_TEMPLATE
#undef CUBEGROUP_MATHS_Unary
#undef CUBEGROUP_RUN_MATHS
#undef CUBEGROUP_UNPACK
