// The flags and barriers that a kernel names itself.
#include <utility>

#include "core/core.h"
#include "cubegroup/sync/sync.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// The chip keeps an id's low bits. An id a little out of range is a miscount, which shares a flag that is in use. One
/// that is not even a TEventID comes from a variable that was never set, and kernels that work have those.
int UsableId(const PipeFlag& flag) {
    if (flag.id >= 0 && flag.id < PipeFlag::kKernelIds) {
        return flag.id;
    }
    if (std::in_range<AscendC::TEventID>(flag.id)) {
        Fault(rule::kInvalidSync, "uses flag {} of {}_{}, but the ids are 0 to 7", flag.id, NameOf(flag.from),
              NameOf(flag.to));
    }
    Flag(CheckedRule::FlagOrder,
         "uses flag {} of {}_{}, but the ids are 0 to 7\nonly its low bits count; it may be a variable that was never "
         "set",
         flag.id, NameOf(flag.from), NameOf(flag.to));
    return flag.id & (PipeFlag::kKernelIds - 1);
}

void UseFlag(FlagCall call, PipeFlag flag, SourceLine at) {
    if (HasPipe(gCore.id.kind, flag.from) && HasPipe(gCore.id.kind, flag.to)) {
        flag.id = UsableId(flag);
    }
    if (call == FlagCall::Set) {
        IssueFlag("SetFlag", {Ordering::Kind::Set, flag, true}, at);
    } else {
        IssueFlag("WaitFlag", {Ordering::Kind::Wait, flag, true}, at);
    }
}

}  // namespace

void UsePipeFlag(FlagCall call, pipe_t source, pipe_t destination, int32_t id, SourceLine at) {
    Enter(at);
    if (source != PIPE_ALL && destination != PIPE_ALL) {
        UseFlag(call, {PipeOf(source), PipeOf(destination), id}, at);
        return;
    }
    Flag(CheckedRule::NotOnChip, "uses a flag of PIPE_ALL\na flag is between two pipes; use PipeBarrier<PIPE_ALL>");
    IssueBarrierAll("SetFlag", at);
}

void UsePipeFlag(FlagCall call, AscendC::HardEvent event, int32_t id, SourceLine at) {
    Enter(at);
    const PipeFlag flag = FlagOf(event, id);
    if (gCore.checked && !gCore.chip->HasEvent(flag.from, flag.to)) {
        Flag(CheckedRule::NotOnChip,
             "uses HardEvent::{}_{}, which arch {} lacks\ngo through a pipe that has a flag with each",
             NameOf(flag.from), NameOf(flag.to), static_cast<int>(gCore.chip->arch));
    }
    UseFlag(call, flag, at);
}

void BarPipe(pipe_t pipe, SourceLine at) {
    Enter(at);
    if (pipe == PIPE_ALL) {
        IssueBarrierAll("PipeBarrier", at);
    } else if (pipe == PIPE_S) {
        Flag(CheckedRule::NotOnChip,
             "makes a barrier on PIPE_S, which the chip does not allow\nscalar work is in order already; remove it");
        IssueBarrier("PipeBarrier", Pipe::S, at);
    } else if (HasPipe(gCore.id.kind, PipeOf(pipe))) {
        IssueBarrier("PipeBarrier", PipeOf(pipe), at);
    }
}

void FinishCopies(pipe_t pipe, SourceLine at) {
    Enter(at);
    const Pipe from = PipeOf(pipe);
    const char* name = from == Pipe::Mte2 ? "asc_sync_mte2" : "asc_sync_mte3";
    IssueBarrier(name, from, at);
    for (const Pipe to : kPipes) {
        if (to != from && to != Pipe::S && HasPipe(gCore.id.kind, to)) {
            OrderPipes(name, from, to, at);
        }
    }
}

}  // namespace cubegroup::detail
