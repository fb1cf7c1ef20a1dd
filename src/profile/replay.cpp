#include "profile/replay.h"

#include <algorithm>
#include <queue>

#include "base/slot.h"
#include "profile/replay_state.h"
#include "profile/signals.h"

namespace cubegroup::detail {
namespace {

/// How far S runs ahead of a copy that GM has yet to serve. It bounds the host's memory, and not the chip's time.
constexpr size_t kMostQueuedEvents = 512;

class Replayer {
public:
    Replayer(std::vector<CoreRecording>& recordings, const ChipTiming& timing, size_t mostInTimeline)
        : recordings_(recordings), timing_(timing), mostInTimeline_(mostInTimeline), gm_(timing) {
        const SignalNumbers numbers = NumberSignals(recordings);
        for (const uint32_t raisers : numbers.raisers) {
            signals_.push_back({.raisersLeft = raisers});
        }
        result_.start = timing.launch + static_cast<Ticks>(recordings.size() - 1) * timing.launchPerCore;
        result_.cores.resize(recordings.size());
        for (size_t place = 0; place < recordings.size(); ++place) {
            ReplayedCore& out = result_.cores[place];
            out.id = CoreAt(recordings[place].header.slot);
            out.operations = OperationTable(recordings[place].operations);
            cores_.push_back({static_cast<uint16_t>(place), out, EventSource(recordings[place], timing),
                              numbers.firstOfProducts[place]});
            cores_.back().pipes[Pipe::S].free.time = result_.start;
            runnable_.push_back(&cores_.back());
        }
    }

    Replayed Run() {
        do {
            while (!runnable_.empty() || !waitingForGm_.empty()) {
                if (runnable_.empty()) {
                    ServeEarliest();
                }
                Core& core = *runnable_.back();
                runnable_.pop_back();
                Advance(core);
            }
        } while (SkipOldestWait());
        Finish();
        return std::move(result_);
    }

private:
    using Kind = Operation::Kind;

    struct Core {
        uint16_t place;
        ReplayedCore& out;
        EventSource source;
        uint32_t firstProductSignal;
        uint32_t productsRequested = 0;
        PerPipe<PipeState> pipes{};
        size_t queued = 0;
        size_t listedWithGm = 0;
        uint32_t issueCause = 0;  ///< The activity that further issuing belongs to, while S waits for nothing.
        std::map<std::tuple<Pipe, Pipe, int>, std::deque<Moment>> flags{};  ///< The sets that no wait has taken.
        std::vector<std::deque<Moment>*> flagOf{};                          ///< For each operation.
    };
    struct Signal {
        uint32_t raisersLeft;
        Moment raised{};
        std::vector<Core*> waiters{};
    };
    struct Cause {
        Ticks start;
        uint32_t earlier;
        uint32_t operation;
        uint32_t copy;  ///< Its place in `copies_`.
        uint16_t core;
        bool isIssue;
    };

    /// Returns `start`, with the new activity as its cause.
    Moment Begin(const Core& core, uint32_t operation, Moment start, bool isIssue = false) {
        causes_.push_back({start.time, start.cause, operation, 0, core.place, isIssue});
        return {start.time, causeCount_++};
    }

    static Moment After(Moment moment, Ticks delay) { return {moment.time + delay, moment.cause}; }

    void AddToTimeline(const Core& core, uint32_t operation, Ticks start, Ticks length) {
        if (result_.timeline.size() < mostInTimeline_) {
            result_.timeline.push_back({start, length, operation, core.place});
        } else {
            ++result_.missingFromTimeline;
        }
    }

    static void CountBusy(Core& core, Pipe pipe, Ticks start, Ticks end) {
        Ticks& until = core.pipes[pipe].busyUntil;
        core.out.busy[pipe] += std::max(end, until) - std::max(start, until);
        until = std::max(end, until);
    }

    void Work(Core& core, Pipe pipe, uint32_t operation, Moment start, Ticks occupancy, Ticks latency) {
        PipeState& state = core.pipes[pipe];
        state.free = After(Begin(core, operation, start), occupancy);
        state.done = Later(state.done, After(state.free, latency));
        CountBusy(core, pipe, start.time, state.free.time + latency);
        AddToTimeline(core, operation, start.time, occupancy + latency);
    }

    void Price(Core& core, uint32_t place) const {
        ReplayedCore& out = core.out;
        while (out.costs.size() <= place) {
            const Operation& operation = out.operations[static_cast<uint32_t>(out.costs.size())];
            out.costs.push_back(CostOf(operation, timing_));
            out.counts.push_back(0);
            std::deque<Moment>* flag = nullptr;
            if (operation.kind == Kind::Set) {
                flag = &core.flags[{operation.pipe, operation.otherPipe, operation.flagId}];
            } else if (operation.kind == Kind::Wait) {
                flag = &core.flags[{operation.otherPipe, operation.pipe, operation.flagId}];
            }
            core.flagOf.push_back(flag);
        }
    }

    /// S hands on its next event. False if it cannot.
    bool IssueNext(Core& core) {
        PipeState& scalar = core.pipes[Pipe::S];
        if (!scalar.queue.empty() || (core.queued >= kMostQueuedEvents && core.listedWithGm > 0)) {
            return false;
        }
        const std::optional<Event> event = core.source.Next(core.out.operations, scalar.free);
        if (!event) {
            return false;
        }
        Price(core, event->operation);
        ++core.out.counts[event->operation];
        const Operation& operation = core.out.operations[event->operation];
        // A product's MatmulControl events stand for all that S does in it.
        if (!core.source.IsInProduct() && operation.kind != Kind::EndBlock) {
            if (core.issueCause == 0 || scalar.free.cause != core.issueCause) {
                scalar.free = Begin(core, event->operation, scalar.free, true);
                core.issueCause = scalar.free.cause;
            }
            CountBusy(core, Pipe::S, scalar.free.time, scalar.free.time + timing_.issue);
            scalar.free.time += timing_.issue;
        }
        const IssuedEvent issued{*event, scalar.free};
        PipeState& pipe = core.pipes[operation.pipe];
        if (!pipe.queue.empty() || !TryEvent(core, operation.pipe, issued)) {
            pipe.queue.push_back(issued);
            ++core.queued;
        }
        return true;
    }

    static void Pop(Core& core, PipeState& pipe) {
        pipe.queue.pop_front();
        pipe.isListed = false;
        --core.queued;
    }

    void Advance(Core& core) {
        for (bool moved = true; moved;) {
            moved = false;
            for (const Pipe pipe : kPipes) {
                PipeState& state = core.pipes[pipe];
                while (!state.queue.empty() && TryEvent(core, pipe, state.queue.front())) {
                    Pop(core, state);
                    moved = true;
                }
            }
            while (IssueNext(core)) {
                moved = true;
            }
        }
    }

    /// Holds S until these pipes have ended their work. False if one of them has not come to its end.
    static bool Drain(Core& core, std::span<const Pipe> pipes, Moment& start) {
        for (const Pipe pipe : pipes) {
            const PipeState& state = core.pipes[pipe];
            if (pipe != Pipe::S && !state.queue.empty()) {
                return false;
            }
            start = Later(start, Later(state.free, state.done));
        }
        return true;
    }

    /// False if the pipe must wait.
    bool TryEvent(Core& core, Pipe pipe, const IssuedEvent& event) {
        PipeState& state = core.pipes[pipe];
        const Operation& operation = core.out.operations[event.operation];
        const Cost& cost = core.out.costs[event.operation];
        Moment start = Later(state.free, event.issued);
        switch (operation.kind) {
            case Kind::Copy:
                if (operation.gm.route != GmRows::Route::None) {
                    ListWithGm(core, pipe, start.time);
                    return false;
                }
                [[fallthrough]];
            case Kind::Vector:
            case Kind::Mmad:
            case Kind::ScalarGm:
                Work(core, pipe, event.operation, operation.followsLast ? Later(start, state.done) : start,
                     cost.occupancy, cost.latency);
                return true;
            case Kind::LocalElements:
                // The vendor's compiler has S wait for the vector call that made an element.
                if (!Drain(core, std::array{Pipe::V}, start)) {
                    return false;
                }
                core.out.localElements += event.number;
                Work(core, pipe, event.operation, start, event.number * timing_.localElement, 0);
                return true;
            case Kind::MatmulControl: Work(core, pipe, event.operation, start, event.number, 0); return true;
            case Kind::Set: core.flagOf[event.operation]->push_back(Later(start, state.done)); break;
            case Kind::Wait: {
                std::deque<Moment>& sets = *core.flagOf[event.operation];
                if (sets.empty()) {
                    return false;
                }
                start = Later(start, sets.front());
                sets.pop_front();
                break;
            }
            case Kind::Barrier: start = Later(start, state.done); break;
            case Kind::BarrierAll:
            case Kind::EndBlock:
                if (!Drain(core, kPipes, start)) {
                    return false;
                }
                break;
            case Kind::Release:
            case Kind::Post:
            case Kind::PostFake:
            case Kind::PostQuit:
            case Kind::Free: Raise(core, event, Later(start, state.done)); break;
            case Kind::Acquire:
            case Kind::AwaitPost:
            case Kind::AwaitUnserved:
            case Kind::AwaitFree:
            case Kind::AwaitProduct: return Await(core, operation, event, start);
            case Kind::Request: ListWithGm(core, pipe, Later(start, state.done).time); return false;
            case Kind::Product: break;
        }
        state.free = start;
        return true;
    }

    void Raise(const Core& core, const Event& event, Moment sent) {
        Signal& signal = signals_[event.address];
        signal.raised = Later(signal.raised, After(Begin(core, event.operation, sent), timing_.signal));
        if (--signal.raisersLeft == 0) {
            runnable_.insert(runnable_.end(), signal.waiters.begin(), signal.waiters.end());
        }
    }

    bool Await(Core& core, const Operation& operation, const Event& event, Moment start) {
        Signal& signal = signals_[event.address];
        PipeState& state = core.pipes[operation.pipe];
        if (signal.raisersLeft > 0) {
            if (!std::exchange(state.isListed, true)) {
                signal.waiters.push_back(&core);
            }
            return false;
        }
        state.free = Later(start, signal.raised);
        if (operation.kind == Kind::AwaitPost || operation.kind == Kind::AwaitUnserved) {
            core.out.visits.push_back(
                {operation.queue, start.time, signal.raised.time, operation.kind == Kind::AwaitPost});
        }
        if (operation.pipe == Pipe::S && state.free.time > start.time) {
            AddToTimeline(core, event.operation, start.time, state.free.time - start.time);
        }
        return true;
    }

    void ListWithGm(Core& core, Pipe pipe, Ticks start) {
        if (!std::exchange(core.pipes[pipe].isListed, true)) {
            waitingForGm_.emplace(start, core.place, pipe);
            ++core.listedWithGm;
        }
    }

    void ServeEarliest() {
        const auto [time, place, pipe] = waitingForGm_.top();
        waitingForGm_.pop();
        Core& core = cores_[place];
        PipeState& state = core.pipes[pipe];
        const IssuedEvent& event = state.queue.front();
        const Operation& operation = core.out.operations[event.operation];
        const Moment start = Later(state.free, event.issued);
        if (operation.kind == Kind::Request) {
            SendRequest(core, event, Later(start, state.done));
        } else {
            const CopyTime copy = gm_.Copy(operation.gm, event.address, core.out.id, time);
            Work(core, pipe, event.operation, start, copy.occupancy, copy.latency);
            causes_.back().copy = static_cast<uint32_t>(copies_.size());
            copies_.push_back(copy);
        }
        Pop(core, state);
        --core.listedWithGm;
        runnable_.push_back(&core);
    }

    void SendRequest(Core& aiv, const Event& request, Moment sent) {
        Core& aic = cores_.at(request.address);
        const Moment arrived = After(Begin(aiv, request.operation, sent), timing_.signal);
        const std::vector<ProductWork>& products = recordings_[aiv.place].products;
        for (uint32_t& next = aiv.productsRequested; next < products.size() && products[next].request <= request.number;
             ++next) {
            aic.source.Request({&products[next], arrived, aiv.firstProductSignal + next});
        }
        runnable_.push_back(&aic);
    }

    /// When nothing can go on, as after a recording that was cut short. False if every core has ended.
    bool SkipOldestWait() {
        Core* oldestCore = nullptr;
        PipeState* oldest = nullptr;
        for (Core& core : cores_) {
            for (PipeState& pipe : core.pipes) {
                if (!pipe.queue.empty() &&
                    (oldest == nullptr || pipe.queue.front().issued.time < oldest->queue.front().issued.time)) {
                    oldestCore = &core;
                    oldest = &pipe;
                }
            }
        }
        if (oldest == nullptr) {
            return false;
        }
        Pop(*oldestCore, *oldest);
        runnable_.push_back(oldestCore);
        result_.skippedWaits = true;
        return true;
    }

    void Finish() {
        Moment end{result_.start};
        for (Core& core : cores_) {
            Moment coreEnd;
            Drain(core, kPipes, coreEnd);
            core.out.end = coreEnd.time;
            end = Later(end, coreEnd);
            for (const Store store : kLocalStores) {
                core.out.peakBytes[store] =
                    recordings_[core.place].header.peakBytes[store] + core.source.PeakBytes()[store];
            }
        }
        result_.end = end.time;
        result_.gm = gm_.Traffic();
        while (end.cause != 0) {
            const Cause& cause = causes_[end.cause];
            result_.criticalPath.push_back(
                {{cause.start, end.time - cause.start, cause.operation, cause.core, cause.isIssue},
                 copies_[cause.copy]});
            end = {cause.start, cause.earlier};
        }
    }

    const std::vector<CoreRecording>& recordings_;
    const ChipTiming& timing_;
    size_t mostInTimeline_;
    GmModel gm_;
    Replayed result_;
    std::deque<Core> cores_;
    std::vector<Signal> signals_;
    std::deque<Cause> causes_{Cause{}};
    uint32_t causeCount_ = 1;
    std::deque<CopyTime> copies_{CopyTime{}};
    std::vector<Core*> runnable_;
    using GmTurn = std::tuple<Ticks, uint16_t, Pipe>;
    std::priority_queue<GmTurn, std::vector<GmTurn>, std::greater<>> waitingForGm_;
};

}  // namespace

Replayed Replay(std::vector<CoreRecording> recordings, const ChipTiming& timing, size_t mostInTimeline) {
    return Replayer(recordings, timing, mostInTimeline).Run();
}

}  // namespace cubegroup::detail
