#include "core/kernel_type.h"

#include <algorithm>

#include "base/names.h"
#include "cubegroup/base/error.h"
#include "cubegroup/core/identity.h"
#include "report/core_record.h"

namespace cubegroup::detail {

thread_local TypeProbe* gTypeProbe = nullptr;

uint64_t CurrentTilingKey() {
    return gTypeProbe != nullptr ? gTypeProbe->tilingKey : gCore.shape.tilingKey;
}

LaunchShape ShapeOf(KernelMetaType type, int blocks, int aics, int aivs) {
    switch (type) {
        case KERNEL_TYPE_AIV_ONLY:
        case KERNEL_TYPE_MIX_AIV_1_0: return {0, std::min(blocks, aivs), blocks};
        case KERNEL_TYPE_AIC_ONLY:
        case KERNEL_TYPE_MIX_AIC_1_0: return {std::min(blocks, aics), 0, blocks};
        case KERNEL_TYPE_MIX_AIC_1_1: return {blocks, blocks, blocks};
        case KERNEL_TYPE_MIX_VECTOR_CORE:
            throw UsageError("KERNEL_TYPE_MIX_VECTOR_CORE is for chips that cubegroup does not model");
        case KERNEL_TYPE_MIX_AIC_1_2: break;
    }
    return {blocks, 2 * blocks, blocks, 2};
}

const char* gKernelName = nullptr;

bool EnterKernel(KernelMetaType type, bool stated, CallSite at, const char* name) {
    if (gRecord != nullptr) {
        gKernelName = name;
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

void RefuseVectorCodeOnAic(CallSite at) {
    Enter(at);
    if (gCore.IsAic()) {
        Fault(rule::kUnsupported,
              "runs a kernel that was compiled only for the vector cores\nthe kernel, and a launch that instantiates "
              "it, must be there under __DAV_C220_CUBE__ too");
    }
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
