#pragma once

#include <cstddef>
#include <cstdint>

#include "cubegroup/base/call_site.h"
#include "cubegroup/base/half.h"
#include "cubegroup/base/int4.h"
#include "cubegroup/base/qualifiers.h"
#include "cubegroup/core/checked_calls.h"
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

/// The tag of the buffer that holds `span`.
int32_t& UserTagOf(const LocalSpan& span, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

using TTagType = int32_t;

/// A view of elements in a core's local store.
template <class T>
class LocalTensor {
public:
    using PrimType = T;

    LocalTensor() = default;

    /// `tileSize` elements at byte `addr` of the store for `pos`.
    LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize, cubegroup::detail::CallSite at = {})
        : span_(cubegroup::detail::PlaceLocalBuffer(pos, addr, cubegroup::detail::BytesOfElements<T>(tileSize), at)),
          size_(tileSize) {}

    /// For cubegroup's own use.
    LocalTensor(const cubegroup::detail::LocalSpan& span, uint32_t size) : span_(span), size_(size) {}
    const cubegroup::detail::LocalSpan& Span() const { return span_; }

    /// Computes `src0 + src1` or the like into this tensor's elements.
    template <class Expression>
    requires requires(Expression expression, LocalTensor tensor) { expression.AssignTo(tensor); }
    const LocalTensor& operator=(const Expression& expression) const {
        expression.AssignTo(*this);
        return *this;
    }

    /// The view that starts `offset` elements further on.
    LocalTensor operator[](uint32_t offset) const {
        LocalTensor view(span_, size_ > offset ? size_ - offset : 0);
        view.span_.offset += static_cast<int64_t>(cubegroup::detail::BytesOfElements<T>(offset));
        return view;
    }

    /// Scalar access.
    [[gnu::always_inline]] T GetValue(uint32_t index) const { return Element(index); }
    template <class Value>
    [[gnu::always_inline]] void SetValue(uint32_t index, Value value) const {
        Element(index) = static_cast<T>(value);
    }
    [[gnu::always_inline]] __ubuf__ T& operator()(uint32_t index) const { return Element(index); }

    /// The address of an element: a number as on the chip, or a pointer as in the vendor's CPU build.
#ifdef ASCENDC_CPU_DEBUG
    [[gnu::always_inline]] __ubuf__ T* GetPhyAddr(uint32_t offset = 0) const {
        return Elements() + ObjectsBefore(offset);
    }
#else
    [[gnu::always_inline]] uint64_t GetPhyAddr(uint32_t offset = 0) const {
        return reinterpret_cast<uint64_t>(Elements() + ObjectsBefore(offset));
    }
#endif

    /// The number of elements. A checked build warns of a copy that goes past them.
    uint32_t GetSize() const {
        return size_;
    }
    void SetSize(uint32_t size) {
        size_ = size;
    }

    void SetBufferLen(uint32_t dataLen) {
        size_ = dataLen;
    }

    /// A number of the kernel's own, which goes with the buffer through a queue.
    void SetUserTag(TTagType tag, cubegroup::detail::CallSite at = {}) const {
        cubegroup::detail::UserTagOf(span_, at) = tag;
    }
    TTagType GetUserTag(cubegroup::detail::CallSite at = {}) const {
        return cubegroup::detail::UserTagOf(span_, at);
    }

    /// The size in bytes.
    uint32_t GetLength() const {
        return static_cast<uint32_t>(cubegroup::detail::BytesOfElements<T>(size_));
    }

    /// The TPosition, as a number.
    int32_t GetPosition() const {
        return static_cast<int32_t>(span_.position);
    }

    /// The same bytes as elements of another type.
    template <class U>
    LocalTensor<U> ReinterpretCast() const {
        return {span_, static_cast<uint32_t>(cubegroup::detail::ElementsInBytes<U>(GetLength()))};
    }

private:
    /// A T in memory is one element, or for int4b_t a byte that holds two.
    static constexpr uint32_t ObjectsBefore(uint32_t index) {
        return cubegroup::detail::kIsInt4<T> ? index / 2 : index;
    }

    [[gnu::always_inline]] T* Elements() const {
        return reinterpret_cast<T*>(span_.buffer + span_.offset);
    }

    [[gnu::always_inline]] T& Element(uint32_t index) const {
        static_assert(!cubegroup::detail::kIsInt4<T>, "an int4b_t has no address: use ReinterpretCast<uint8_t>()");
#ifdef CUBEGROUP_CHECKED
        cubegroup::detail::CheckLocalElement(span_.offset + static_cast<int64_t>(index * sizeof(T)), sizeof(T),
                                             span_.bufferBytes);
#endif
        cubegroup::detail::NoteTensorElement(Elements() + index);
        return Elements()[index];
    }

    cubegroup::detail::LocalSpan span_;
    uint32_t size_ = 0;
};

}  // namespace AscendC
