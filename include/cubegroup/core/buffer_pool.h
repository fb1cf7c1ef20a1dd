// A pool is a part of UB or L1 that a kernel divides by itself, so that its stages can use the same room in turn.
#pragma once

#include <cstdint>

#include "cubegroup/core/pipe.h"

namespace cubegroup::detail {

/// The part of a pool that does not depend on its type. Addresses count from the start of its store.
class BufferPool {
public:
    BufferPool(AscendC::TPosition position, uint32_t mostBuffers) : position_(position), mostBuffers_(mostBuffers) {}

    AscendC::TPosition Position() const { return position_; }

    /// Gives the pool its room: a new one, or the first `bytes` of another pool's.
    void Assign(const LocalSpan& room);
    void Share(const BufferPool& other, uint32_t bytes, SourceLine at);

    /// The first of `count` consecutive buffers.
    LocalSpan TakeBuffers(AscendC::TPosition position, uint8_t count, uint32_t bytes, SourceLine at);
    /// Room for a pool within this one.
    LocalSpan TakeRoom(AscendC::TPosition position, uint64_t bytes, SourceLine at);
    /// Faults with `buffer-overflow` unless the bytes lie in the pool.
    LocalSpan BufferAt(AscendC::TPosition position, uint32_t address, uint64_t bytes, SourceLine at) const;

    /// Waits for the flags of the buffers that were freed, and begins to divide the room again.
    void Reset(SourceLine at);

    AscendC::TBufHandle Handle(uint8_t index, SourceLine at) const;

    uint32_t nextAddress = 0;
    uint32_t buffers = 0;

private:
    AscendC::TPosition position_;
    uint32_t mostBuffers_;
    uint32_t start_ = 0;
    LocalSpan room_;
};

}  // namespace cubegroup::detail

/// In a class of the kernel's own, makes it a pool that TPipe::InitBufPool accepts. The class places each buffer with
/// InitStartBufHandle and InitBufHandle.
#define EXTERN_IMPL_BUFPOOL(Class, position, mostBuffers)                                   \
public:                                                                                     \
    static constexpr AscendC::TPosition poolPos = position;                                 \
    ~Class() {                                                                              \
        Reset(cubegroup::detail::LastCallSite());                                           \
    }                                                                                       \
    void Init() {                                                                           \
        bufferPool_ = {position, mostBuffers};                                              \
    }                                                                                       \
    void Reset(cubegroup::detail::CallSite at = {}) {                                       \
        bufferPool_.Reset(at);                                                              \
    }                                                                                       \
    AscendC::TBufHandle GetBufHandle(uint8_t offset, cubegroup::detail::CallSite at = {}) { \
        return bufferPool_.Handle(offset, at);                                              \
    }                                                                                       \
    uint32_t GetCurAddr() const {                                                           \
        return bufferPool_.nextAddress;                                                     \
    }                                                                                       \
    void SetCurAddr(uint32_t curAddr) {                                                     \
        bufferPool_.nextAddress = curAddr;                                                  \
    }                                                                                       \
    uint8_t GetCurBufSize() const {                                                         \
        return static_cast<uint8_t>(bufferPool_.buffers);                                   \
    }                                                                                       \
    void SetCurBufSize(uint8_t curBufSize) {                                                \
        bufferPool_.buffers = curBufSize;                                                   \
    }                                                                                       \
    cubegroup::detail::BufferPool& Pool() {                                                 \
        return bufferPool_;                                                                 \
    }                                                                                       \
                                                                                            \
private:                                                                                    \
    cubegroup::detail::BufferPool bufferPool_ {                                             \
        position, mostBuffers                                                               \
    }

namespace AscendC {

/// Hands out at most `bufIDSize` buffers, in order, from the room that InitBufPool gave it.
template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool {
    using CallSite = cubegroup::detail::CallSite;

public:
    static constexpr TPosition poolPos = pos;  // NOLINT(readability-identifier-naming): the vendor's name

    TBufPool() = default;
    TBufPool(const TBufPool&) = default;
    TBufPool& operator=(const TBufPool&) = default;
    ~TBufPool() { Reset(cubegroup::detail::LastCallSite()); }

    /// As those of a TPipe.
    template <TPosition src, TPosition dst, int32_t depth, auto mask>
    bool InitBuffer(TQueBind<src, dst, depth, mask>& que, uint8_t num, uint32_t len, CallSite at = {}) {
        constexpr cubegroup::detail::QueueEnds kEnds{src, dst};
        que.Queue().Bind(pool_.TakeBuffers(kEnds.BufferPosition(), num, len, at), num, kEnds, depth, at, &pool_);
        return true;
    }
    template <TPosition bufPos>
    bool InitBuffer(TBuf<bufPos>& buf, uint32_t len, CallSite at = {}) {
        buf.Bind(pool_.TakeBuffers(bufPos, 1, len, at));
        return true;
    }
    template <class T>
    bool InitBufPool(T& bufPool, uint32_t len, CallSite at = {}) {
        bufPool.Pool().Assign(pool_.TakeRoom(T::poolPos, len, at));
        return true;
    }
    template <class T, cubegroup::detail::PoolType U>
    bool InitBufPool(T& bufPool, uint32_t len, U& shareBuf, CallSite at = {}) {
        bufPool.Pool().Share(shareBuf.Pool(), len, at);
        return true;
    }

    /// Waits for the flags of the buffers that were freed. Call it before another pool uses the same room.
    void Reset(CallSite at = {}) { pool_.Reset(at); }

    /// For cubegroup's own use.
    cubegroup::detail::BufferPool& Pool() { return pool_; }

private:
    cubegroup::detail::BufferPool pool_{pos, bufIDSize};
};

}  // namespace AscendC
