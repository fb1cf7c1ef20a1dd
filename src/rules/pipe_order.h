// What the flags and barriers of one core put in order.
//
// A pipe's instructions fall into *epochs*. An epoch ends when something can learn that it has ended: at a set, a
// barrier or a signal. Each pipe has a clock, which holds for every pipe the latest epoch that ends before this pipe's
// next instruction begins. S issues everything, so what S has waited for is known to all. Its own loads and stores
// are not: like any pipe's work, they are ordered only by a flag.
#pragma once

#include <map>
#include <tuple>

#include "core/observer.h"

namespace cubegroup::detail {

using PipeClock = PerPipe<uint32_t>;

class PipeOrder final : public Observer {
public:
    /// The epoch of an instruction that is issued now. The first is 1.
    uint32_t EpochOf(Pipe pipe) const { return epochs_[pipe]; }

    /// What S has waited for so far.
    const PipeClock& WaitedFor() const { return known_[Pipe::S]; }

    /// What has ended before the pipe's next instruction, which was issued when S had waited for `waitedFor`.
    const PipeClock& KnownTo(Pipe pipe, const PipeClock& waitedFor);

    /// What has ended once the core's signals so far, and one that S makes now, have been sent.
    PipeClock Signalled() const;

    /// The same for a write that is issued now on `pipe`, and that others may poll.
    PipeClock CoveredBy(Pipe pipe) const;

    /// S has learnt from another core that this much of its own core's work has ended.
    void NoteComplete(const PipeClock& clock);

    /// As if there were a flag here from one pipe to the other, or a barrier if they are the same.
    void Insert(Pipe from, Pipe to);

    /// Before and after an instruction that uses unit flags.
    void WaitForUnitFlags(const Instruction& instruction);
    void FlipUnitFlags(const Instruction& instruction);

    /// After an Mmad. The cube has ended a product before it needs the sums again, unless that product is small and the
    /// next comes at once.
    void EndProduct(bool isSmall);

    /// Ends every pipe's epoch, and returns those.
    PipeClock EndEpochs();

    void BeginLaunch() override;
    void BeginBlock() override;
    void Before(const Instruction& instruction) override;
    void After(const Instruction& instruction) override;

private:
    struct Sets {
        int unconsumed = 0;
        PipeClock latest{};  ///< What has ended when the flag goes up.
    };

    void Set(const PipeFlag& flag);
    void Wait(const PipeFlag& flag);
    void Bar(Pipe pipe);
    void BarAll();

    PipeClock epochs_{};
    PerPipe<PipeClock> known_{};
    PipeClock signalled_{};
    uint32_t lastProduct_ = 0;  ///< The epoch of the latest Mmad.
    std::map<std::tuple<Pipe, Pipe, int>, Sets> sets_;
    std::map<std::pair<Pipe, uint8_t>, PipeClock> flips_;  ///< What has ended when an instruction flips unit flags.
};

/// In a checked core's process.
extern PipeOrder* gPipeOrder;

}  // namespace cubegroup::detail
