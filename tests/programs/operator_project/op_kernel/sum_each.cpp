// Kernels for several chips choose their headers by the compiler's own macros.
#if defined(__CCE__) && __CCE_AICORE__ == 220
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#endif

static_assert(std::is_same_v<float16_t, half>);

namespace optiling {
constexpr int kMostParts = 8;
}

extern "C" __global__ __aicore__ void sum_each(GM_ADDR parts, GM_ADDR sums, GM_ADDR /*workspace*/, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    KERNEL_TASK_TYPE(2, KERNEL_TYPE_AIC_ONLY);
    ascendc_assert(TILING_KEY_IS(1) ? g_coreType == AscendC::AIV : TILING_KEY_IS(2) && g_coreType == AscendC::AIC);
    GET_TILING_DATA(data, tiling);
    AscendC::ListTensorDesc list(parts);
    ascendc_assert(list.GetSize() == data.count);

    AscendC::GlobalTensor<DTYPE_SUMS> out;
    out.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_SUMS*>(sums));
    for (uint32_t part = 0; part < data.count; ++part) {
        uint64_t extents[optiling::kMostParts];
        AscendC::TensorDesc<DTYPE_PARTS> tensor;
        tensor.SetShapeAddr(extents);
        list.GetDesc(tensor, part);
        uint64_t elements = 1;
        for (uint32_t axis = 0; axis < tensor.GetDim(); ++axis) {
            elements *= tensor.GetShape(axis);
        }
        DTYPE_SUMS sum = 0;
        for (uint64_t index = 0; index < elements; ++index) {
            sum += tensor.GetDataObj().GetValue(index);
        }
#if TILING_KEY_VAR == 2
        sum *= data.weights.values[part];
#endif
        out.SetValue(part, out.GetValue(part) + sum);
    }
    AscendC::DataCacheCleanAndInvalid<DTYPE_SUMS, AscendC::CacheLine::ENTIRE_DATA_CACHE>(out);
}
