#include "core/core.h"

#include "cubegroup/core/identity.h"
#include "report/core_record.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
int32_t g_coreType = AscendC::MIX;
int64_t block_idx = 0;
int64_t block_num = 0;
// NOLINTEND(readability-identifier-naming)

namespace cubegroup {
namespace detail {

Core gCore;

SourceLine LastCallLine() {
    return gRecord != nullptr ? gRecord->at : SourceLine{};
}

void Core::BeginBlock(int block) {
    g_coreType = IsAic() ? AscendC::AIC : AscendC::AIV;
    block_idx = block;
    block_num = shape.blocks;
    subBlock = IsAic() ? 0 : id.index % shape.aivsPerBlock;
    hasGroups = false;
    hasMatmulSessions = false;
    hasMatmulClients = false;
    servesGroup = false;
    registers = {};
    currentPipe = nullptr;
    memory.BeginBlock();
    Tell([](Observer& observer) { observer.BeginBlock(); });
}

void Core::EndBlock() {
    eventIds.Reset("the kernel's end", gRecord->at);
    Tell([](Observer& observer) { observer.EndBlock(); });
    pipes.EndBlock();
}

namespace {

Core& RunningCore() {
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
    cubegroup::detail::RunningCore().registers.RestoreMaskAndAtomics();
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
