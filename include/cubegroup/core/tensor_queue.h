// The queues that carry buffers from one pipe of a core to another.
//
// Each call sets or waits for a flag. EnQue sets the *forward* flag, from the pipe that fills a buffer to the pipe that
// uses it, and DeQue waits for it. FreeTensor sets the *back* flag, and the buffer's next AllocTensor waits for that.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "cubegroup/base/call_site.h"
#include "cubegroup/core/local_tensor.h"

namespace cubegroup::detail {

inline constexpr int kMaxPipeBuffers = 64;

class BufferPool;

/// Where a queue's data comes from and goes to.
struct QueueEnds {
    AscendC::TPosition source = AscendC::TPosition::GM;
    AscendC::TPosition destination = AscendC::TPosition::VECIN;

    /// The end whose store holds the buffers.
    constexpr AscendC::TPosition BufferPosition() const {
        return destination == AscendC::TPosition::GM || destination == AscendC::TPosition::CO2 ? source : destination;
    }
};

/// The ends that `TQue<position>` stands for.
constexpr QueueEnds EndsOfQueueAt(AscendC::TPosition position) {
    switch (position) {
        using enum AscendC::TPosition;
        case VECOUT: return {VECOUT, GM};
        case VECCALC: return {VECCALC, VECCALC};
        case A2: return {A1, A2};
        case B2: return {B1, B2};
        case C2: return {C1, C2};
        case C2PIPE2GM: return {C1, C2PIPE2GM};
        case CO1: return {CO1, CO2};
        default: return {GM, position};
    }
}

/// The part of TQue that does not depend on its template arguments.
class TensorQueue {
public:
    /// Whether a call returns its tensor, or works on one that it is given.
    enum class Form : uint8_t { Returning, InPlace };

    /// Gives the queue `count` consecutive buffers.
    void Bind(const LocalSpan& first, uint8_t count, QueueEnds ends, int depth, SourceLine at,
              const BufferPool* pool = nullptr);
    /// The same in steps, for buffers that the kernel places itself: first their number, and then each one.
    void Expect(uint8_t count, QueueEnds ends, int depth, SourceLine at);
    void Place(uint32_t buffer, const LocalSpan& span, const BufferPool* pool, SourceLine at);
    /// The buffer that begins at `handle`.
    LocalSpan Find(AscendC::TBufHandle handle, SourceLine at) const;

    LocalSpan Take(Form form, SourceLine at);
    void Release(const LocalSpan& span, SourceLine at);
    /// `ends` choose the forward flag; null for the queue's own.
    void Push(const LocalSpan& span, const QueueEnds* ends, SourceLine at);
    /// Takes `wanted` if it is enqueued, and else the oldest.
    LocalSpan Pop(Form form, const LocalSpan& wanted, SourceLine at);
    void FreeEvents(SourceLine at);

    int Queued() const { return queued_; }
    bool HasFree() const;

private:
    /// A flag that has been set, by the library's numbers for its pipes.
    struct Event {
        uint8_t from;
        uint8_t to;
        uint8_t id;
    };
    struct Entry {
        uint8_t buffer;
        Event forward;
    };
    struct Buffer {
        int32_t offset;  ///< From `base_`.
        uint32_t bytes;
    };

    LocalSpan SpanOf(size_t buffer) const;
    size_t TakenBuffer(const LocalSpan& span, const char* call) const;
    bool IsQueued(size_t buffer) const;
    void CheckForm(Form form, const char* call) const;
    void SetBack(size_t buffer, const char* call, SourceLine at);
    void AwaitBack(size_t buffer, const char* call, SourceLine at);

    std::byte* base_ = nullptr;
    const BufferPool* pool_ = nullptr;  ///< Only tells pools apart, since it may be gone.
    QueueEnds ends_;
    int depth_ = 0;
    uint32_t generation_ = 0;  ///< Of the TPipe's event ids.
    uint64_t placed_ = 0;
    uint64_t taken_ = 0;
    uint64_t freed_ = 0;  ///< The buffers whose back flag is set.
    uint8_t count_ = 0;
    uint8_t nextToTake_ = 0;
    uint8_t queued_ = 0;
    std::array<Buffer, kMaxPipeBuffers> buffers_{};
    std::array<Entry, kMaxPipeBuffers> order_{};  ///< Oldest first.
    std::array<uint8_t, kMaxPipeBuffers> backIds_{};
    std::array<uint8_t, kMaxPipeBuffers> forwardIds_{};  ///< At depth 0, where a buffer keeps its ids.
};

template <class T>
AscendC::LocalTensor<T> WholeBuffer(const LocalSpan& span) {
    return {span, static_cast<uint32_t>(cubegroup::detail::ElementsInBytes<T>(span.bufferBytes))};
}

}  // namespace cubegroup::detail

namespace AscendC {

/// What a queue's `mask` may point to. On these chips it changes only the code that the vendor's compiler makes.
struct TQueConfig {
    bool nd2nz = false;
    bool nz2nd = false;
    bool scmBlockGroup = false;
    uint32_t bufferLen = 0;
    uint32_t bufferNumber = 0;
    uint32_t consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false;
    bool enableLoopQueue = false;
};

/// A queue of buffers that carry data from `src` to `dst`. At most `depth` may be enqueued at once. A depth of 0 is for
/// the calls that work on a tensor in place, and has no limit.
template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
    using CallSite = cubegroup::detail::CallSite;
    using Form = cubegroup::detail::TensorQueue::Form;

public:
    /// Takes a free buffer.
    template <class T>
    LocalTensor<T> AllocTensor(CallSite at = {}) {
        return cubegroup::detail::WholeBuffer<T>(queue_.Take(Form::Returning, at));
    }
    template <class T>
    void AllocTensor(LocalTensor<T>& tensor, CallSite at = {}) {
        tensor = cubegroup::detail::WholeBuffer<T>(queue_.Take(Form::InPlace, at));
    }

    /// Appends a taken buffer.
    template <class T>
    bool EnQue(const LocalTensor<T>& tensor, CallSite at = {}) {
        queue_.Push(tensor.Span(), nullptr, at);
        return true;
    }
    /// The same, with the flag between the pipes of these positions.
    template <TPosition srcUserPos, TPosition dstUserPos, class T>
    bool EnQue(const LocalTensor<T>& tensor, CallSite at = {}) {
        const cubegroup::detail::QueueEnds ends{srcUserPos, dstUserPos};
        queue_.Push(tensor.Span(), &ends, at);
        return true;
    }

    /// Removes the oldest enqueued buffer.
    template <class T>
    LocalTensor<T> DeQue(CallSite at = {}) {
        return cubegroup::detail::WholeBuffer<T>(queue_.Pop(Form::Returning, {}, at));
    }
    template <TPosition srcUserPos, TPosition dstUserPos, class T>
    LocalTensor<T> DeQue(CallSite at = {}) {
        return DeQue<T>(at);
    }
    /// Removes the tensor's own buffer.
    template <class T>
    void DeQue(LocalTensor<T>& tensor, CallSite at = {}) {
        const cubegroup::detail::LocalSpan span = queue_.Pop(Form::InPlace, tensor.Span(), at);
        if (span.buffer != tensor.Span().buffer) {
            tensor = cubegroup::detail::WholeBuffer<T>(span);
        }
    }

    /// Gives a taken buffer back.
    template <class T>
    void FreeTensor(LocalTensor<T>& tensor, CallSite at = {}) {
        queue_.Release(tensor.Span(), at);
    }
    template <class T>
    void FreeTensor(const LocalTensor<T>& tensor, CallSite at = {}) {
        cubegroup::detail::NoteMisuse(cubegroup::detail::Misuse::FreeOfConstant, at);
        queue_.Release(tensor.Span(), at);
    }

    /// The queue's state.
    bool VacantInQue() const { return queue_.Queued() < (depth > 0 ? depth : cubegroup::detail::kMaxPipeBuffers); }
    bool HasTensorInQue() const { return queue_.Queued() > 0; }
    int32_t GetTensorCountInQue() const { return queue_.Queued(); }
    bool HasIdleBuffer() const { return queue_.HasFree(); }

    /// Waits for the flags of the buffers that were freed, and gives their event ids back.
    void FreeAllEvent(CallSite at = {}) { queue_.FreeEvents(at); }

    /// The same calls on a buffer's handle.
    bool EnQue(TBufHandle buf, CallSite at = {}) {
        queue_.Push(queue_.Find(buf, at), nullptr, at);
        return true;
    }
    TBufHandle DeQue(CallSite at = {}) {
        return reinterpret_cast<TBufHandle>(queue_.Pop(Form::Returning, {}, at).buffer);
    }
    void FreeBuffer(TBufHandle buf, CallSite at = {}) { queue_.Release(queue_.Find(buf, at), at); }
    TBuffAddr GetBufferAddr(TBufHandle buf, CallSite at = {}) const {
        const cubegroup::detail::LocalSpan span = queue_.Find(buf, at);
        return {span, span.bufferBytes};
    }

    /// For a pool of the kernel's own: the number of buffers, and then the place of each.
    void InitStartBufHandle(TBufHandle /*startBufhandle*/, uint8_t num, uint32_t /*len*/, CallSite at = {}) {
        queue_.Expect(num, {src, dst}, depth, at);
    }
    template <class Pool>
    void InitBufHandle(Pool* bufPool, uint32_t index, TBufHandle /*bufhandle*/, uint32_t curPoolAddr, uint32_t len,
                       CallSite at = {}) {
        const TPosition position = cubegroup::detail::QueueEnds{src, dst}.BufferPosition();
        queue_.Place(index, bufPool->Pool().BufferAt(position, curPoolAddr, len, at), &bufPool->Pool(), at);
    }

    /// For cubegroup's own use.
    cubegroup::detail::TensorQueue& Queue() { return queue_; }

private:
    cubegroup::detail::TensorQueue queue_;
};

/// A queue of buffers at `pos`.
template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<cubegroup::detail::EndsOfQueueAt(pos).source,
                             cubegroup::detail::EndsOfQueueAt(pos).destination, depth, mask> {};

/// A queue of L1 buffers that feed a matmul.
template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

}  // namespace AscendC
