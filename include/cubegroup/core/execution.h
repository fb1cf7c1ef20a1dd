// Small calls about where and how a kernel runs.
#pragma once

#include <cstdint>

#include "cubegroup/base/arch.h"
#include "cubegroup/core/identity.h"

namespace AscendC {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"  // AIC and AIV are also the values of g_coreType.
enum class EngineType : uint8_t { AIC = 1, AIV = 2 };
#pragma GCC diagnostic pop

/// Calls the function on one kind of core. In spite of the name, it has ended when this returns.
template <EngineType engine, auto funPtr, class... Args>
void Async(Args... args) {
    if (ASCEND_IS_AIC == (engine == EngineType::AIC)) {
        funPtr(args...);
    }
}

/// Only takes time on the chip.
template <int count = 1>
void Nop() {}

/// They mark the part of a kernel that the vendor's profiler measures. cubegroup's profile has all of it.
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

/// 0x220 for arch 2201, and 0x310 for arch 3510.
template <int kArch = __NPU_ARCH__>
void GetArchVersion(uint32_t& coreVersion) {
    coreVersion = kArch == 3510 ? 0x310 : 0x220;
}

/// An address in the host's code for the caller.
[[gnu::noinline]] inline int64_t GetProgramCounter() {
    return reinterpret_cast<int64_t>(__builtin_return_address(0));
}

}  // namespace AscendC
