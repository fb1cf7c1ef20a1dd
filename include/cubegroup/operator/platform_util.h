// The toolkit's short ways to a chip's figures, from a TilingContext or a TilingParseContext.
#pragma once

#include "cubegroup/operator/contexts.h"
#include "cubegroup/operator/math_util.h"

namespace Ops::Base {

template <class Context>
uint32_t GetAivCoreNum(const Context* context) {
    return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
}

template <class Context>
uint32_t GetAicCoreNum(const Context* context) {
    return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic();
}

template <class Context>
uint32_t GetWorkspaceSize(const Context* context) {
    return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize();
}

template <class Context>
uint32_t GetUbSize(const Context* context) {
    uint64_t bytes = 0;
    platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
        .GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
    return static_cast<uint32_t>(bytes);
}

// The toolkit gives these figures for every chip.

template <class Context>
uint32_t GetUbBlockSize(const Context* /*context*/) {
    return GetUbBlockSize();
}

template <class Context>
uint32_t GetVRegSize(const Context* /*context*/) {
    return GetVRegSize();
}

template <class Context>
uint32_t GetCacheLineSize(const Context* /*context*/) {
    return 256;
}

template <class Context>
uint32_t GetSectorCacheLineSize(const Context* /*context*/) {
    return 128;
}

template <class Context>
uint32_t GetNddmaDcacheSize(const Context* /*context*/) {
    return 8 * 1024;
}

template <class Context>
uint32_t GetSimtMaxThreadNum(const Context* /*context*/) {
    return 2048;
}

template <class Context>
uint32_t GetSimtMaxDCacheSize(const Context* /*context*/) {
    return 128 * 1024;
}

}  // namespace Ops::Base
