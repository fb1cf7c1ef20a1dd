// Calls that make the AIVs take turns in the order of their indices, so that atomic sums are the same in every run.
#pragma once

#include "cubegroup/core/tensor_ref.h"

namespace cubegroup::detail {

enum class TurnCall : uint8_t { Begin, Await, Pass };

void UseBlockOrder(TurnCall call, const int32_t* gm, const LocalSpan& ub, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Comes before the other two. GM has 32 bytes for each AIV and need not be zeroed. UB has 32 bytes more.
inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gmWorkspace,
                                          const LocalTensor<int32_t>& ubWorkspace,
                                          cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::UseBlockOrder(cubegroup::detail::TurnCall::Begin, gmWorkspace.GetPhyAddr(), ubWorkspace.Span(),
                                     at);
}

/// Waits for this AIV's turn. The first AIV has the first turn, and follows the last from then on.
inline void WaitPreBlock(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                         cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::UseBlockOrder(cubegroup::detail::TurnCall::Await, gmWorkspace.GetPhyAddr(), ubWorkspace.Span(),
                                     at);
}

/// Ends the turn, when the work of every pipe has ended.
inline void NotifyNextBlock(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                            cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::UseBlockOrder(cubegroup::detail::TurnCall::Pass, gmWorkspace.GetPhyAddr(), ubWorkspace.Span(),
                                     at);
}

}  // namespace AscendC
