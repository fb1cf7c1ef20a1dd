#include "cubegroup/core/pipe.h"

#include <bit>

#include "core/local_stores.h"
#include "report/core_record.h"

namespace cubegroup::detail {

void TensorQueue::Bind(const LocalSpan& first, uint8_t count) {
    *this = {};
    first_ = first;
    count_ = count;
}

bool TensorQueue::HasFree() const {
    return std::popcount(taken_) < count_;
}

LocalSpan TensorQueue::Take(SourceLine at) {
    Enter(at);
    if (count_ == 0) {
        Fault(rule::kInvalidTensorQueue, "calls AllocTensor on a queue that InitBuffer has given no buffers");
    }
    if (!HasFree()) {
        Fault(rule::kInvalidTensorQueue,
              "calls AllocTensor with all {} of the queue's buffers taken\nFreeTensor gives one back; the chip would "
              "wait "
              "for ever",
              count_);
    }
    // In turn, as on the chip: double buffering relies on it.
    uint8_t index = nextToTake_;
    while ((taken_ >> index & 1) != 0) {
        index = static_cast<uint8_t>((index + 1) % count_);
    }
    nextToTake_ = static_cast<uint8_t>((index + 1) % count_);
    taken_ |= uint64_t{1} << index;
    LocalSpan span = first_;
    span.buffer += size_t{index} * span.bufferBytes;
    return span;
}

uint64_t TensorQueue::TakenBit(const LocalSpan& span, const char* call) const {
    uint64_t bit = 0;
    for (size_t index = 0; index < count_; ++index) {
        if (span.buffer == first_.buffer + index * first_.bufferBytes) {
            bit = uint64_t{1} << index;
            if ((taken_ & bit) != 0) {
                return bit;
            }
        }
    }
    Fault(rule::kInvalidTensorQueue, "calls {} with a tensor that {}", call,
          bit == 0 ? "is not from this queue" : "has been freed");
}

void TensorQueue::Release(const LocalSpan& span, SourceLine at) {
    Enter(at);
    taken_ &= ~TakenBit(span, "FreeTensor");
}

void TensorQueue::Push(const LocalSpan& span, int depth, SourceLine at) {
    Enter(at);
    const uint64_t bit = TakenBit(span, "EnQue");
    if (queued_ >= depth || queued_ >= order_.size()) {
        Fault(rule::kInvalidTensorQueue, "calls EnQue on a full queue of depth {}", depth);
    }
    order_[(size_t{head_} + queued_++) % order_.size()] = static_cast<uint8_t>(std::countr_zero(bit));
}

LocalSpan TensorQueue::Pop(SourceLine at) {
    Enter(at);
    if (queued_ == 0) {
        Fault(rule::kInvalidTensorQueue,
              "calls DeQue on an empty queue\nan EnQue must come first; the chip would wait for ever");
    }
    LocalSpan span = first_;
    span.buffer += size_t{order_[head_]} * span.bufferBytes;
    head_ = static_cast<uint8_t>((head_ + 1U) % order_.size());
    --queued_;
    return span;
}

LocalSpan SliceBuffer(const LocalSpan& whole, uint64_t offset, uint64_t bytes, SourceLine at) {
    Enter(at);
    if (whole.buffer == nullptr) {
        Fault(rule::kOutOfBounds, "takes a tensor from a TBuf that InitBuffer has not set up");
    }
    if (offset + bytes > whole.bufferBytes) {
        Fault(rule::kOutOfBounds, "takes {} bytes from byte {} of a TBuf of {}", bytes, offset, whole.bufferBytes);
    }
    LocalSpan slice = whole;
    slice.offset = static_cast<int64_t>(offset);
    return slice;
}

}  // namespace cubegroup::detail

AscendC::TPipe* GetTPipePtr() {
    return cubegroup::detail::gCurrentPipe;
}

namespace AscendC {

namespace cg = cubegroup::detail;

TPipe::TPipe() {
    Init();
}

TPipe::~TPipe() {
    Destroy();
}

void TPipe::Init() {
    Reset();
    cg::gCurrentPipe = this;
}

void TPipe::Destroy() {
    Reset();
    if (cg::gCurrentPipe == this) {
        cg::gCurrentPipe = nullptr;
    }
}

void TPipe::Reset() {
    used_ = {};
    eventsTaken_ = {};
    buffers_ = 0;
}

TEventID TPipe::FetchEventID(HardEvent event, cg::CallSite at) {
    cg::Enter(at);
    const int id = std::countr_one(eventsTaken_.at(static_cast<size_t>(event)));
    if (id > EVENT_ID7) {
        cg::Fault(cg::rule::kBufferOverflow,
                  "needs a ninth event id for one pair of pipelines\nReleaseEventID gives one back");
    }
    return static_cast<TEventID>(id);
}

cg::LocalSpan TPipe::Reserve(TPosition position, uint8_t count, uint32_t bytes, cg::SourceLine at) {
    cg::Enter(at);
    buffers_ += count;
    if (buffers_ > cg::kMaxPipeBuffers) {
        cg::Fault(cg::rule::kBufferOverflow, "needs {} buffers, and a TPipe has {}", buffers_, cg::kMaxPipeBuffers);
    }
    uint32_t& used = used_.at(static_cast<size_t>(cg::StoreFor(position).hardware));
    const auto each = cg::RoundUp<uint64_t>(bytes, cg::kBlockBytes);
    cg::LocalSpan first = cg::PlaceLocalBuffer(position, used, each * count, at);
    used += first.bufferBytes;
    first.bufferBytes = static_cast<uint32_t>(each);
    return first;
}

}  // namespace AscendC
