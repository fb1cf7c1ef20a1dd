// The plain compiler builds this, as C++17 and with the old string ABI.
#include "aclrtlaunch_triple.h"
#include "on_device.h"
#include "tiling/tiling_api.h"

static_assert(__cplusplus == 201703L);

int main() {
    const auto* platform = platform_ascendc::PlatformAscendCManager::GetInstance("Ascend910B1");
    matmul_tiling::MatmulApiTiling tiler(*platform);
    tiler.SetShape(32, 32, 32);
    tiler.SetOrgShape(32, 32, 32);
    optiling::TCubeTiling tiling;
    std::vector<uint8_t> saved(tiling.GetDataSize());
    if (tiler.GetTiling(tiling) != 0 || tiling.get_M() != 32) {
        return 1;
    }
    tiling.SaveToBuffer(saved.data(), saved.size());

    void* workspace = nullptr;
    aclrtMalloc(&workspace, platform->GetLibApiWorkSpaceSize() + 1024, ACL_MEM_MALLOC_HUGE_FIRST);
    return RunOnTwos([&](uint8_t* values) { ACLRT_LAUNCH_KERNEL(triple)(1, nullptr, values, workspace); });
}
