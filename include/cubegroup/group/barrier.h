#pragma once

#include <cstdint>

#include "cubegroup/base/call_site.h"
#include "cubegroup/base/qualifiers.h"
#include "cubegroup/group/message.h"

namespace cubegroup::detail {

/// The part of GroupBarrier that does not depend on its template argument.
class BarrierPort {
public:
    BarrierPort(uint8_t* workspace, uint32_t arrivers, uint32_t waiters, SourceLine at);

    void Arrive(uint32_t index, SourceLine at);
    void Wait(uint32_t index, SourceLine at);
    uint64_t Bytes() const;

private:
    void Join();

    uint8_t* workspace_;
    uint32_t arrivers_;
    uint32_t waiters_;
};

}  // namespace cubegroup::detail

namespace AscendC {

/// Makes one set of AIVs wait for another, round after round. Its calls do nothing on an AIC.
template <PipeMode pipeMode>
class GroupBarrier {
    static_assert(pipeMode == PipeMode::MTE3_MODE, "GroupBarrier supports only PipeMode::MTE3_MODE");

public:
    /// `groupWorkspace` is zeroed, aligned to 512 bytes, and GetWorkspaceLen() long. Both sizes are positive.
    GroupBarrier(GM_ADDR groupWorkspace, uint32_t arriveSizeIn, uint32_t waitSizeIn,
                 cubegroup::detail::CallSite at = {})
        : port_(groupWorkspace, arriveSizeIn, waitSizeIn, at) {}

    /// Signals for this round, once every waiter has passed the round before.
    void Arrive(uint32_t arriveIndex, cubegroup::detail::CallSite at = {}) { port_.Arrive(arriveIndex, at); }

    /// Blocks until every arriver has signalled for this round.
    void Wait(uint32_t waitIndex, cubegroup::detail::CallSite at = {}) { port_.Wait(waitIndex, at); }

    /// 512 bytes for each arriver or each waiter, whichever are more.
    uint64_t GetWorkspaceLen() const { return port_.Bytes(); }

private:
    cubegroup::detail::BarrierPort port_;
};

}  // namespace AscendC
