// Dividing a core's local stores: TPipe hands out buffers, in order, to queues (TQue) and to plain buffers (TBuf).
#pragma once

#include <array>
#include <cstdint>

#include "cubegroup/base/call_site.h"
#include "cubegroup/base/chip.h"
#include "cubegroup/core/events.h"
#include "cubegroup/core/global_tensor.h"
#include "cubegroup/core/local_tensor.h"
#include "cubegroup/core/tensor_queue.h"

namespace cubegroup::detail {

/// `bytes` at `offset` of a TBuf. Faults unless they lie inside it.
LocalSpan SliceBuffer(const LocalSpan& whole, uint64_t offset, uint64_t bytes, SourceLine at);

/// `misaligned`, as a warning, unless a LocalMemAllocator's next address is on a block.
void CheckAllocatorAddress(uint32_t address, SourceLine at);

/// A TBufPool, or a class with EXTERN_IMPL_BUFPOOL.
template <class T>
concept PoolType = requires(T pool) {
    pool.Pool();
};

/// Rows to copy, in blocks.
struct SpmRows {
    uint64_t count;
    uint64_t blocks;
    uint64_t sourceGap = 0;
    uint64_t destinationGap = 0;
};

struct SpmBuffer {
    enum class Direction : uint8_t { Write, Read };

    void Transfer(Direction direction, const LocalSpan& local, int32_t offset, const SpmRows& rows,
                  SourceLine at) const;

    const void* start = nullptr;
    int32_t bytes = 0;
};

}  // namespace cubegroup::detail

namespace AscendC {

struct DataCopyParams;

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

    /// For a pool of the kernel's own. A TBuf has one buffer, so only the second has anything to set.
    void InitStartBufHandle(TBufHandle /*startBufhandle*/, uint8_t /*num*/, uint32_t /*len*/) {}
    template <class Pool>
    void InitBufHandle(Pool* bufPool, uint32_t /*index*/, TBufHandle /*bufhandle*/, uint32_t curPoolAddr, uint32_t len,
                       cubegroup::detail::CallSite at = {}) {
        span_ = bufPool->Pool().BufferAt(pos, curPoolAddr, len, at);
    }

    /// For cubegroup's own use.
    void Bind(const cubegroup::detail::LocalSpan& span) { span_ = span; }

private:
    cubegroup::detail::LocalSpan span_;
};

/// The owner of a core's local stores and pipeline events.
class TPipe {
public:
    TPipe(cubegroup::detail::CallSite at = {}) { Init(at); }
    ~TPipe();
    /// A copy goes on from where the other has got to. It does not become the one that GetTPipePtr returns.
    TPipe(const TPipe&) = default;
    TPipe& operator=(const TPipe&) = default;

    /// Gives a queue `num` buffers of `len` bytes, rounded up to 32.
    template <TPosition src, TPosition dst, int32_t depth, auto mask>
    bool InitBuffer(TQueBind<src, dst, depth, mask>& que, uint8_t num, uint32_t len,
                    cubegroup::detail::CallSite at = {}) {
        constexpr cubegroup::detail::QueueEnds kEnds{src, dst};
        que.Queue().Bind(Reserve(kEnds.BufferPosition(), num, len, at), num, kEnds, depth, at);
        return true;
    }

    /// Gives a TBuf `len` bytes, rounded up to 32.
    template <TPosition pos>
    bool InitBuffer(TBuf<pos>& buf, uint32_t len, cubegroup::detail::CallSite at = {}) {
        buf.Bind(Reserve(pos, 1, len, at));
        return true;
    }

    /// Gives a queue a buffer for each tuple of an address and a length.
    template <TPosition src, TPosition dst, int32_t depth, auto mask, class... Tuples>
    requires(sizeof...(Tuples) > 0 && (requires {
                 std::tuple_size<Tuples>::value;
             } && ...)) bool InitBuffer(TQueBind<src, dst, depth, mask>& que, const Tuples&... places) {
        constexpr cubegroup::detail::QueueEnds kEnds{src, dst};
        const cubegroup::detail::SourceLine at = cubegroup::detail::LastCallLine();
        que.Queue().Expect(sizeof...(Tuples), kEnds, depth, at);
        uint32_t buffer = 0;
        const auto place = [&](const auto& tuple) {
            const auto& [address, bytes] = tuple;
            const cubegroup::detail::LocalSpan span = cubegroup::detail::PlaceLocalBuffer(
                kEnds.BufferPosition(), static_cast<uint32_t>(address), static_cast<uint32_t>(bytes), at);
            que.Queue().Place(buffer++, span, nullptr, at);
        };
        (place(places), ...);
        return true;
    }

    /// Gives a pool `len` bytes, rounded up to 32: new ones, or the first of `shareBuf`.
    template <class T>
    bool InitBufPool(T& bufPool, uint32_t len, cubegroup::detail::CallSite at = {}) {
        bufPool.Pool().Assign(ReserveRoom(T::poolPos, 1, len, at));
        return true;
    }
    template <class T, cubegroup::detail::PoolType U>
    bool InitBufPool(T& bufPool, uint32_t len, U& shareBuf, cubegroup::detail::CallSite at = {}) {
        bufPool.Pool().Share(shareBuf.Pool(), len, at);
        return true;
    }

    /// Makes `bufferSize` bytes of `workspace` the SPM buffer, to which the kernel can spill UB.
    template <class T>
    void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t bufferSize) {
        spm_ = {workspace.GetPhyAddr(), bufferSize};
    }

    /// Copies rows, or `size` elements in whole blocks, to or from byte `offset` of the SPM buffer. They need no flags.
    template <class T, class Params = DataCopyParams>
    requires std::is_same_v<Params, DataCopyParams>
    void WriteSpmBuffer(const LocalTensor<T>& local, const Params& copyParams, int32_t offset = 0,
                        cubegroup::detail::CallSite at = {}) const {
        spm_.Transfer(SpmDirection::Write, local.Span(), offset, RowsOf(copyParams), at);
    }
    template <class T, class Params = DataCopyParams>
    requires std::is_same_v<Params, DataCopyParams>
    void ReadSpmBuffer(const LocalTensor<T>& local, const Params& copyParams, int32_t offset = 0,
                       cubegroup::detail::CallSite at = {}) const {
        spm_.Transfer(SpmDirection::Read, local.Span(), offset, RowsOf(copyParams), at);
    }
    template <class T>
    void WriteSpmBuffer(const LocalTensor<T>& local, int32_t size, int32_t offset = 0,
                        cubegroup::detail::CallSite at = {}) const {
        spm_.Transfer(SpmDirection::Write, local.Span(), offset, OneRowOf<T>(size), at);
    }
    template <class T>
    void ReadSpmBuffer(const LocalTensor<T>& local, int32_t size, int32_t offset = 0,
                       cubegroup::detail::CallSite at = {}) const {
        spm_.Transfer(SpmDirection::Read, local.Span(), offset, OneRowOf<T>(size), at);
    }

    /// `size` elements, or `len` bytes, at byte `offset` of the store for `pos`.
    template <TPosition pos, class T>
    LocalTensor<T> GetAbsAddr(int32_t offset, int32_t size, cubegroup::detail::CallSite at = {}) const {
        return {pos, static_cast<uint32_t>(offset), static_cast<uint32_t>(size), at};
    }
    template <TPosition pos>
    TBuffAddr GetAbsAddr(int32_t offset, int32_t len, cubegroup::detail::CallSite at = {}) const {
        return GetAbsAddr<pos, uint8_t>(offset, len, at).address_;
    }

    /// Where the store for a TPosition begins. GetPhyAddr less this is a tensor's address on the chip.
    static uint8_t* GetBaseAddr(int8_t logicPos, cubegroup::detail::CallSite at = {});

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
    using SpmDirection = cubegroup::detail::SpmBuffer::Direction;

    template <class Params>
    static cubegroup::detail::SpmRows RowsOf(const Params& params) {
        return {params.blockCount, params.blockLen, params.srcStride, params.dstStride};
    }
    template <class T>
    static cubegroup::detail::SpmRows OneRowOf(int32_t count) {
        constexpr uint64_t kBlock = 32;
        return {1, (cubegroup::detail::BytesOfElements<T>(static_cast<uint32_t>(count)) + kBlock - 1) / kBlock};
    }

    /// The first of `count` consecutive buffers. The second does not count them among the TPipe's.
    cubegroup::detail::LocalSpan Reserve(TPosition position, uint8_t count, uint32_t bytes,
                                         cubegroup::detail::SourceLine at);
    cubegroup::detail::LocalSpan ReserveRoom(TPosition position, uint8_t count, uint32_t bytes,
                                             cubegroup::detail::SourceLine at);

    static TEventID AllocEventID(HardEvent event, cubegroup::detail::SourceLine at);
    static void ReleaseEventID(HardEvent event, TEventID id, cubegroup::detail::SourceLine at);
    void Release(const char* call, cubegroup::detail::SourceLine at);
    void End(bool drains, cubegroup::detail::SourceLine at);

    std::array<uint32_t, static_cast<size_t>(Hardware::MAX)> used_{};  ///< The bytes of each store.
    int buffers_ = 0;
    cubegroup::detail::SpmBuffer spm_;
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

    /// For a TensorTrait, which gives the position and the size.
    template <class Trait, class Layout = typename Trait::LiteLayoutType>
    requires requires(Layout layout) { layout.GetStride(); }
    LocalTensor<Trait> Alloc(const Layout& layout = {}, cubegroup::detail::CallSite at = {}) {
        return Alloc<Trait::tPos, Trait>(static_cast<uint32_t>(layout.GetSize()), at);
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
