#include "rules/pipe_order.h"

#include <algorithm>

#include "core/core.h"

namespace cubegroup::detail {
namespace {

void Join(PipeClock& clock, const PipeClock& other) {
    for (const Pipe pipe : kPipes) {
        clock[pipe] = std::max(clock[pipe], other[pipe]);
    }
}

/// Calls `work` when the pipe comes to it.
template <class Work>
void RunOn(Pipe pipe, Work work) {
    if (gCore.pipes.IsHeld(pipe)) {
        gCore.pipes.Defer(pipe, work);
    } else {
        work();
    }
}

}  // namespace

PipeOrder* gPipeOrder = nullptr;

const PipeClock& PipeOrder::KnownTo(Pipe pipe, const PipeClock& waitedFor) {
    Join(known_[pipe], waitedFor);
    return known_[pipe];
}

PipeClock PipeOrder::Signalled() const {
    PipeClock clock = signalled_;
    Join(clock, WaitedFor());
    clock[Pipe::S] = epochs_[Pipe::S];
    return clock;
}

PipeClock PipeOrder::CoveredBy(Pipe pipe) const {
    // A held pipe will have waited for work that has yet to be issued.
    if (gCore.pipes.IsHeld(pipe)) {
        return epochs_;
    }
    PipeClock clock = Signalled();
    Join(clock, known_[pipe]);
    clock[pipe] = epochs_[pipe];
    return clock;
}

void PipeOrder::NoteComplete(const PipeClock& clock) {
    Join(known_[Pipe::S], clock);
    for (const Pipe pipe : kPipes) {
        epochs_[pipe] = std::max(epochs_[pipe], clock[pipe] + 1);
    }
}

void PipeOrder::Insert(Pipe from, Pipe to) {
    Join(known_[to], known_[from]);
    known_[to][from] = epochs_[from]++;
}

void PipeOrder::WaitForUnitFlags(const Instruction& instruction) {
    const Pipe pipe = instruction.pipe;
    for (const uint8_t number : instruction.unitFlags.waitsFor) {
        RunOn(pipe, [this, pipe, flipped = flips_[{pipe == Pipe::M ? Pipe::Fix : Pipe::M, number}]] {
            Join(known_[pipe], flipped);
        });
    }
}

void PipeOrder::FlipUnitFlags(const Instruction& instruction) {
    if (const std::optional<uint8_t> number = instruction.unitFlags.flips) {
        PipeClock& ended = flips_[{instruction.pipe, *number}];
        ended = KnownTo(instruction.pipe, WaitedFor());
        ended[instruction.pipe] = epochs_[instruction.pipe]++;
    }
}

void PipeOrder::EndProduct(bool isSmall) {
    const uint32_t ended = epochs_[Pipe::M]++;
    RunOn(Pipe::M, [this, known = isSmall ? lastProduct_ : ended] {
        known_[Pipe::M][Pipe::M] = std::max(known_[Pipe::M][Pipe::M], known);
    });
    lastProduct_ = ended;
}

PipeClock PipeOrder::EndEpochs() {
    const PipeClock ended = epochs_;
    for (uint32_t& epoch : epochs_) {
        ++epoch;
    }
    return ended;
}

void PipeOrder::BeginLaunch() {
    epochs_.fill(1);
    known_ = {};
    signalled_ = {};
    lastProduct_ = 0;
}

void PipeOrder::BeginBlock() {
    known_[Pipe::S] = EndEpochs();
    sets_.clear();
    flips_.clear();
}

void PipeOrder::Set(const PipeFlag& flag) {
    RunOn(flag.from, [this, flag, ended = epochs_[flag.from]++, waitedFor = WaitedFor()] {
        Sets& sets = sets_[{flag.from, flag.to, flag.id}];
        ++sets.unconsumed;
        sets.latest = KnownTo(flag.from, waitedFor);
        sets.latest[flag.from] = std::max(sets.latest[flag.from], ended);
    });
}

void PipeOrder::Wait(const PipeFlag& flag) {
    RunOn(flag.to, [this, flag] {
        Sets& sets = sets_[{flag.from, flag.to, flag.id}];
        // A wait that was let through with no set is reported as a hang, and should cause no other report.
        Join(known_[flag.to], sets.unconsumed > 0 ? sets.latest : EndEpochs());
        --sets.unconsumed;
    });
}

void PipeOrder::Bar(Pipe pipe) {
    RunOn(pipe, [this, pipe, ended = epochs_[pipe]++] { known_[pipe][pipe] = std::max(known_[pipe][pipe], ended); });
}

// On an AIV, FIX stands for its AIC's matmul, which no barrier of its own waits for.
void PipeOrder::BarAll() {
    for (const Pipe pipe : kPipes) {
        if (HasPipe(gCore.id.kind, pipe)) {
            Insert(pipe, Pipe::S);
        }
    }
}

void PipeOrder::Before(const Instruction& instruction) {
    const Ordering& ordering = instruction.ordering;
    if (ordering.kind == Ordering::Kind::Set) {
        Set(ordering.flag);
    } else if (ordering.kind == Ordering::Kind::Signal) {
        signalled_ = CoveredBy(instruction.pipe);
    }
}

void PipeOrder::After(const Instruction& instruction) {
    switch (instruction.ordering.kind) {
        case Ordering::Kind::Wait: Wait(instruction.ordering.flag); break;
        case Ordering::Kind::Barrier: Bar(instruction.pipe); break;
        case Ordering::Kind::BarrierAll: BarAll(); break;
        case Ordering::Kind::Signal: EndEpochs(); break;
        case Ordering::Kind::None:
        case Ordering::Kind::Set: break;
    }
}

}  // namespace cubegroup::detail
