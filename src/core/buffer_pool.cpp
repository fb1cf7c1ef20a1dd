#include "cubegroup/core/buffer_pool.h"

#include "base/names.h"
#include "core/core.h"
#include "report/findings.h"

namespace cubegroup::detail {

void BufferPool::Assign(const LocalSpan& room) {
    const std::optional<LocalAddress> place = gCore.memory.Find(room.buffer);
    room_ = room;
    start_ = place ? place->offset : 0;
    nextAddress = start_;
    buffers = 0;
}

void BufferPool::Share(const BufferPool& other, uint32_t bytes, SourceLine at) {
    Assign(other.BufferAt(position_, other.start_, bytes, at));
}

LocalSpan BufferPool::BufferAt(AscendC::TPosition position, uint32_t address, uint64_t bytes, SourceLine at) const {
    Enter(at);
    if (room_.buffer == nullptr) {
        Fault(rule::kBufferOverflow, "takes room from a pool that InitBufPool has not set up");
    }
    if (StoreOf(position) != StoreOf(position_)) {
        Fault(rule::kInvalidOperand, "asks for room in {} from a pool in {}", NameOf(StoreOf(position)),
              NameOf(StoreOf(position_)));
    }
    const auto rounded = RoundUp<uint64_t>(bytes, kBlockBytes);
    const int64_t first = int64_t{address} - start_;
    if (first < 0 || static_cast<uint64_t>(first) + rounded > room_.bufferBytes) {
        Fault(rule::kBufferOverflow, "asks for {} bytes from byte {} of a pool of {}", rounded, first,
              room_.bufferBytes);
    }
    return {room_.buffer + first, static_cast<uint32_t>(rounded), position, 0};
}

LocalSpan BufferPool::TakeRoom(AscendC::TPosition position, uint64_t bytes, SourceLine at) {
    const LocalSpan room = BufferAt(position, nextAddress, bytes, at);
    nextAddress += room.bufferBytes;
    return room;
}

LocalSpan BufferPool::TakeBuffers(AscendC::TPosition position, uint8_t count, uint32_t bytes, SourceLine at) {
    const auto each = RoundUp<uint64_t>(bytes, kBlockBytes);
    LocalSpan first = TakeRoom(position, count * each, at);
    first.bufferBytes = static_cast<uint32_t>(each);
    buffers += count;
    if (buffers > mostBuffers_) {
        Fault(rule::kBufferOverflow,
              "needs {} buffers, and the pool has {}\nraise the second template argument of the TBufPool", buffers,
              mostBuffers_);
    }
    return first;
}

// A pool that was never set up may be a member of an object on the host.
void BufferPool::Reset(SourceLine at) {
    if (room_.buffer != nullptr && gRecord != nullptr) {
        gCore.eventIds.AwaitFreeFlagsOf(this, "a pool's Reset", at);
        Assign(room_);
    }
}

// A queue keeps its own record of its buffers, so nothing is read through a handle.
AscendC::TBufHandle BufferPool::Handle(uint8_t index, SourceLine at) const {
    Enter(at);
    if (index >= mostBuffers_) {
        Fault(rule::kBufferOverflow, "asks for buffer {} of a pool that has {}", index, mostBuffers_);
    }
    return reinterpret_cast<AscendC::TBufHandle>(gCore.memory.Start(LocalStoreOf(position_))) + start_ + index;
}

}  // namespace cubegroup::detail
