// The flags between a core's pipes, run in the order in which the chip would run them.
//
// A wait holds up only its own pipe, so it may come before its set. Whatever is issued to a held pipe queues behind the
// wait, sets included. That is how a kernel can hang although each wait has a set.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/instruction.h"

namespace cubegroup::detail {

/// "flag 0 of MTE2_V".
std::string NameOf(const PipeFlag& flag);

template <class Value>
class PerFlag {
public:
    Value& operator[](const PipeFlag& flag) { return values_[static_cast<size_t>(flag.id)][flag.from][flag.to]; }

private:
    std::array<PerPipe<PerPipe<Value>>, PipeFlag::kIds> values_{};
};

class PipeFlags {
public:
    /// Acts on the instruction's Ordering.
    void Apply(const Instruction& instruction);

    /// Whether the pipe is at a wait whose set has not run.
    bool IsHeld(Pipe pipe) const { return !queues_[pipe].empty(); }

    /// Calls `work` when a held pipe has got past what has been issued to it so far.
    void Defer(Pipe pipe, std::function<void()> work);

    /// When the kernel has returned: judges the flags that are left, and lowers them.
    void EndBlock();

private:
    struct State {
        int raised = 0;         ///< Sets that have run, less the waits that have.
        int balance = 0;        ///< The same, of those that have been issued.
        int kernelBalance = 0;  ///< Of those that the kernel named itself.
        bool listed = false;    ///< In `used_`.
        SourceLine setAt;
        SourceLine kernelAt;  ///< The latest that the kernel named.
    };
    struct Step {
        Ordering ordering;
        SourceLine at;
        uint64_t number;  ///< In program order.
        std::function<void()> work{};
    };
    struct Hang {
        PipeFlag flag;
        SourceLine at;
        std::string why;
        SourceLine there;
    };

    void Count(const Instruction& instruction);
    void Run(Pipe pipe, const Ordering& ordering, SourceLine at);
    bool TryStep(const Ordering& ordering);
    void Resume();
    bool WaitsForItself(Pipe pipe) const;
    /// Lets the oldest wait through, and notes that the chip would stop there.
    void BreakHang(const std::string& why, SourceLine there);
    bool AnyHeld() const;
    void JudgeLeftFlag(const PipeFlag& flag);

    PerPipe<std::vector<Step>> queues_;  ///< Each that is not empty begins with a wait.
    uint64_t steps_ = 0;
    std::vector<PipeFlag> used_;
    std::vector<Hang> hangs_;  ///< Reported at the end, since a wait that has no set at all is a graver fault.
    PerFlag<State> states_;
};

}  // namespace cubegroup::detail
