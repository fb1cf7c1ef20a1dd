// Where a LocalTensor is.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cubegroup/base/call_site.h"
#include "cubegroup/core/position.h"

namespace cubegroup::detail {

/// A place in one of a core's local stores, and the buffer that operations on it must stay inside.
struct LocalSpan {
    std::byte* buffer = nullptr;
    uint32_t bufferBytes = 0;
    AscendC::TPosition position = AscendC::TPosition::VECCALC;
    int64_t offset = 0;  ///< From `buffer`, in bytes.

    std::byte* Data() const { return buffer + offset; }
};

/// The buffer at a fixed address of a store. Faults with `buffer-overflow` if the store is too small.
LocalSpan PlaceLocalBuffer(AscendC::TPosition position, uint64_t address, uint64_t bytes, SourceLine at);

/// What a TPipe has not handed out of UB, which a high-level call takes as scratch. It may be empty.
LocalSpan SpareUbSpan(SourceLine at);

/// The same of any store, for the kernel's own use.
LocalSpan TakeSpareRoom(AscendC::TPosition position, SourceLine at);

/// The place in UB for a number: an address as on the chip, or one from GetPhyAddr. Only the store bounds it.
LocalSpan SpanAtNumber(uint64_t address);

/// The same address at another position, which may be in another store.
LocalSpan AtPosition(const LocalSpan& span, AscendC::TPosition position);

/// A span that a kernel can read and write as a number.
struct BufferAddress {
    BufferAddress& operator=(uint64_t address) {
        span = SpanAtNumber(address);
        isFromNumber = true;
        return *this;
    }
    BufferAddress& operator+=(uint64_t bytes) {
        span.offset += static_cast<int64_t>(bytes);
        return *this;
    }
    operator uint64_t() const {
        return (isFromNumber ? 0 : reinterpret_cast<uintptr_t>(span.buffer)) + static_cast<uint64_t>(span.offset);
    }

    mutable LocalSpan span;
    bool isFromNumber = false;
};

}  // namespace cubegroup::detail

namespace AscendC {

/// A buffer of a queue or a pool.
using TBufHandle = uint8_t*;

/// A tensor's place and size. The vendor does not document it, but production kernels set its fields.
struct TBuffAddr {
    TBuffAddr() = default;

    /// For cubegroup's own use.
    TBuffAddr(const cubegroup::detail::LocalSpan& span, uint32_t bytes)
        : bufferAddr{span}, logicPos(static_cast<uint8_t>(span.position)), dataLen(bytes) {}

    /// A kernel may set the address and the position in either order, so the two are combined when they are used.
    const cubegroup::detail::LocalSpan& Span() const {
        if (static_cast<TPosition>(logicPos) != bufferAddr.span.position) [[unlikely]] {
            bufferAddr.span = cubegroup::detail::AtPosition(bufferAddr.span, static_cast<TPosition>(logicPos));
        }
        return bufferAddr.span;
    }

    [[no_unique_address]] cubegroup::detail::BufferAddress bufferAddr;
    uint8_t logicPos = static_cast<uint8_t>(TPosition::VECCALC);
    uint32_t dataLen = 0;  ///< In bytes.
};

}  // namespace AscendC
