#include "core/current_core.h"

#include "core/local_stores.h"
#include "cubegroup/core/identity.h"
#include "report/core_record.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
int32_t g_coreType = AscendC::MIX;
int64_t block_idx = 0;
int64_t block_num = 0;
// NOLINTEND(readability-identifier-naming)

namespace cubegroup {
namespace detail {

CurrentCore gCore;

void BeginBlock(int block) {
    g_coreType = gCore.IsAic() ? AscendC::AIC : AscendC::AIV;
    block_idx = block;
    block_num = gCore.shape.blocks;
    gCore.subBlock = gCore.IsAic() ? 0 : gCore.id.index % gCore.shape.aivsPerBlock;
    gCore.hasGroups = false;
    gCore.registers = {};
    gCore.hasMatmulSessions = false;
    gCore.hasMatmulClients = false;
    gCurrentPipe = nullptr;
}

namespace {

const CurrentCore& RunningCore() {
    if (gRecord == nullptr) {
        ThrowOutsideKernel({});
    }
    return gCore;
}

}  // namespace
}  // namespace detail

int LaunchedAics() {
    return detail::RunningCore().shape.aics;
}

int LaunchedAivs() {
    return detail::RunningCore().shape.aivs;
}

}  // namespace cubegroup

namespace AscendC {

void InitSocState() {
    cubegroup::detail::gCore.registers = {.systemWorkspace =
                                              cubegroup::detail::RunningCore().registers.systemWorkspace};
}

int64_t GetBlockIdx() {
    return block_idx * GetTaskRatio() + GetSubBlockIdx();
}

int64_t GetBlockNum() {
    return cubegroup::detail::RunningCore().shape.blocks;
}

int64_t GetSubBlockIdx() {
    return cubegroup::detail::RunningCore().subBlock;
}

int64_t GetTaskRatio() {
    const auto& core = cubegroup::detail::RunningCore();
    return core.IsAic() ? 1 : core.shape.aivsPerBlock;
}

}  // namespace AscendC
