#include "cubegroup/matmul/detail/kernels.h"
#include "matmul/isa.h"

namespace cubegroup::detail {

const KernelChoices& RuntimeKernels(ElementType input) {
    static constexpr KernelChoices kHalf = KernelsFor<half, AnyShape>();
    static constexpr KernelChoices kBfloat16 = KernelsFor<bfloat16_t, AnyShape>();
    static constexpr KernelChoices kFloat = KernelsFor<float, AnyShape>();
    static constexpr KernelChoices kInt8 = KernelsFor<int8_t, AnyShape>();
    switch (input) {
        case ElementType::Half: return kHalf;
        case ElementType::Bfloat16: return kBfloat16;
        case ElementType::Int8: return kInt8;
        default: return kFloat;
    }
}

}  // namespace cubegroup::detail
