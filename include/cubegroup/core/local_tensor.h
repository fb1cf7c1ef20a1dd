#pragma once

#include <cstddef>
#include <cstdint>

#include "cubegroup/base/call_site.h"
#include "cubegroup/base/element_type.h"
#include "cubegroup/base/qualifiers.h"
#include "cubegroup/core/checked_calls.h"
#include "cubegroup/core/local_address.h"
#include "cubegroup/core/profile_notes.h"
#include "cubegroup/core/shape_info.h"

namespace cubegroup::detail {

/// The tag of the buffer that holds `span`.
int32_t& UserTagOf(const LocalSpan& span, SourceLine at);

void PrintElements(const LocalSpan& span, ElementType type, uint32_t count, SourceLine at);
/// False if the file cannot be written.
bool WriteToFile(const LocalSpan& span, uint32_t bytes, const char* path, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

using TTagType = int32_t;

/// A view of elements in a core's local store.
template <class T>
class LocalTensor {
    using CallSite = cubegroup::detail::CallSite;

public:
    using PrimType = PrimT<T>;

    LocalTensor() = default;

    /// `tileSize` elements at byte `addr` of the store for `pos`.
    LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize, CallSite at = {})
        : LocalTensor(
              cubegroup::detail::PlaceLocalBuffer(pos, addr, cubegroup::detail::BytesOfElements<T>(tileSize), at),
              tileSize) {}

    /// For a TensorTrait, which gives the position and the size.
    LocalTensor(uint32_t addr, CallSite at = {}) requires(!std::is_same_v<T, PrimType>)
        : LocalTensor(T::tPos, addr, typename T::LiteLayoutType().GetSize(), at) {}
    template <class Layout>
    requires(!std::is_same_v<T, PrimType>) && requires(Layout layout) { layout.GetStride(); }
    LocalTensor(uint32_t addr, const Layout& layout, CallSite at = {})
        : LocalTensor(T::tPos, addr, layout.GetSize(), at) {}

    explicit LocalTensor(const TBuffAddr& address) : address_(address) {}

    /// For cubegroup's own use.
    LocalTensor(const cubegroup::detail::LocalSpan& span, uint32_t size) : address_(span, BytesOf(size)) {}
    const cubegroup::detail::LocalSpan& Span() const { return address_.Span(); }
    uintptr_t StatedEnd() const {
        return address_.bufferAddr.isFromNumber ? 0 : static_cast<uint64_t>(address_.bufferAddr) + GetLength();
    }

    /// Computes `src0 + src1` or the like into this tensor's elements.
    template <class Expression>
    requires requires(Expression expression, LocalTensor tensor) { expression.AssignTo(tensor); }
    const LocalTensor& operator=(const Expression& expression) const {
        expression.AssignTo(*this);
        return *this;
    }

    /// The view that starts `offset` elements further on.
    LocalTensor operator[](uint32_t offset) const {
        const uint64_t bytes = cubegroup::detail::BytesOfElements<T>(offset);
        LocalTensor view = *this;
        view.address_.bufferAddr += bytes;
        view.address_.dataLen = GetLength() > bytes ? GetLength() - static_cast<uint32_t>(bytes) : 0;
        return view;
    }

    /// Becomes `src[offset]`, with this tensor's type.
    template <class S>
    void SetAddrWithOffset(const LocalTensor<S>& src, uint32_t offset) {
        address_ = src[offset].address_;
    }

    /// These two are not documented by the vendor. `bufferSize` elements begin at byte `bufferOffset` of the store.
    void SetAddr(const TBuffAddr& address) { address_ = address; }
    void InitBuffer(uint32_t bufferOffset, uint32_t bufferSize) {
        address_.bufferAddr = bufferOffset;
        SetSize(bufferSize);
    }

    /// Scalar access.
    [[gnu::always_inline]] PrimType GetValue(uint32_t index) const { return Element(index); }
    template <class Value>
    [[gnu::always_inline]] void SetValue(uint32_t index, Value value) const {
        Element(index) = static_cast<PrimType>(value);
    }
    [[gnu::always_inline]] __ubuf__ PrimType& operator()(uint32_t index) const { return Element(index); }

    /// The address of an element: a number as on the chip, or a pointer as in the vendor's CPU build.
#ifdef ASCENDC_CPU_DEBUG
    [[gnu::always_inline]] __ubuf__ PrimType* GetPhyAddr(uint32_t offset = 0) const {
        return reinterpret_cast<PrimType*>(Span().Data()) + ObjectsBefore(offset);
    }
#else
    [[gnu::always_inline]] uint64_t GetPhyAddr(uint32_t offset = 0) const {
        return reinterpret_cast<uint64_t>(reinterpret_cast<PrimType*>(Span().Data()) + ObjectsBefore(offset));
    }
#endif

    /// The number of elements. A checked build warns of a copy that goes past them.
    uint32_t GetSize() const {
        return static_cast<uint32_t>(cubegroup::detail::ElementsInBytes<T>(GetLength()));
    }
    void SetSize(uint32_t size) {
        address_.dataLen = BytesOf(size);
    }
    void SetBufferLen(uint32_t dataLen) {
        SetSize(dataLen);
    }

    /// The size in bytes.
    uint32_t GetLength() const {
        return address_.dataLen;
    }

    void SetShapeInfo(const ShapeInfo& shapeInfo, CallSite at = {}) {
        shape_.Set(shapeInfo, at);
    }
    ShapeInfo GetShapeInfo() const {
        return shape_.Get();
    }

    /// A number of the kernel's own, which goes with the buffer through a queue.
    void SetUserTag(TTagType tag, CallSite at = {}) const {
        cubegroup::detail::UserTagOf(Span(), at) = tag;
    }
    TTagType GetUserTag(CallSite at = {}) const {
        return cubegroup::detail::UserTagOf(Span(), at);
    }

    /// The TPosition, as a number.
    int32_t GetPosition() const {
        return address_.logicPos;
    }

    /// The same bytes as elements of another type, with no ShapeInfo.
    template <class U>
    LocalTensor<U> ReinterpretCast() const {
        return LocalTensor<U>(address_);
    }

    /// Prints the first `len` elements, or all, with a line for each block.
    void Print(uint32_t len = UINT32_MAX, CallSite at = {}) const {
        cubegroup::detail::PrintElements(Span(), cubegroup::detail::ElementTypeOf<T>(),
                                         len < GetSize() ? len : GetSize(), at);
    }

    /// Writes the tensor's bytes to a file. Returns 0, or -1 if it cannot.
    int32_t ToFile(const char* fileName, CallSite at = {}) const {
        return cubegroup::detail::WriteToFile(Span(), GetLength(), fileName, at) ? 0 : -1;
    }
    template <class String>
    requires requires(String name) {
        name.c_str();
    }
    int32_t ToFile(const String& fileName, CallSite at = {}) const {
        return ToFile(fileName.c_str(), at);
    }

    TBuffAddr address_;  // NOLINT(readability-identifier-naming): the vendor's name

private:
    static constexpr uint32_t BytesOf(uint32_t count) {
        return static_cast<uint32_t>(cubegroup::detail::BytesOfElements<T>(count));
    }

    /// A T in memory is one element, or for int4b_t a byte that holds two.
    static constexpr uint32_t ObjectsBefore(uint32_t index) {
        return cubegroup::detail::kIsInt4<T> ? index / 2 : index;
    }

    /// Only UB has scalar access, so the position plays no part.
    [[gnu::always_inline]] PrimType& Element(uint32_t index) const {
        static_assert(!cubegroup::detail::kIsInt4<T>, "an int4b_t has no address: use ReinterpretCast<uint8_t>()");
        cubegroup::detail::CountLocalElement();
        const cubegroup::detail::LocalSpan& span = address_.bufferAddr.span;
#ifdef CUBEGROUP_CHECKED
        cubegroup::detail::CheckLocalElement(span.offset + static_cast<int64_t>(index * sizeof(PrimType)),
                                             sizeof(PrimType), span.bufferBytes);
#endif
        PrimType* element = reinterpret_cast<PrimType*>(span.buffer + span.offset) + index;
        cubegroup::detail::NoteTensorElement(element);
        return *element;
    }

    cubegroup::detail::ShapeHandle shape_;
};

/// Makes `popLocal` all that a TPipe has not handed out of the store for `pos`. High-level calls overwrite it.
template <class T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& popLocal, cubegroup::detail::CallSite at = {}) {
    const cubegroup::detail::LocalSpan spare = cubegroup::detail::TakeSpareRoom(pos, at);
    popLocal.SetAddr({spare, spare.bufferBytes});
    return true;
}

}  // namespace AscendC
