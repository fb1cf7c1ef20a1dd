#include "affine_key.h"
#include "kernel_operator.h"

#ifdef ONLY_FOR_CLANG
enum class Mode { Plain };
struct Settings {
    static constexpr bool Mode = static_cast<int>(Mode::Plain) == 0;  // GCC: this changes the meaning of the name.
};
#endif

template <class T, int kSteps, bool kNegates>
__global__ __aicore__ void affine(GM_ADDR x, GM_ADDR shift, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);  // The selection overrides it.
    REGISTER_TILING_DEFAULT(AffineTiling);
    GET_TILING_DATA(data, tiling);
#ifdef REFUSED_TYPE
    static_assert(!std::is_same_v<T, REFUSED_TYPE>, "the type is refused");
#endif
    AscendC::SetSysWorkspace(workspace);
    ascendc_assert(g_coreType == AscendC::AIV);
    ascendc_assert(AscendC::GetUserWorkspace(workspace) == workspace);
    ascendc_assert(workspace - GetSysWorkSpacePtr() == 16 << 20);

    AscendC::GlobalTensor<T> out;
    out.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
    for (int64_t index = 0; index < data.count; ++index) {
        const T sum = reinterpret_cast<__gm__ T*>(x)[index] + kSteps * *reinterpret_cast<__gm__ T*>(shift);
        out.SetValue(index, kNegates ? -sum : sum);
    }
    AscendC::DataCacheCleanAndInvalid<T, AscendC::CacheLine::ENTIRE_DATA_CACHE>(out);
}
