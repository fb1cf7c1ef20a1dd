// Names of the vendor's that cubegroup lacks. Using one fails to compile, with a message that says so.
//
// Each is a template that fails only when it is instantiated, so code that a kernel never reaches still compiles. A
// function takes `...`, and so loses to any function of the user's own that has its name.
#pragma once

#include <cstdint>

#include "cubegroup/base/arch.h"

namespace cubegroup::detail {

template <class...>
inline constexpr bool kHasType = false;
template <auto...>
inline constexpr bool kHasValue = false;

}  // namespace cubegroup::detail

// The vendor's template arguments begin with types or with a constant.
#define CUBEGROUP_ONLY_ON_3510(Name)                                                                            \
    template <class... Types>                                                                                   \
    void Name(...) {                                                                                            \
        static_assert(cubegroup::detail::kHasType<Types...>, "cubegroup lacks " #Name ", a call of arch 3510"); \
    }                                                                                                           \
    template <class T, auto first, auto... rest>                                                                \
    void Name(...) {                                                                                            \
        static_assert(cubegroup::detail::kHasType<T>, "cubegroup lacks " #Name ", a call of arch 3510");        \
    }                                                                                                           \
    template <const auto& config, class... Types>                                                               \
    void Name(...) {                                                                                            \
        static_assert(cubegroup::detail::kHasType<Types...>, "cubegroup lacks " #Name ", a call of arch 3510"); \
    }

// NOLINTBEGIN(readability-identifier-naming, cert-dcl50-cpp): the vendor's names, which are never called.
namespace AscendC {

enum HcclServerType : uint8_t { HCCL_SERVER_TYPE_AICPU = 0, HCCL_SERVER_TYPE_CCU = 5 };

template <HcclServerType serverType = HCCL_SERVER_TYPE_AICPU, auto... config>
struct Hccl {
    static_assert(cubegroup::detail::kHasValue<serverType>, "cubegroup lacks Hccl, since it models one card");
};

#if __NPU_ARCH__ == 3510
CUBEGROUP_ONLY_ON_3510(AntiQuantize)
CUBEGROUP_ONLY_ON_3510(BitwiseAnd)
CUBEGROUP_ONLY_ON_3510(BitwiseNot)
CUBEGROUP_ONLY_ON_3510(BitwiseOr)
CUBEGROUP_ONLY_ON_3510(BitwiseXor)
CUBEGROUP_ONLY_ON_3510(Clamp)
CUBEGROUP_ONLY_ON_3510(Dequantize)
CUBEGROUP_ONLY_ON_3510(Fma)
CUBEGROUP_ONLY_ON_3510(Hypot)
CUBEGROUP_ONLY_ON_3510(IsFinite)
CUBEGROUP_ONLY_ON_3510(IsInf)
CUBEGROUP_ONLY_ON_3510(IsNan)
CUBEGROUP_ONLY_ON_3510(LogicalAnd)
CUBEGROUP_ONLY_ON_3510(LogicalAnds)
CUBEGROUP_ONLY_ON_3510(LogicalNot)
CUBEGROUP_ONLY_ON_3510(LogicalOr)
CUBEGROUP_ONLY_ON_3510(LogicalOrs)
CUBEGROUP_ONLY_ON_3510(LogicalXor)
CUBEGROUP_ONLY_ON_3510(PhiloxRandom)
CUBEGROUP_ONLY_ON_3510(Quantize)
CUBEGROUP_ONLY_ON_3510(Rint)
CUBEGROUP_ONLY_ON_3510(SinCos)
CUBEGROUP_ONLY_ON_3510(Where)

namespace Reg {
template <class T, auto... trait>
struct RegTensor {
    static_assert(cubegroup::detail::kHasType<T>, "cubegroup lacks RegTensor, and all register calls of arch 3510");
};
}  // namespace Reg
namespace MicroAPI = Reg;

namespace Simt {
template <auto function>
void VF_CALL(...) {
    static_assert(cubegroup::detail::kHasValue<function>, "cubegroup lacks VF_CALL, and all SIMT calls of arch 3510");
}
}  // namespace Simt
#endif

}  // namespace AscendC

#if __NPU_ARCH__ == 3510
template <auto function>
void asc_vf_call(...) {
    static_assert(cubegroup::detail::kHasValue<function>,
                  "cubegroup lacks asc_vf_call, and all register and SIMT calls of arch 3510");
}
#endif
// NOLINTEND(readability-identifier-naming, cert-dcl50-cpp)

#undef CUBEGROUP_ONLY_ON_3510
