#include "../operator_neighbour/filter_tiling.h"
#include "lib/math/sin.h"

// With no ASCENDC_TPL_ARGS_DECL, the plain function of this name is the kernel.
template <int kMode>
__global__ __vector__ void keep_above(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR) {}

extern "C" __global__ __vector__ void keep_above(GM_ADDR x, GM_ADDR /*limit*/, GM_ADDR kept, GM_ADDR shape,
                                                 GM_ADDR /*workspace*/, GM_ADDR tiling) {
    REGISTER_NONE_TILING;
    GET_TILING_DATA_PTR_WITH_STRUCT(FilterTiling, data, tiling);
    COPY_TILING_WITH_ARRAY(int64_t, 2, data->countAndLimit, numbers);

    AscendC::GlobalTensor<int32_t> out;
    out.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(kept));
    uint64_t count = 0;
    for (int64_t index = 0; index < (*numbers)[0]; ++index) {
        if (const int32_t value = reinterpret_cast<__gm__ int32_t*>(x)[index]; value > (*numbers)[1]) {
            out.SetValue(count++, value);
        }
    }
    reinterpret_cast<__gm__ uint64_t*>(shape)[0] = 1;
    reinterpret_cast<__gm__ uint64_t*>(shape)[1] = count;
    AscendC::Barrier();
    AscendC::DataCacheCleanAndInvalid<int32_t, AscendC::CacheLine::ENTIRE_DATA_CACHE>(out);
}
