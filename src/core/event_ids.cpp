#include "core/event_ids.h"

#include <algorithm>

#include "core/core.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

void WarnOfNinthId(const PipeFlag& event) {
    if (HasPipe(gCore.id.kind, event.from) && HasPipe(gCore.id.kind, event.to)) {
        Flag(CheckedRule::BufferOverflowWarning,
             "needs a ninth event id of {}_{}, and the chip has eight\neach buffer of a queue holds one, so one "
             "position has at most eight buffers; FreeAllEvent gives a queue's ids back",
             NameOf(event.from), NameOf(event.to));
    }
}

}  // namespace

Pipe PipeOf(pipe_t pipe) {
    switch (pipe) {
        case PIPE_S: return Pipe::S;
        case PIPE_V: return Pipe::V;
        case PIPE_M: return Pipe::M;
        case PIPE_MTE1: return Pipe::Mte1;
        case PIPE_MTE2: return Pipe::Mte2;
        case PIPE_MTE3: return Pipe::Mte3;
        case PIPE_FIX: return Pipe::Fix;
        case PIPE_ALL: break;
    }
    Fault(rule::kInvalidSync, "names pipe number {}, where one of the core's pipes is needed", static_cast<int>(pipe));
}

PipeFlag FlagOf(AscendC::HardEvent event, int id) {
#define CUBEGROUP_EVENT_PIPES(source, destination) std::pair{PIPE_##source, PIPE_##destination},
    static constexpr std::array kEventPipes{CUBEGROUP_FOR_EACH_HARD_EVENT(CUBEGROUP_EVENT_PIPES)};
#undef CUBEGROUP_EVENT_PIPES
    const auto [source, destination] = kEventPipes.at(static_cast<size_t>(event));
    return {PipeOf(source), PipeOf(destination), id};
}

int EventIds::LowestFree(PipeFlag event) const {
    const Holders& holders = holders_[event.from][event.to];
    for (size_t id = 0; id < PipeFlag::kKernelIds; ++id) {
        if (holders.IsFree(id)) {
            return static_cast<int>(id);
        }
    }
    if (holders.kernel.all()) {
        Fault(rule::kBufferOverflow, "needs a ninth event id for one pair of pipelines\nReleaseEventID gives one back");
    }
    WarnOfNinthId(event);
    return std::countr_one(holders.kernel.to_ulong());
}

void EventIds::ReleaseForKernel(const PipeFlag& flag) {
    Holders& holders = HoldersOf(flag);
    const auto id = static_cast<size_t>(flag.id);
    if (id < holders.kernel.size() && holders.kernel[id]) {
        holders.kernel.reset(id);
    }
}

PipeFlag EventIds::TakeForQueue(PipeFlag event) {
    Holders& holders = HoldersOf(event);
    size_t id = 0;
    // The last id is shared by whatever has found no other.
    while (id + 1 < PipeFlag::kIds && (id == PipeFlag::kLibraryId || !holders.IsFree(id))) {
        ++id;
    }
    if (id >= PipeFlag::kKernelIds) {
        WarnOfNinthId(event);
    }
    holders.queues.set(id);
    return {event.from, event.to, static_cast<int>(id)};
}

bool EventIds::ClaimFreeFlag(const PipeFlag& flag, const std::byte* buffer) {
    const auto found = std::find_if(freeFlags_.begin(), freeFlags_.end(), [&](const FreeFlag& free) {
        return free.buffer == buffer && free.flag.from == flag.from && free.flag.to == flag.to &&
               free.flag.id == flag.id;
    });
    if (found == freeFlags_.end()) {
        return false;
    }
    freeFlags_.erase(found);
    return true;
}

void EventIds::AwaitFreeFlagsOf(const BufferPool* pool, const char* call, SourceLine at) {
    for (const FreeFlag& free : freeFlags_) {
        if (free.pool != pool) {
            continue;
        }
        IssueFlag(call, {Ordering::Kind::Wait, free.flag}, at);
        if (!free.keepsId) {
            ReleaseForQueue(free.flag);
        }
    }
    std::erase_if(freeFlags_, [pool](const FreeFlag& free) { return free.pool == pool; });
}

void EventIds::Reset(const char* call, SourceLine at) {
    for (const FreeFlag& free : freeFlags_) {
        IssueFlag(call, {Ordering::Kind::Wait, free.flag}, at);
    }
    freeFlags_.clear();
    if (std::exchange(touched_, false)) {
        holders_ = {};
    }
    ++generation_;
}

}  // namespace cubegroup::detail
