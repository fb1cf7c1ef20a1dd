#include "cubegroup/core/tensor_queue.h"

#include <algorithm>
#include <bit>

#include "core/core.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

using AscendC::TPosition;

/// From the pipe that fills a buffer to the pipe that uses it. It has no id yet.
PipeFlag ForwardFlag(const QueueEnds& ends) {
    const Store source = StoreOf(ends.source);
    switch (StoreOf(ends.destination)) {
        case Store::Gm: return source == Store::L0c ? PipeFlag{Pipe::M, Pipe::Fix} : PipeFlag{Pipe::V, Pipe::Mte3};
        case Store::Ub: return {Pipe::Mte2, source == Store::Ub ? Pipe::Mte3 : Pipe::V};
        case Store::L1: return {source == Store::Ub ? Pipe::Mte3 : Pipe::Mte2, Pipe::Mte1};
        case Store::L0a:
        case Store::L0b:
        case Store::BiasTable: return {source == Store::Gm ? Pipe::Mte2 : Pipe::Mte1, Pipe::M};
        case Store::L0c: return {Pipe::M, Pipe::Fix};
        case Store::FixpipeBuffer: break;
    }
    return {Pipe::Mte1, Pipe::Fix};
}

/// The same for the ends that an EnQue names. There VECCALC is the vector unit.
PipeFlag NamedForwardFlag(const QueueEnds& ends) {
    PipeFlag flag = ForwardFlag(ends);
    if (ends.source == TPosition::VECCALC) {
        flag.from = Pipe::V;
    }
    if (ends.destination == TPosition::VECCALC) {
        flag.to = Pipe::V;
    }
    return flag;
}

PipeFlag BackFlag(const QueueEnds& ends, int id = 0) {
    const PipeFlag forward = ForwardFlag(ends);
    return {forward.to, forward.from, id};
}

constexpr uint64_t BitOf(size_t buffer) {
    return uint64_t{1} << buffer;
}

}  // namespace

void TensorQueue::Bind(const LocalSpan& first, uint8_t count, QueueEnds ends, int depth, SourceLine at,
                       const BufferPool* pool) {
    Expect(count, ends, depth, at);
    for (uint32_t buffer = 0; buffer < count; ++buffer) {
        Place(buffer, {first.buffer + size_t{buffer} * first.bufferBytes, first.bufferBytes}, pool, at);
    }
}

void TensorQueue::Expect(uint8_t count, QueueEnds ends, int depth, SourceLine at) {
    Enter(at);
    if (count > kMaxPipeBuffers) {
        Fault(rule::kBufferOverflow, "gives a queue {} buffers, and it holds {}", count, kMaxPipeBuffers);
    }
    *this = {};
    ends_ = ends;
    depth_ = depth;
    count_ = count;
    generation_ = gCore.eventIds.Generation();
}

void TensorQueue::Place(uint32_t buffer, const LocalSpan& span, const BufferPool* pool, SourceLine at) {
    Enter(at);
    if (buffer >= count_) {
        Fault(rule::kInvalidTensorQueue,
              "places buffer {} of a queue that has {}\nInitStartBufHandle must first give their number", buffer,
              count_);
    }
    if (placed_ == 0) {
        base_ = span.buffer;
    }
    placed_ |= BitOf(buffer);
    pool_ = pool;
    buffers_[buffer] = {static_cast<int32_t>(span.buffer - base_), span.bufferBytes};
    if (depth_ == 0) {
        forwardIds_[buffer] = static_cast<uint8_t>(gCore.eventIds.TakeForQueue(ForwardFlag(ends_)).id);
        backIds_[buffer] = static_cast<uint8_t>(gCore.eventIds.TakeForQueue(BackFlag(ends_)).id);
        SetBack(buffer, "InitBuffer", at);
    }
}

LocalSpan TensorQueue::Find(AscendC::TBufHandle handle, SourceLine at) const {
    Enter(at);
    for (size_t buffer = 0; buffer < count_; ++buffer) {
        if (SpanOf(buffer).buffer == reinterpret_cast<std::byte*>(handle)) {
            return SpanOf(buffer);
        }
    }
    Fault(rule::kInvalidTensorQueue, "names a buffer that is not from this queue");
}

bool TensorQueue::HasFree() const {
    return std::popcount(taken_) < count_;
}

LocalSpan TensorQueue::SpanOf(size_t buffer) const {
    return {base_ + buffers_[buffer].offset, buffers_[buffer].bytes, ends_.BufferPosition(), 0};
}

size_t TensorQueue::TakenBuffer(const LocalSpan& span, const char* call) const {
    bool isOwn = false;
    for (size_t buffer = 0; buffer < count_; ++buffer) {
        if (span.buffer != SpanOf(buffer).buffer) {
            continue;
        }
        if ((taken_ & BitOf(buffer)) != 0) {
            return buffer;
        }
        isOwn = true;
    }
    Fault(rule::kInvalidTensorQueue, "calls {} with a tensor that {}", call,
          isOwn ? "has been freed" : "is not from this queue");
}

bool TensorQueue::IsQueued(size_t buffer) const {
    return std::any_of(order_.begin(), order_.begin() + queued_,
                       [buffer](const Entry& entry) { return entry.buffer == buffer; });
}

void TensorQueue::CheckForm(Form form, const char* call) const {
    if (form == Form::InPlace && depth_ != 0) {
        Flag(CheckedRule::NotOnChip,
             "calls {} in place on a queue of depth {}\nthe vendor's toolkit has that form only for a depth of 0", call,
             depth_);
    } else if (form == Form::Returning && depth_ == 0) {
        Flag(CheckedRule::NotOnChip,
             "takes the result of {} on a queue of depth 0\nthe vendor's toolkit has only the in-place form for it",
             call);
    }
}

void TensorQueue::SetBack(size_t buffer, const char* call, SourceLine at) {
    const PipeFlag flag =
        depth_ == 0 ? BackFlag(ends_, backIds_[buffer]) : gCore.eventIds.TakeForQueue(BackFlag(ends_));
    backIds_[buffer] = static_cast<uint8_t>(flag.id);
    freed_ |= BitOf(buffer);
    generation_ = gCore.eventIds.Generation();
    gCore.eventIds.NoteFreeFlag({flag, SpanOf(buffer).buffer, pool_, depth_ == 0});
    IssueFlag(call, {Ordering::Kind::Set, flag}, at);
}

void TensorQueue::AwaitBack(size_t buffer, const char* call, SourceLine at) {
    const PipeFlag flag = BackFlag(ends_, backIds_[buffer]);
    const bool wasFreed = (freed_ & BitOf(buffer)) != 0;
    freed_ &= ~BitOf(buffer);
    // A Reset of the TPipe or the pool has waited for it otherwise.
    if (wasFreed && generation_ == gCore.eventIds.Generation() &&
        gCore.eventIds.ClaimFreeFlag(flag, SpanOf(buffer).buffer)) {
        IssueFlag(call, {Ordering::Kind::Wait, flag}, at);
        if (depth_ != 0) {
            gCore.eventIds.ReleaseForQueue(flag);
        }
    }
}

LocalSpan TensorQueue::Take(Form form, SourceLine at) {
    Enter(at);
    if (count_ == 0) {
        Fault(rule::kInvalidTensorQueue, "calls AllocTensor on a queue that InitBuffer has given no buffers");
    }
    if (std::popcount(placed_) < count_) {
        Fault(rule::kInvalidTensorQueue,
              "calls AllocTensor on a queue with a buffer that InitBufHandle has not placed");
    }
    if (!HasFree()) {
        Fault(rule::kInvalidTensorQueue,
              "calls AllocTensor with all {} of the queue's buffers taken\nFreeTensor gives one back; the chip would "
              "wait for ever",
              count_);
    }
    CheckForm(form, "AllocTensor");
    // In turn, as on the chip: double buffering relies on it.
    size_t buffer = nextToTake_;
    while ((taken_ & BitOf(buffer)) != 0) {
        buffer = (buffer + 1) % count_;
    }
    nextToTake_ = static_cast<uint8_t>((buffer + 1) % count_);
    taken_ |= BitOf(buffer);
    AwaitBack(buffer, "AllocTensor", at);
    return SpanOf(buffer);
}

void TensorQueue::Release(const LocalSpan& span, SourceLine at) {
    Enter(at);
    const size_t buffer = TakenBuffer(span, "FreeTensor");
    if (IsQueued(buffer)) {
        Flag(CheckedRule::InvalidTensorQueueWarning,
             "calls FreeTensor on a tensor that is still enqueued\nDeQue it first, or its flag stays set");
    }
    taken_ &= ~BitOf(buffer);
    SetBack(buffer, "FreeTensor", at);
}

void TensorQueue::Push(const LocalSpan& span, const QueueEnds* ends, SourceLine at) {
    Enter(at);
    const size_t buffer = TakenBuffer(span, "EnQue");
    if ((depth_ > 0 && queued_ >= depth_) || queued_ >= order_.size()) {
        Fault(rule::kInvalidTensorQueue, "calls EnQue on a full queue of depth {}", depth_ > 0 ? depth_ : queued_);
    }
    if (IsQueued(buffer)) {
        Flag(CheckedRule::InvalidTensorQueueWarning,
             "calls EnQue on a tensor that is enqueued already\na buffer holds one event id; DeQue it first");
    }
    PipeFlag flag = ends != nullptr ? NamedForwardFlag(*ends) : ForwardFlag(ends_);
    flag.id = depth_ == 0 ? forwardIds_[buffer] : gCore.eventIds.TakeForQueue(flag).id;
    order_[queued_++] = {
        static_cast<uint8_t>(buffer),
        {static_cast<uint8_t>(flag.from), static_cast<uint8_t>(flag.to), static_cast<uint8_t>(flag.id)}};
    IssueFlag("EnQue", {Ordering::Kind::Set, flag}, at);
}

LocalSpan TensorQueue::Pop(Form form, const LocalSpan& wanted, SourceLine at) {
    Enter(at);
    if (queued_ == 0) {
        Fault(rule::kInvalidTensorQueue,
              "calls DeQue on an empty queue\nan EnQue must come first; the vendor's CPU mode refuses this too");
    }
    CheckForm(form, "DeQue");
    auto* const end = order_.begin() + queued_--;
    auto* found = std::find_if(order_.begin(), end,
                               [&](const Entry& entry) { return SpanOf(entry.buffer).buffer == wanted.buffer; });
    if (found == end) {
        found = order_.begin();
    }
    const Entry entry = *found;
    std::copy(found + 1, end, found);

    const PipeFlag flag{static_cast<Pipe>(entry.forward.from), static_cast<Pipe>(entry.forward.to), entry.forward.id};
    IssueFlag("DeQue", {Ordering::Kind::Wait, flag}, at);
    if (depth_ != 0) {
        gCore.eventIds.ReleaseForQueue(flag);
    }
    return SpanOf(entry.buffer);
}

void TensorQueue::FreeEvents(SourceLine at) {
    Enter(at);
    for (size_t buffer = 0; buffer < count_; ++buffer) {
        AwaitBack(buffer, "FreeAllEvent", at);
    }
}

}  // namespace cubegroup::detail
