// Dividing a core's local stores: TPipe hands out buffers, in order, to queues (TQue) and to plain buffers (TBuf).
#pragma once

#include <array>
#include <cstdint>

#include "cubegroup/base/call_site.h"
#include "cubegroup/base/chip.h"
#include "cubegroup/core/events.h"
#include "cubegroup/core/local_tensor.h"
#include "cubegroup/core/tensor_queue.h"

namespace cubegroup::detail {

/// `bytes` at `offset` of a TBuf. Faults unless they lie inside it.
LocalSpan SliceBuffer(const LocalSpan& whole, uint64_t offset, uint64_t bytes, SourceLine at);

/// `misaligned`, as a warning, unless a LocalMemAllocator's next address is on a block.
void CheckAllocatorAddress(uint32_t address, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// One buffer, for temporary values.
template <TPosition pos = TPosition::LCM>
class TBuf {
public:
    /// The whole buffer.
    template <class T>
    LocalTensor<T> Get(cubegroup::detail::CallSite at = {}) const {
        return GetWithOffset<T>(static_cast<uint32_t>(cubegroup::detail::ElementsInBytes<T>(span_.bufferBytes)), 0, at);
    }

    /// Its first `len` elements.
    template <class T>
    LocalTensor<T> Get(uint32_t len, cubegroup::detail::CallSite at = {}) const {
        return GetWithOffset<T>(len, 0, at);
    }

    /// `size` elements from byte `bufOffset`.
    template <class T>
    LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset, cubegroup::detail::CallSite at = {}) const {
        return {cubegroup::detail::SliceBuffer(span_, bufOffset, cubegroup::detail::BytesOfElements<T>(size), at),
                size};
    }

    /// Another name for Get.
    template <class T>
    LocalTensor<T> AllocTensor(cubegroup::detail::CallSite at = {}) const {
        return Get<T>(at);
    }

    /// A TBuf has no flags, so on the chip too these order nothing.
    template <class T>
    bool EnQue(const LocalTensor<T>& /*tensor*/) const {
        return true;
    }
    template <class T>
    LocalTensor<T> DeQue(cubegroup::detail::CallSite at = {}) const {
        return Get<T>(at);
    }
    template <class T>
    void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

private:
    friend class TPipe;

    cubegroup::detail::LocalSpan span_;
};

/// The owner of a core's local stores and pipeline events.
class TPipe {
public:
    TPipe(cubegroup::detail::CallSite at = {}) { Init(at); }
    ~TPipe();
    TPipe(const TPipe&) = delete;
    TPipe& operator=(const TPipe&) = delete;

    /// Gives a queue `num` buffers of `len` bytes, rounded up to 32.
    template <TPosition src, TPosition dst, int32_t depth, auto mask>
    bool InitBuffer(TQueBind<src, dst, depth, mask>& que, uint8_t num, uint32_t len,
                    cubegroup::detail::CallSite at = {}) {
        constexpr cubegroup::detail::QueueEnds kEnds{src, dst};
        que.queue_.Bind(Reserve(kEnds.BufferPosition(), num, len, at), num, kEnds, depth, at);
        return true;
    }

    /// Gives a TBuf `len` bytes, rounded up to 32.
    template <TPosition pos>
    bool InitBuffer(TBuf<pos>& buf, uint32_t len, cubegroup::detail::CallSite at = {}) {
        buf.span_ = Reserve(pos, 1, len, at);
        return true;
    }

    /// Takes every buffer and event id back, restores the mask, and turns the atomic mode off. It is no barrier.
    void Reset(cubegroup::detail::CallSite at = {});

    /// Resets the pipe and makes it the one that GetTPipePtr returns.
    void Init(cubegroup::detail::CallSite at = {});

    /// Takes every buffer and event id back, so that another TPipe may be made. The first also waits for every pipe.
    void Destroy(cubegroup::detail::CallSite at = {});
    void DestroyWithoutPipeAll(cubegroup::detail::CallSite at = {});

    /// A free event id, which stays free.
    TEventID FetchEventID(HardEvent event, cubegroup::detail::CallSite at = {});
    template <HardEvent event>
    TEventID FetchEventID(cubegroup::detail::CallSite at = {}) {
        return FetchEventID(event, at);
    }

    /// A free event id, which is taken until ReleaseEventID.
    template <HardEvent event>
    TEventID AllocEventID(cubegroup::detail::CallSite at = {}) {
        return AllocEventID(event, at);
    }
    template <HardEvent event>
    void ReleaseEventID(TEventID id, cubegroup::detail::CallSite at = {}) {
        ReleaseEventID(event, id, at);
    }

private:
    /// The first of `count` consecutive buffers.
    cubegroup::detail::LocalSpan Reserve(TPosition position, uint8_t count, uint32_t bytes,
                                         cubegroup::detail::SourceLine at);

    static TEventID AllocEventID(HardEvent event, cubegroup::detail::SourceLine at);
    static void ReleaseEventID(HardEvent event, TEventID id, cubegroup::detail::SourceLine at);
    void Release(const char* call, cubegroup::detail::SourceLine at);
    void End(bool drains, cubegroup::detail::SourceLine at);

    std::array<uint32_t, static_cast<size_t>(Hardware::MAX)> used_{};  ///< The bytes of each store.
    int buffers_ = 0;
    cubegroup::detail::SourceLine madeAt_;
};

/// Hands out consecutive tensors of one store, without a TPipe.
template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
    static_assert(hard != Hardware::GM && hard != Hardware::MAX, "LocalMemAllocator needs a local store");

    static constexpr std::array kPositions{TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                           TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
    static constexpr TPosition kPosition = kPositions[static_cast<size_t>(hard)];

public:
    /// The next `tileSize` elements.
    template <TPosition pos, class DataType>
    LocalTensor<DataType> Alloc(uint32_t tileSize, cubegroup::detail::CallSite at = {}) {
        cubegroup::detail::CheckAllocatorAddress(address_, at);
        const LocalTensor<DataType> tensor(pos, next_, tileSize, at);
        next_ += tensor.Span().bufferBytes;
        address_ += tensor.GetLength();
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

    /// The byte address of the next tensor on the chip, which does not round a tensor up to whole blocks.
    uint32_t GetCurAddr() const { return address_; }

private:
    uint32_t address_ = 0;
    uint32_t next_ = 0;  ///< Where it goes here: on a block, so that the kernel can run on after the warning.
};

}  // namespace AscendC

/// The core's current TPipe; null if it has none.
AscendC::TPipe* GetTPipePtr();

namespace AscendC {
using ::GetTPipePtr;
}
