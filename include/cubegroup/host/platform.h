// What host code may ask about the chip.
#pragma once

#include <cstdint>

#include "cubegroup/base/arch.h"

namespace fe {

/// A chip, as a tiling function is given it.
struct PlatFormInfos {
    cubegroup::Arch arch = cubegroup::Arch::Ascend910B;
    uint32_t aics = 0;
    uint32_t aivs = 0;
};

}  // namespace fe

namespace platform_ascendc {

/// A kind of memory.
enum class CoreMemType : uint8_t { L0_A = 0, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

/// A family of chips.
enum class SocVersion : int32_t {
    ASCEND910 = 0,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    RESERVED_VERSION = 99999
};

/// One chip. Its core counts are those of CUBEGROUP_AIC and CUBEGROUP_AIV, if they are set.
class PlatformAscendC {
public:
    /// Null is the default Device's chip.
    explicit PlatformAscendC(fe::PlatFormInfos* platformInfo);

    uint32_t GetCoreNumAic() const { return chip_.aics; }
    uint32_t GetCoreNumAiv() const { return chip_.aivs; }
    uint32_t GetCoreNum() const { return chip_.aivs; }

    SocVersion GetSocVersion() const {
        return chip_.arch == cubegroup::Arch::Ascend950 ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
    }

    /// In bytes.
    void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const;

    /// The workspace to set aside for the system, for cube groups and for barriers. Arch 3510 has no figure for the
    /// last two, and gives UINT32_MAX.
    uint32_t GetLibApiWorkSpaceSize() const { return uint32_t{16} << 20; }
    uint32_t GetResCubeGroupWorkSpaceSize() const {
        return chip_.arch == cubegroup::Arch::Ascend950 ? UINT32_MAX : uint32_t{1} << 20;
    }
    uint32_t GetResGroupBarrierWorkSpaceSize() const { return GetResCubeGroupWorkSpaceSize(); }

    /// The blocks to launch so that `sliceNum` AIVs run.
    uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
        const bool paired = aicCoreNum > 0 && aivCoreNum >= aicCoreNum;
        return paired ? cubegroup::detail::CeilDiv(sliceNum, aivCoreNum / aicCoreNum) : sliceNum;
    }
    uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
        return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
    }

    /// For cubegroup's own use.
    const fe::PlatFormInfos& Chip() const { return chip_; }

private:
    fe::PlatFormInfos chip_;
};

/// The way to a PlatformAscendC outside a tiling function.
class PlatformAscendCManager {
public:
    /// The chip of that name, such as "Ascend910B3". Without one: the chip that was last named, or else the default
    /// Device's. A chip that cubegroup does not model ends the program with status 1.
    static PlatformAscendC* GetInstance(const char* customSocVersion = nullptr);
};

}  // namespace platform_ascendc
