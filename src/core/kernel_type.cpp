#include "core/kernel_type.h"

#include <algorithm>
#include <cstring>

#include "base/names.h"
#include "cubegroup/base/error.h"
#include "cubegroup/core/identity.h"
#include "cubegroup/core/kernel_tiling_data.h"
#include "memory/gm_access.h"
#include "report/findings.h"

namespace cubegroup::detail {

thread_local TypeProbe* gTypeProbe = nullptr;

uint64_t CurrentTilingKey() {
    return gTypeProbe != nullptr ? gTypeProbe->tilingKey : gCore.shape.tilingKey;
}

void LoadTilingData(void* target, const void* gm, size_t bytes, CallSite at) {
    Enter(at);
    std::memcpy(target, CheckGm({gm, bytes}, Access::Read, "its tiling data"), bytes);
}

void AdviseOnTilingLayout(const char* name, size_t size, size_t smallestSize, SourceLine at) {
    if (smallestSize < size) {
        FlagBetween(CheckedRule::TilingPadding, {at}, {},
                    "reads {}, which takes {} bytes and could take {}\n`cubegroup-tiling layout` gives the order of "
                    "fields for that",
                    name, size, smallestSize);
    }
}

LaunchShape ShapeOf(KernelMetaType type, int blocks, int aics, int aivs) {
    switch (type) {
        case KERNEL_TYPE_AIV_ONLY:
        case KERNEL_TYPE_MIX_AIV_1_0: return {0, std::min(blocks, aivs), blocks};
        case KERNEL_TYPE_AIC_ONLY:
        case KERNEL_TYPE_MIX_AIC_1_0: return {std::min(blocks, aics), 0, blocks};
        case KERNEL_TYPE_MIX_AIC_1_1: return {blocks, blocks, blocks};
        case KERNEL_TYPE_MIX_AIC_1_2: break;
    }
    return {blocks, 2 * blocks, blocks, 2};
}

bool EnterKernel(KernelMetaType type, bool stated, CallSite at) {
    if (gRecord != nullptr) {
        return !stated || AdoptKernelType(type, at);
    }
    if (gTypeProbe == nullptr) {
        throw UsageError(ToString(at) +
                         ": a kernel was called like a function; launch it with <<<blocks, 0, stream>>>");
    }
    gTypeProbe->type = type;
    gTypeProbe->stated = stated;
    return false;
}

bool AdoptKernelType(KernelMetaType type, CallSite at) {
    Enter(at);
    LaunchShape& shape = gCore.shape;
    if (shape.origin != LaunchOrigin::CpuDebug) {
        return true;
    }
    LaunchShape wanted = ShapeOf(type, shape.blocks, shape.aics, shape.aivs);
    if (wanted.aics > shape.aics || wanted.aivs > shape.aivs || wanted.aics + wanted.aivs == 0) {
        Fault(rule::kUnsupported,
              "runs a kernel whose stated type needs cores that SetKernelMode left out\nuse KernelMode::MIX_MODE");
    }
    if (wanted.aics == shape.aics && wanted.aivs == shape.aivs) {
        return true;
    }
    wanted.origin = shape.origin;
    wanted.tilingKey = shape.tilingKey;
    shape = wanted;
    block_idx = gCore.IsAic() ? gCore.id.index : gCore.id.index / shape.aivsPerBlock;
    gCore.subBlock = 0;
    return gCore.id.index < (gCore.IsAic() ? shape.aics : shape.aivs);
}

}  // namespace cubegroup::detail

uint8_t* GetSysWorkSpacePtr() {
    const cubegroup::detail::Core& core = cubegroup::detail::gCore;
    return core.registers.systemWorkspace != nullptr ? core.registers.systemWorkspace : core.deviceWorkspace;
}

namespace AscendC {

void SetSysWorkspace(uint8_t* workspace, cubegroup::detail::CallSite at) {
    cubegroup::detail::Enter(at);
    cubegroup::detail::gCore.registers.systemWorkspace = workspace;
}

uint8_t* GetUserWorkspace(uint8_t* workspace, cubegroup::detail::CallSite at) {
    using namespace cubegroup::detail;
    Enter(at);
    const std::optional<Allocation> allocation = gGm.map.Find(workspace);
    const bool hasRoom = allocation && gGm.map.OffsetOf(workspace) + kSystemWorkspaceBytes <
                                           gGm.map.OffsetOf(allocation->start) + allocation->bytes;
    return hasRoom && gCore.shape.origin != LaunchOrigin::CpuDebug ? workspace + kSystemWorkspaceBytes : workspace;
}

}  // namespace AscendC
