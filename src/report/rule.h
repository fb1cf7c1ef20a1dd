// The names of the rules. They are a contract with users' scripts, and each has a section in docs/diagnostics.md.
#pragma once

namespace cubegroup::detail {

struct Rule {
    const char* name = nullptr;
};

namespace rule {

inline constexpr Rule kDeadlock{"deadlock"};
inline constexpr Rule kCoreCrashed{"core-crashed"};
inline constexpr Rule kTimeout{"timeout"};
inline constexpr Rule kStalled{"stalled"};
inline constexpr Rule kInvalidGroup{"invalid-group"};
inline constexpr Rule kInvalidBarrier{"invalid-barrier"};
inline constexpr Rule kWorkspaceNotCleared{"workspace-not-cleared"};
inline constexpr Rule kQueueAssignedTwice{"queue-assigned-twice"};
inline constexpr Rule kQueueOutOfRange{"queue-out-of-range"};
inline constexpr Rule kQueueNotAssigned{"queue-not-assigned"};
inline constexpr Rule kQueueAbandoned{"queue-abandoned"};
inline constexpr Rule kMessageNotFreed{"message-not-freed"};
inline constexpr Rule kMergeMismatch{"merge-mismatch"};
inline constexpr Rule kInvalidMessage{"invalid-message"};
inline constexpr Rule kInvalidTiling{"invalid-tiling"};
inline constexpr Rule kInvalidMatmul{"invalid-matmul"};
inline constexpr Rule kInvalidTensorQueue{"invalid-tensor-queue"};
inline constexpr Rule kOutOfBounds{"out-of-bounds"};
inline constexpr Rule kBufferOverflow{"buffer-overflow"};
inline constexpr Rule kInvalidOperand{"invalid-operand"};
inline constexpr Rule kInvalidSync{"invalid-sync"};
inline constexpr Rule kFlagOverflow{"flag-overflow"};
inline constexpr Rule kUnsupported{"unsupported"};

}  // namespace rule
}  // namespace cubegroup::detail
