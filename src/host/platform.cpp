#include "cubegroup/host/platform.h"

#include <cstdlib>

#include "base/names.h"
#include "host/acl_call.h"
#include "host/platform_names.h"

namespace platform_ascendc {
namespace {

using cubegroup::Arch;
namespace cg = cubegroup::detail;

/// `fewerCores` is for the 910B3 and 910B4.
fe::PlatFormInfos ChipOf(Arch arch, bool fewerCores = false) {
    const cg::CoreCounts counts =
        cg::ChooseCoreCounts({.arch = arch}, fewerCores ? cg::CoreCounts{20, 40} : cg::DescriptionOf(arch).cores);
    return {arch, static_cast<uint32_t>(counts.aics), static_cast<uint32_t>(counts.aivs)};
}

}  // namespace

fe::PlatFormInfos ChipNamed(const std::string& given) {
    const std::string name = cg::Lowered(given);
    if (name.empty()) {
        return ChipOf(cg::gProgramArch);
    }
    if (name.starts_with("ascend950") || name.starts_with("ascend910_95")) {
        return ChipOf(Arch::Ascend950);
    }
    if (name.starts_with("ascend910b") || name.starts_with("ascend910_93")) {
        return ChipOf(Arch::Ascend910B, name.starts_with("ascend910b3") || name.starts_with("ascend910b4"));
    }
    throw cubegroup::UsageError(
        fmt::format("cubegroup does not model '{}'; it has Ascend910B1 to B4, Ascend910_93 and Ascend950", given));
}

namespace {

fe::PlatFormInfos ChipOrExit(const std::string& name) {
    fe::PlatFormInfos chip;
    if (cg::AclCall("PlatformAscendC", [&] { chip = ChipNamed(name); }) != ACL_SUCCESS) {
        cg::ExitUnlessGuest();  // Callers do not test for null.
        throw cubegroup::UsageError(cg::RecentHostError());
    }
    return chip;
}

}  // namespace

PlatformAscendC::PlatformAscendC(fe::PlatFormInfos* platformInfo)
    : chip_(platformInfo != nullptr ? *platformInfo : ChipOrExit("")) {}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const {
    const cubegroup::LocalCapacities stores = cubegroup::CapacitiesOf(chip_.arch);
    switch (memType) {
        case CoreMemType::L0_A: size = stores.l0a; break;
        case CoreMemType::L0_B: size = stores.l0b; break;
        case CoreMemType::L0_C: size = stores.l0c; break;
        case CoreMemType::L1: size = stores.l1; break;
        case CoreMemType::UB: size = stores.ub - reservedUb_; break;
        case CoreMemType::BT: size = stores.biasTable; break;
        // These three are nominal: nothing here depends on them.
        case CoreMemType::L2: size = uint64_t{192} << 20; break;
        case CoreMemType::HBM: size = uint64_t{64} << 30; break;
        case CoreMemType::FB: size = 2048; break;
        default: size = 0; cg::FailProgram("GetCoreMemSize: there is no such kind of memory");
    }
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* customSocVersion) {
    static fe::PlatFormInfos chip = ChipOrExit(customSocVersion != nullptr ? customSocVersion : "");
    static PlatformAscendC platform(&chip);
    return &platform;
}

}  // namespace platform_ascendc
