// What host code may ask about the chip.
#pragma once

#include <cstdint>

#include "cubegroup/base/arch.h"

namespace fe {

enum class LocalMemType : uint8_t { L0_A = 0, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

/// A chip, as a tiling function is given it.
struct PlatFormInfos {
    uint32_t GetCoreNum() const { return aivs; }
    void GetLocalMemSize(LocalMemType type, uint64_t& size) const;

    /// "AiCore", "CubeCore" or "VectorCore".
    template <class Text>
    uint32_t GetCoreNumByType(const Text& type) const {
        return type[0] == 'V' ? aivs : aics;
    }

    /// A line of the chip's description, such as "version" and "Short_SoC_version". False if it has none.
    template <class Label, class Key, class Text>
    bool GetPlatformRes(const Label& label, const Key& key, Text& value) const {
        const char* found = Resource(&label[0], &key[0]);
        value = found != nullptr ? found : "";
        return found != nullptr;
    }
    template <class Label, class Key, class Text>
    bool GetPlatformResWithLock(const Label& label, const Key& key, Text& value) const {
        return GetPlatformRes(label, key, value);
    }

    // For cubegroup's own use. The text lasts until the thread's next call.
    const char* Resource(const char* label, const char* key) const;
    cubegroup::Arch arch = cubegroup::Arch::Ascend910B;
    uint32_t aics = 0;
    uint32_t aivs = 0;
};

}  // namespace fe

/// An architecture, by the number in __NPU_ARCH__.
enum class NpuArch : uint32_t {
    DAV_1001 = 1001,
    DAV_2002 = 2002,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3003 = 3003,
    DAV_3102 = 3102,
    DAV_3113 = 3113,
    DAV_3510 = 3510,
    DAV_5102 = 5102,
    DAV_RESV = 0xffff
};

namespace platform_ascendc {

/// A kind of memory.
enum class CoreMemType : uint8_t { L0_A = 0, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

/// UB to set aside.
enum class ReservedSize : uint8_t { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

/// A family of chips. As on the card, an Ascend910_93 says that it is ASCEND910B.
enum class SocVersion : int32_t {
    ASCEND910 = 0,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_55,
    ASCEND910_95 = ASCEND950,
    AS31XM1 = 6,
    ASCEND031,
    ASCEND035,
    ASCEND310,
    ASCEND610,
    ASCEND610Lite,
    ASCEND910_93,
    BS9SX1A,
    BS9SX2A,
    HI3796CV300CS,
    HI3796CV300ES,
    MC61AM21A,
    MC62,
    MC62CM12A = MC62,
    SD3403 = 19,
    KIRINX90,
    KIRIN9030,
    MC32DM11A,
    ASCEND350,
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

    /// Vector cores apart from the AIVs, which neither architecture has.
    uint32_t GetCoreNumVector() const { return 0; }

    /// The bytes of one repeat, or of one vector register.
    uint32_t GetVecRegLen() const { return 256; }

    NpuArch GetCurNpuArch() const {
        return chip_.arch == cubegroup::Arch::Ascend950 ? NpuArch::DAV_3510 : NpuArch::DAV_2201;
    }
    SocVersion GetSocVersion() const {
        return chip_.arch == cubegroup::Arch::Ascend950 ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
    }

    /// In bytes.
    void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const;

    /// Takes that much from what GetCoreMemSize gives for UB. The last call counts.
    void ReserveLocalMemory(ReservedSize size) { reservedUb_ = uint32_t{8192} << static_cast<int>(size); }

    /// The workspace to set aside for the system, for cube groups and for barriers. Arch 3510 has no figure for the
    /// last two, and gives UINT32_MAX.
    uint32_t GetLibApiWorkSpaceSize() const { return uint32_t{16} << 20; }
    uint32_t GetResCubeGroupWorkSpaceSize() const {
        return chip_.arch == cubegroup::Arch::Ascend950 ? UINT32_MAX : uint32_t{1} << 20;
    }
    uint32_t GetResGroupBarrierWorkSpaceSize() const { return GetResCubeGroupWorkSpaceSize(); }

    /// The blocks to launch so that `sliceNum` AIVs run; 0 if the chip has too few AICs for that.
    uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
        if (aicCoreNum == 0 || aivCoreNum < aicCoreNum) {
            return sliceNum;
        }
        const uint32_t blocks = cubegroup::detail::CeilDiv(sliceNum, aivCoreNum / aicCoreNum);
        return blocks <= aicCoreNum ? blocks : 0;
    }
    uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
        return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
    }

    /// For cubegroup's own use.
    const fe::PlatFormInfos& Chip() const { return chip_; }

private:
    fe::PlatFormInfos chip_;
    uint32_t reservedUb_ = 0;
};

/// The way to a PlatformAscendC outside a tiling function.
class PlatformAscendCManager {
public:
    /// The chip of that name, such as "Ascend910B3". Without one, the default Device's. The first call
    /// chooses for the whole program. A chip that cubegroup does not model ends the program with status 1.
    static PlatformAscendC* GetInstance(const char* customSocVersion = nullptr);
};

}  // namespace platform_ascendc
