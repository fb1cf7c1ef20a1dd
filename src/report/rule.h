// The names of the rules. They are a contract with users' scripts, and each has a section in docs/diagnostics.md.
#pragma once

#include <array>

#include "cubegroup/report/report.h"

namespace cubegroup::detail {

struct Rule {
    const char* name = nullptr;
};

namespace rule {

inline constexpr Rule kDeadlock{"deadlock"};
inline constexpr Rule kCoreCrashed{"core-crashed"};
inline constexpr Rule kCorruptedState{"corrupted-state"};
inline constexpr Rule kOutputLost{"output-lost"};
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

/// The rules of a checked build, which can be turned off. OutOfBounds is the part of that rule for scalar accesses. An
/// entry that ends in Warning is the part of its rule that a kernel can break and still run here.
#define CUBEGROUP_FOR_EACH_CHECKED_RULE(X)                        \
    X(StaleRead, "stale-read", Error)                             \
    X(UncleanedWrite, "uncleaned-write", Error)                   \
    X(LineConflict, "line-conflict", Error)                       \
    X(StalePoll, "stale-poll", Error)                             \
    X(DataRace, "data-race", Error)                               \
    X(OutOfBounds, "out-of-bounds", Error)                        \
    X(Misaligned, "misaligned", Error)                            \
    X(CopyLimit, "copy-limit", Error)                             \
    X(OperandOverlap, "operand-overlap", Error)                   \
    X(FlagUnpaired, "flag-unpaired", Error)                       \
    X(UninitializedRead, "uninitialized-read", Warning)           \
    X(CheckIncomplete, "check-incomplete", Warning)               \
    X(PipeRace, "pipe-race", Warning)                             \
    X(FlagOrder, "flag-order", Warning)                           \
    X(NotOnChip, "not-on-chip", Warning)                          \
    X(ScratchSize, "scratch-size", Warning)                       \
    X(TruncatedArgument, "truncated-argument", Warning)           \
    X(BufferOverflowWarning, "buffer-overflow", Warning)          \
    X(OutOfBoundsWarning, "out-of-bounds", Warning)               \
    X(FlagOverflowWarning, "flag-overflow", Warning)              \
    X(FlagUnpairedWarning, "flag-unpaired", Warning)              \
    X(MisalignedWarning, "misaligned", Warning)                   \
    X(InvalidTensorQueueWarning, "invalid-tensor-queue", Warning) \
    X(InvalidOperandWarning, "invalid-operand", Warning)          \
    X(OperandOverlapWarning, "operand-overlap", Warning)          \
    X(InvalidTilingWarning, "invalid-tiling", Warning)            \
    X(InvalidMatmulWarning, "invalid-matmul", Warning)            \
    X(NonFinite, "non-finite", Advice)                            \
    X(BankConflict, "bank-conflict", Advice)                      \
    X(SmallTransfer, "small-transfer", Advice)                    \
    X(GmAlignment, "gm-alignment", Advice)                        \
    X(SameAddress, "same-address", Advice)                        \
    X(DcacheCapacity, "dcache-capacity", Advice)                  \
    X(FloatCube, "float-cube", Advice)                            \
    X(QueueDepth, "queue-depth", Advice)                          \
    X(HalfReduce, "half-reduce", Advice)                          \
    X(TilingPadding, "tiling-padding", Advice)

struct CheckedRuleInfo {
    Rule rule;
    Severity severity;
};

#define CUBEGROUP_RULE_ID(Id, name, severity) Id,
#define CUBEGROUP_RULE_INFO(Id, name, severity) CheckedRuleInfo{{name}, Severity::severity},
enum class CheckedRule : uint8_t { CUBEGROUP_FOR_EACH_CHECKED_RULE(CUBEGROUP_RULE_ID) };
inline constexpr std::array kCheckedRules{CUBEGROUP_FOR_EACH_CHECKED_RULE(CUBEGROUP_RULE_INFO)};
#undef CUBEGROUP_RULE_ID
#undef CUBEGROUP_RULE_INFO

}  // namespace cubegroup::detail
