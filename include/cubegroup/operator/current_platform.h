// The way to the chip that the toolkit's `opdev/platform.h` gives. It describes the default Device.
#pragma once

#include <string>

#include "cubegroup/operator/graph_types.h"
#include "cubegroup/operator/platform_info.h"

namespace op {

enum class SocVersion : int32_t {
    ASCEND910 = 0,
    ASCEND910B,
    ASCEND910_93,
    ASCEND910_95,
    ASCEND950 = ASCEND910_95,
    ASCEND910E = 4,
    ASCEND310,
    ASCEND310P,
    ASCEND310B,
    ASCEND310C,
    ASCEND610LITE,
    KIRINX90,
    KIRIN9030,
    ASCEND350,
    RESERVED_VERSION = 99999
};

class PlatformInfo {
public:
    SocVersion GetSocVersion() const {
        return GetCurNpuArch() == NpuArch::DAV_3510 ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
    }
    /// "Ascend910B1".
    std::string GetSocLongVersion() const { return chip_.Resource("version", "SoC_version"); }
    NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(chip_.arch); }
    int32_t GetDeviceId() const { return 0; }
    bool Valid() const { return true; }

    /// In bytes.
    int64_t GetBlockSize() const { return 32; }
    uint32_t GetCubeCoreNum() const { return chip_.aics; }
    uint32_t GetVectorCoreNum() const { return chip_.aivs; }
    fe::PlatFormInfos* GetPlatformInfos() const { return &chip_; }

private:
    mutable fe::PlatFormInfos chip_ = platform_ascendc::PlatformAscendC(nullptr).Chip();
};

inline const PlatformInfo& GetCurrentPlatformInfo() {
    static const PlatformInfo info;
    return info;
}

/// "Ascend910B".
ge::AscendString ToString(SocVersion version);

}  // namespace op
