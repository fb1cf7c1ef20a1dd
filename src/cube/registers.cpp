// The calls that set the cube's registers. A later call uses the values that they have at its issue.
#include <bit>

#include "core/core.h"
#include "cubegroup/cube/raw_call.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

CubeRegisters& CubeRegistersAt(SourceLine at) {
    Enter(at);
    return gCore.registers.cube;
}

/// From a pointer, an offset, or the low bits of either. The store begins on a page.
uint32_t OffsetInFixpipeBuffer(uint64_t address) {
    constexpr uint32_t kSmallestPage = 4096;
    const std::optional<LocalAddress> place = gCore.memory.Find(reinterpret_cast<const void*>(address));
    return place && place->store == Store::FixpipeBuffer ? place->offset
                                                         : static_cast<uint32_t>(address % kSmallestPage);
}

}  // namespace

void SetLoadPadding(uint64_t bits, SourceLine at) {
    CubeRegistersAt(at).padding = static_cast<uint32_t>(bits);
}

void SetNdMatrices(uint16_t count, uint16_t sourceStride, uint16_t targetStride, SourceLine at) {
    CubeRegistersAt(at).ndMatrices = {count, sourceStride, targetStride};
}

void SetFixpipeTables(uint64_t slopesAddress, uint64_t scalesAddress, bool clearsUnitFlags, SourceLine at) {
    CubeRegisters& registers = CubeRegistersAt(at);
    registers.slopesOffset = OffsetInFixpipeBuffer(slopesAddress);
    registers.scalesOffset = OffsetInFixpipeBuffer(scalesAddress);
    registers.clearedUnitFlags = clearsUnitFlags;
    if (clearsUnitFlags) {
        for (UnitFlag& flag : registers.unitFlags) {
            if (flag.isFull) {
                flag = {};
            }
        }
    }
}

void SetLeakySlope(float slope, SourceLine at) {
    CubeRegistersAt(at).leakySlope = slope;
}

void SetPackedRegister(CubeRegister which, uint64_t bits, SourceLine at) {
    const auto shorts = std::bit_cast<std::array<uint16_t, 4>>(bits);
    const auto bytes = std::bit_cast<std::array<uint8_t, 8>>(bits);
    switch (which) {
        case CubeRegister::LeftFeatureMap:
        case CubeRegister::RightFeatureMap:
            CubeRegistersAt(at).featureMaps[which == CubeRegister::LeftFeatureMap ? 0 : 1] = {
                shorts[1], shorts[0], bytes[4], bytes[5], bytes[6], bytes[7]};
            break;
        case CubeRegister::LoadRepeat: CubeRegistersAt(at).repeat = {shorts[0], bytes[2], bytes[3] % 2 != 0}; break;
        case CubeRegister::NdMatrices: SetNdMatrices(shorts[0], shorts[1], shorts[2], at); break;
        case CubeRegister::FixpipeTables:
            SetFixpipeTables(bytes[0] * kSlopesUnit, bytes[1] * kScalesUnit, bits >> 63 != 0, at);
            break;
    }
}

uint64_t PackedFixpipeTables(SourceLine at) {
    const CubeRegisters& registers = CubeRegistersAt(at);
    return registers.slopesOffset / kSlopesUnit | registers.scalesOffset / kScalesUnit << 8 |
           static_cast<uint64_t>(registers.clearedUnitFlags) << 63;
}

}  // namespace cubegroup::detail

namespace AscendC {

using cubegroup::detail::CallSite;
using cubegroup::detail::CubeRegistersAt;

void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[PAD_SIZE], const FmatrixMode& fmatrixMode,
                CallSite at) {
    CubeRegistersAt(at).featureMaps[fmatrixMode == FmatrixMode::FMATRIX_LEFT ? 0 : 1] = {
        l1H, l1W, padList[0], padList[1], padList[2], padList[3]};
}

void SetLoadDataBoundary(uint32_t boundaryValue, CallSite at) {
    constexpr uint32_t kLowest = 1024;
    CubeRegistersAt(at).l1Boundary = boundaryValue;
    if (boundaryValue != 0 && (boundaryValue < kLowest || boundaryValue % cubegroup::detail::kBlockBytes != 0)) {
        cubegroup::detail::Fault(
            cubegroup::detail::rule::kInvalidOperand,
            "sets a boundary of {} bytes for 3D loads\nit must be 0, or a multiple of 32 from {} on", boundaryValue,
            kLowest);
    }
}

void SetLoadDataRepeat(const LoadDataRepeatParam& repeatParams, CallSite at) {
    CubeRegistersAt(at).repeat = {repeatParams.repeatStride, repeatParams.repeatTime, repeatParams.repeatMode != 0};
}

void SetHF32Mode(bool hf32Mode, CallSite at) {
    CubeRegistersAt(at).hf32 = hf32Mode;
}

void SetHF32TransMode(bool hf32TransMode, CallSite at) {
    CubeRegistersAt(at).hf32TiesAway = hf32TransMode;
}

void SetFixpipePreQuantFlag(uint64_t config, CallSite at) {
    CubeRegistersAt(at).scalarScale = config;
}

}  // namespace AscendC
