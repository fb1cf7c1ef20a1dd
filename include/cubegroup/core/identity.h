// Which core the kernel is running on.
#pragma once

#include <cstdint>

#include "cubegroup/base/qualifiers.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
/// AscendC::AIC or AscendC::AIV on a core, and AscendC::MIX on the host.
/// Where a source needs it as a constant, cubegroup-c++ compiles that source for each kind of core.
extern int32_t g_coreType;
/// The index of the core's block: an AIC and its AIVs share one.
extern int64_t block_idx;
/// The number of blocks in the launch.
extern int64_t block_num;

#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV
#define ASCEND_IS_AIC (::g_coreType == ::AscendC::AIC)
#define ASCEND_IS_AIV (::g_coreType == ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC (::g_coreType != ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV (::g_coreType != ::AscendC::AIV)

namespace AscendC {

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;
using ::g_coreType;
// NOLINTEND(readability-identifier-naming)

/// What cubegroup-c++ writes for `g_coreType` in a compilation for one kind of core.
inline constexpr int32_t kCubegroupOnAic = AIC;
inline constexpr int32_t kCubegroupOnAiv = AIV;

/// The core's index among the cores of its kind.
int64_t GetBlockIdx();

/// The number of blocks, the same on every core. Under Device::Launch it is the number of AICs.
int64_t GetBlockNum();

/// An AIV's index within its block; 0 on an AIC.
int64_t GetSubBlockIdx();

/// On an AIV, the AIVs in a block (under Device::Launch, AIVs / AICs rounded up); 1 on an AIC.
int64_t GetTaskRatio();

/// Restores the core's atomic mode and vector mask to what a kernel starts with.
void InitSocState();

/// Other spellings of GetTaskRatio.
inline int64_t GetTaskRation() {
    return GetTaskRatio();
}
inline int64_t GetSubBlockNum() {
    return GetTaskRatio();
}

}  // namespace AscendC

using AscendC::kCubegroupOnAic;
using AscendC::kCubegroupOnAiv;

namespace cubegroup {

/// In a kernel, the number of AICs that run it.
int LaunchedAics();

/// In a kernel, the number of AIVs that run it.
int LaunchedAivs();

}  // namespace cubegroup
