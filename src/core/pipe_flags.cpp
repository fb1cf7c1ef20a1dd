#include "core/pipe_flags.h"

#include <algorithm>

#include "core/core.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// More instructions than any pipe's queue holds. S stops when one is full.
constexpr size_t kLongestQueue = 65536;

[[noreturn]] void FaultNeverSet(const PipeFlag& flag, SourceLine at) {
    Enter(at);
    Fault(rule::kDeadlock,
          "waits for {}, which it does not set\neach WaitFlag needs a SetFlag of the same event and id", NameOf(flag));
}

}  // namespace

std::string NameOf(const PipeFlag& flag) {
    const std::string event = fmt::format("{}_{}", NameOf(flag.from), NameOf(flag.to));
    return flag.id < PipeFlag::kKernelIds ? fmt::format("flag {} of {}", flag.id, event) : "a flag of " + event;
}

void PipeFlags::Apply(const Instruction& instruction) {
    switch (instruction.ordering.kind) {
        case Ordering::Kind::Set:
        case Ordering::Kind::Wait:
            Count(instruction);
            Run(instruction.pipe, instruction.ordering, instruction.at);
            break;
        case Ordering::Kind::BarrierAll:
            while (AnyHeld()) {
                BreakHang(
                    fmt::format("{} ({}) stops the core first, until every pipe is idle", instruction.name, kThere),
                    instruction.at);
            }
            break;
        case Ordering::Kind::None:
        case Ordering::Kind::Barrier:
        case Ordering::Kind::Signal: break;
    }
}

void PipeFlags::Count(const Instruction& instruction) {
    const Ordering& ordering = instruction.ordering;
    const int change = ordering.kind == Ordering::Kind::Set ? 1 : -1;
    State& state = states_[ordering.flag];
    if (!std::exchange(state.listed, true)) {
        used_.push_back(ordering.flag);
    }
    state.balance += change;
    if (ordering.byKernel) {
        state.kernelBalance += change;
        state.kernelAt = instruction.at;
    }
    if (state.balance < 0 && ordering.flag.to == Pipe::S) {
        FaultNeverSet(ordering.flag, instruction.at);
    }
    if (change < 0) {
        return;
    }
    if (state.balance > 1 && gCore.checked) {
        FlagBetween(
            CheckedRule::FlagOrder, {instruction.at}, {state.setAt},
            "sets {} again, with no wait since its last set ({})\na flag is one bit, so the chip can lose a set "
            "and then hang; wait first, or take another id from FetchEventID or AllocEventID",
            NameOf(ordering.flag), kThere);
    }
    state.setAt = instruction.at;
}

bool PipeFlags::TryStep(const Ordering& ordering) {
    if (ordering.kind == Ordering::Kind::None) {
        return true;
    }
    int& raised = states_[ordering.flag].raised;
    if (ordering.kind == Ordering::Kind::Wait && raised <= 0) {
        return false;
    }
    raised += ordering.kind == Ordering::Kind::Set ? 1 : -1;
    return true;
}

void PipeFlags::Run(Pipe pipe, const Ordering& ordering, SourceLine at) {
    if (!IsHeld(pipe) && TryStep(ordering)) [[likely]] {
        if (IsHeld(ordering.flag.to)) {
            Resume();
        }
        return;
    }
    queues_[pipe].push_back({ordering, at, ++steps_});
    while (IsHeld(Pipe::S)) {
        BreakHang(fmt::format("the core itself stops first, at a wait ({}) that depends on this one", kThere), at);
    }
    while (WaitsForItself(pipe)) {
        BreakHang(
            fmt::format("the pipe that would set it waits in turn ({}) for a set that is queued behind this wait\n"
                        "a loop that waits before it sets needs one SetFlag before it, and one WaitFlag after it",
                        kThere),
            at);
    }
}

void PipeFlags::Defer(Pipe pipe, std::function<void()> work) {
    queues_[pipe].push_back({{}, {}, ++steps_, std::move(work)});
    while (queues_[pipe].size() > kLongestQueue) {
        BreakHang(fmt::format("the pipe's queue fills up first ({})", kThere), gRecord->at);
    }
}

void PipeFlags::Resume() {
    for (bool moved = true; moved;) {
        moved = false;
        for (std::vector<Step>& queue : queues_) {
            auto step = queue.begin();
            for (; step != queue.end() && TryStep(step->ordering); ++step) {
                if (step->work) {
                    step->work();
                }
                moved = true;
            }
            queue.erase(queue.begin(), step);
        }
    }
}

bool PipeFlags::WaitsForItself(Pipe pipe) const {
    // A chain that is longer than there are pipes has come round.
    for (size_t link = 0; link <= kPipes.size(); ++link) {
        if (!IsHeld(pipe)) {
            return false;
        }
        pipe = queues_[pipe].front().ordering.flag.from;
    }
    return true;
}

bool PipeFlags::AnyHeld() const {
    return std::any_of(kPipes.begin(), kPipes.end(), [this](Pipe pipe) { return IsHeld(pipe); });
}

void PipeFlags::BreakHang(const std::string& why, SourceLine there) {
    Step* oldest = nullptr;
    for (std::vector<Step>& queue : queues_) {
        if (!queue.empty() && (oldest == nullptr || queue.front().number < oldest->number)) {
            oldest = &queue.front();
        }
    }
    const auto isKnown = [=](const Hang& hang) {
        return hang.at.line == oldest->at.line && hang.at.file == oldest->at.file;
    };
    if (std::none_of(hangs_.begin(), hangs_.end(), isKnown)) {
        hangs_.push_back({oldest->ordering.flag, oldest->at, why, there});
    }
    // As if the missing set had been made, so that one mistake gives one report.
    ++states_[oldest->ordering.flag].raised;
    Resume();
}

void PipeFlags::JudgeLeftFlag(const PipeFlag& flag) {
    const State& state = states_[flag];
    constexpr const char* kHarm = "the flag outlives the kernel, and lets a wait of the next one through";
    if (state.kernelBalance < 0) {
        FaultNeverSet(flag, state.kernelAt);
    }
    if (state.kernelBalance > 0) {
        FlagBetween(CheckedRule::FlagUnpaired, {state.kernelAt}, {}, "sets {} and never waits for it\n{}", NameOf(flag),
                    kHarm);
    } else if (state.balance > 0) {
        FlagBetween(CheckedRule::FlagUnpairedWarning, {state.setAt}, {},
                    "sets {} by an EnQue that no DeQue follows\n{}", NameOf(flag), kHarm);
    }
}

void PipeFlags::EndBlock() {
    for (const PipeFlag& flag : used_) {
        JudgeLeftFlag(flag);
    }
    for (const Hang& hang : hangs_) {
        FlagBetween(CheckedRule::FlagOrder, {hang.at}, {hang.there},
                    "waits for {}, and on the chip would stop here for ever\nits SetFlag comes later, but {}",
                    NameOf(hang.flag), hang.why);
    }
    for (const PipeFlag& flag : used_) {
        states_[flag] = {};
    }
    used_.clear();
    hangs_.clear();
}

}  // namespace cubegroup::detail
