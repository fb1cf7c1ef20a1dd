// Dividing a core's local stores: TPipe hands out buffers, in order, to queues (TQue) and to plain buffers (TBuf).
//
// On the chip a TQue also synchronises the core's pipelines. Here every call finishes before it returns, so a queue
// only tracks which of its buffers are free, taken and enqueued.
#pragma once

#include <array>
#include <cstdint>

#include "cubegroup/base/call_site.h"
#include "cubegroup/base/chip.h"
#include "cubegroup/core/events.h"
#include "cubegroup/core/local_tensor.h"

namespace cubegroup::detail {

inline constexpr int kMaxPipeBuffers = 64;

/// The part of TQue that does not depend on its template arguments.
class TensorQueue {
public:
    void Bind(const LocalSpan& first, uint8_t count);
    LocalSpan Take(SourceLine at);
    void Release(const LocalSpan& span, SourceLine at);
    void Push(const LocalSpan& span, int depth, SourceLine at);
    LocalSpan Pop(SourceLine at);

    int Queued() const { return queued_; }
    bool HasFree() const;

private:
    uint64_t TakenBit(const LocalSpan& span, const char* call) const;

    LocalSpan first_;
    uint64_t taken_ = 0;
    uint8_t count_ = 0;
    uint8_t nextToTake_ = 0;
    uint8_t head_ = 0;
    uint8_t queued_ = 0;
    std::array<uint8_t, kMaxPipeBuffers> order_{};
};

/// `bytes` at `offset` of a TBuf. Faults unless they lie inside it.
LocalSpan SliceBuffer(const LocalSpan& whole, uint64_t offset, uint64_t bytes, SourceLine at);

template <class T>
AscendC::LocalTensor<T> WholeBuffer(const LocalSpan& span) {
    return {span, static_cast<uint32_t>(span.bufferBytes / sizeof(T))};
}

/// The position whose store holds the buffers of a queue from `source` to `destination`.
constexpr AscendC::TPosition BufferPosition(AscendC::TPosition source, AscendC::TPosition destination) {
    return destination == AscendC::TPosition::GM ? source : destination;
}

}  // namespace cubegroup::detail

namespace AscendC {

/// A queue of buffers that carry data from `src` to `dst`. At most `depth` may be enqueued at once.
template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
public:
    /// Takes a free buffer.
    template <class T>
    LocalTensor<T> AllocTensor(cubegroup::detail::CallSite at = {}) {
        return cubegroup::detail::WholeBuffer<T>(queue_.Take(at));
    }
    template <class T>
    void AllocTensor(LocalTensor<T>& tensor, cubegroup::detail::CallSite at = {}) {
        tensor = AllocTensor<T>(at);
    }

    /// Appends a taken buffer.
    template <class T>
    bool EnQue(const LocalTensor<T>& tensor, cubegroup::detail::CallSite at = {}) {
        queue_.Push(tensor.Span(), kCapacity, at);
        return true;
    }
    template <TPosition srcUserPos, TPosition dstUserPos, class T>
    bool EnQue(const LocalTensor<T>& tensor, cubegroup::detail::CallSite at = {}) {
        return EnQue(tensor, at);
    }

    /// Removes the oldest enqueued buffer.
    template <class T>
    LocalTensor<T> DeQue(cubegroup::detail::CallSite at = {}) {
        return cubegroup::detail::WholeBuffer<T>(queue_.Pop(at));
    }
    template <class T>
    void DeQue(LocalTensor<T>& tensor, cubegroup::detail::CallSite at = {}) {
        tensor = DeQue<T>(at);
    }
    template <TPosition srcUserPos, TPosition dstUserPos, class T>
    LocalTensor<T> DeQue(cubegroup::detail::CallSite at = {}) {
        return DeQue<T>(at);
    }

    /// Gives a taken buffer back.
    template <class T>
    void FreeTensor(const LocalTensor<T>& tensor, cubegroup::detail::CallSite at = {}) {
        queue_.Release(tensor.Span(), at);
    }

    /// The queue's state.
    bool VacantInQue() const { return queue_.Queued() < kCapacity; }
    bool HasTensorInQue() const { return queue_.Queued() > 0; }
    int32_t GetTensorCountInQue() const { return queue_.Queued(); }
    bool HasIdleBuffer() const { return queue_.HasFree(); }

    /// Releases the chip's pipeline events; a queue here holds none.
    void FreeAllEvent() {}

private:
    friend class TPipe;

    /// A depth of 0 selects the in-place calls, which have no limit of their own.
    static constexpr int kCapacity = depth > 0 ? depth : cubegroup::detail::kMaxPipeBuffers;

    cubegroup::detail::TensorQueue queue_;
};

/// A queue of buffers at `pos`.
template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<TPosition::GM, pos, depth, mask> {};

/// A queue of L1 buffers that feed a matmul.
template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

/// One buffer, for temporary values.
template <TPosition pos = TPosition::LCM>
class TBuf {
public:
    /// The whole buffer.
    template <class T>
    LocalTensor<T> Get(cubegroup::detail::CallSite at = {}) const {
        return GetWithOffset<T>(static_cast<uint32_t>(span_.bufferBytes / sizeof(T)), 0, at);
    }

    /// Its first `len` elements.
    template <class T>
    LocalTensor<T> Get(uint32_t len, cubegroup::detail::CallSite at = {}) const {
        return GetWithOffset<T>(len, 0, at);
    }

    /// `size` elements from byte `bufOffset`.
    template <class T>
    LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset, cubegroup::detail::CallSite at = {}) const {
        return {cubegroup::detail::SliceBuffer(span_, bufOffset, uint64_t{size} * sizeof(T), at), size};
    }

private:
    friend class TPipe;

    cubegroup::detail::LocalSpan span_;
};

/// The owner of a core's local stores and pipeline events.
class TPipe {
public:
    TPipe();
    ~TPipe();
    TPipe(const TPipe&) = delete;
    TPipe& operator=(const TPipe&) = delete;

    /// Gives a queue `num` buffers of `len` bytes, rounded up to 32.
    template <TPosition src, TPosition dst, int32_t depth, auto mask>
    bool InitBuffer(TQueBind<src, dst, depth, mask>& que, uint8_t num, uint32_t len,
                    cubegroup::detail::CallSite at = {}) {
        que.queue_.Bind(Reserve(cubegroup::detail::BufferPosition(src, dst), num, len, at), num);
        return true;
    }

    /// Gives a TBuf `len` bytes, rounded up to 32.
    template <TPosition pos>
    bool InitBuffer(TBuf<pos>& buf, uint32_t len, cubegroup::detail::CallSite at = {}) {
        buf.span_ = Reserve(pos, 1, len, at);
        return true;
    }

    /// Takes every buffer and event back.
    void Reset();

    /// Resets the pipe and makes it the one that GetTPipePtr returns.
    void Init();

    /// Resets the pipe, so that another may be made.
    void Destroy();

    /// A free event id, which stays free.
    TEventID FetchEventID(HardEvent event, cubegroup::detail::CallSite at = {});
    template <HardEvent event>
    TEventID FetchEventID(cubegroup::detail::CallSite at = {}) {
        return FetchEventID(event, at);
    }

    /// A free event id, which is taken until ReleaseEventID.
    template <HardEvent event>
    TEventID AllocEventID(cubegroup::detail::CallSite at = {}) {
        const TEventID id = FetchEventID(event, at);
        eventsTaken_[static_cast<size_t>(event)] |= static_cast<uint8_t>(1U << id);
        return id;
    }
    template <HardEvent event>
    void ReleaseEventID(TEventID id) {
        eventsTaken_[static_cast<size_t>(event)] &= static_cast<uint8_t>(~(1U << (id & 7)));
    }

private:
    /// The first of `count` consecutive buffers.
    cubegroup::detail::LocalSpan Reserve(TPosition position, uint8_t count, uint32_t bytes,
                                         cubegroup::detail::SourceLine at);

    std::array<uint32_t, static_cast<size_t>(Hardware::MAX)> used_{};
    std::array<uint8_t, static_cast<size_t>(HardEvent::MAX)> eventsTaken_{};
    int buffers_ = 0;
};

/// Hands out consecutive tensors of one store, without a TPipe.
template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
    static_assert(hard != Hardware::GM && hard != Hardware::MAX, "LocalMemAllocator needs a local store");

    static constexpr std::array kPositions{TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                           TPosition::B2, TPosition::CO1,     TPosition::C2};
    static constexpr TPosition kPosition = kPositions[static_cast<size_t>(hard)];

public:
    /// The next `tileSize` elements.
    template <TPosition pos, class DataType>
    LocalTensor<DataType> Alloc(uint32_t tileSize, cubegroup::detail::CallSite at = {}) {
        const LocalTensor<DataType> tensor(pos, next_, tileSize, at);
        next_ += tensor.Span().bufferBytes;
        return tensor;
    }
    template <TPosition pos, class DataType, uint32_t tileSize>
    LocalTensor<DataType> Alloc(cubegroup::detail::CallSite at = {}) {
        return Alloc<pos, DataType>(tileSize, at);
    }
    template <class DataType>
    LocalTensor<DataType> Alloc(uint32_t tileSize, cubegroup::detail::CallSite at = {}) {
        return Alloc<kPosition, DataType>(tileSize, at);
    }
    template <class DataType, uint32_t tileSize>
    LocalTensor<DataType> Alloc(cubegroup::detail::CallSite at = {}) {
        return Alloc<kPosition, DataType>(tileSize, at);
    }

    /// The byte address of the next tensor.
    uint32_t GetCurAddr() const { return next_; }

private:
    uint32_t next_ = 0;
};

}  // namespace AscendC

/// The core's current TPipe; null if it has none.
AscendC::TPipe* GetTPipePtr();

namespace AscendC {
using ::GetTPipePtr;
}
