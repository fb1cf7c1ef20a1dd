// The C API's copies.
#pragma once

#include "cubegroup/core/copy.h"
#include "cubegroup/core/ub_pointer.h"

namespace cubegroup::detail {

/// An end of a copy, from a pointer that must be in GM or one that must be in UB.
struct GmEnd {
    GmEnd(const void* pointer) : address(pointer) {}
    TensorRef Tensor(const char* /*call*/, const char* /*role*/, SourceLine /*at*/) const {
        return TensorRef::InGm(address);
    }

    const void* address;
    uint32_t elementBytes = 1;
};

struct UbEnd : UbPointer<void> {
    template <class Pointer, std::enable_if_t<std::is_convertible_v<Pointer, const void*>, int> = 0>
    UbEnd(Pointer&& pointer)  // NOLINT(bugprone-forwarding-reference-overload): it takes only pointers
        : UbPointer(pointer) {
        using Element = std::remove_pointer_t<std::decay_t<Pointer>>;
        if constexpr (!std::is_void_v<Element>) {
            elementBytes =
                sizeof(Element) <= sizeof(uint64_t) && kBlockBytes % sizeof(Element) == 0 ? sizeof(Element) : 1;
        }
    }
    TensorRef Tensor(const char* call, const char* role, SourceLine at) const {
        return SpanOfPointer(address, arrayBytes, call, role, at);
    }

    uint32_t elementBytes = 1;
};

/// One copy of the C API.
class RawCopy {
public:
    template <class To, class From>
    RawCopy(const char* name, const To& dst, const From& src, SourceLine at)
        : name_(name),
          target_(dst.Tensor(name, "destination", at)),
          source_(src.Tensor(name, "source", at)),
          elementBytes_(dst.elementBytes),
          at_(WithoutAutoSync(at)) {}

    /// Each returns the copy, so that a `_sync` form can go on to Finish.
    const RawCopy& Blocks(uint32_t bytes) const;
    const RawCopy& AnyBytes(uint32_t bytes) const;
    /// The strides are in the order of the call's arguments, whose meaning depends on the architecture.
    void Bursts(uint32_t bursts, uint32_t length, uint64_t firstStride, uint64_t secondStride) const;

    /// Rows of any length. `rows` has gaps from tail to head.
    void PaddedRows(const CopyRows& rows, uint8_t left, uint8_t right) const;
    /// The same with strides in bytes from head to head. Without `isConstant`, the padding is a row's first element.
    void StridedRows(const CopyRows& rows, uint8_t left, uint8_t right, bool isConstant) const;

    /// Waits for every pipe.
    void Finish() const;

private:
    const char* name_;
    TensorRef target_;
    TensorRef source_;
    uint32_t elementBytes_;  ///< Of what pads a row.
    SourceLine at_;
};

}  // namespace cubegroup::detail

#define CUBEGROUP_C_COPY_OF_SIZE(name, Form, To, From)                                                 \
    inline void name(::cubegroup::detail::To dst, ::cubegroup::detail::From src, uint32_t size,        \
                     ::cubegroup::detail::CallSite at = {}) {                                          \
        ::cubegroup::detail::RawCopy(#name, dst, src, at).Form(size);                                  \
    }                                                                                                  \
    inline void name##_sync(::cubegroup::detail::To dst, ::cubegroup::detail::From src, uint32_t size, \
                            ::cubegroup::detail::CallSite at = {}) {                                   \
        ::cubegroup::detail::RawCopy(#name "_sync", dst, src, at).Form(size).Finish();                 \
    }
#define CUBEGROUP_C_COPY(name, To, From)                                                                          \
    CUBEGROUP_C_COPY_OF_SIZE(name, Blocks, To, From)                                                              \
    inline void name(::cubegroup::detail::To dst, ::cubegroup::detail::From src, uint16_t bursts,                 \
                     uint16_t burstLength, ::cubegroup::detail::CopyField firstStride,                            \
                     ::cubegroup::detail::CopyField secondStride, ::cubegroup::detail::CallSite at = {}) {        \
        ::cubegroup::detail::RawCopy(#name, dst, src, at).Bursts(bursts, burstLength, firstStride, secondStride); \
    }

/// `(dst, src, size)` copies a multiple of 32 bytes, and its `_sync` twin then waits for every pipe. The longer form
/// copies rows: docs/c-api.md gives its units.
CUBEGROUP_C_COPY(asc_copy_gm2ub, UbEnd, GmEnd)
CUBEGROUP_C_COPY(asc_copy_ub2gm, GmEnd, UbEnd)
CUBEGROUP_C_COPY(asc_copy_ub2ub, UbEnd, UbEnd)

/// `(dst, src, size)` copies any number of bytes. On the way in, the rest of the last block is unspecified.
CUBEGROUP_C_COPY_OF_SIZE(asc_copy_gm2ub_align, AnyBytes, UbEnd, GmEnd)
CUBEGROUP_C_COPY_OF_SIZE(asc_copy_ub2gm_align, AnyBytes, GmEnd, UbEnd)

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
/// Hints for the chip's L2 cache, which have no effect on results.
enum class asc_load_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM = 0,
    NORMAL_LAST_VICTIM = 1,
    NORMAL_PERSISTENT = 2,
    NOTALLOC_KEEP = 4,
    NOTALLOC_CLEAN = 5,
    NOTALLOC_DROP = 6,
};
enum class asc_store_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM = 0,
    NORMAL_LAST_VICTIM = 1,
    NORMAL_PERSISTENT = 2,
    NOTALLOC_CLEAN = 4,
};
// NOLINTEND(readability-identifier-naming)

/// What the padded copies pad with.
template <class T>
void asc_set_copy_pad_val(T value, cubegroup::detail::CallSite at = {}) {
    AscendC::SetPadValue(value, at);
}

/// Arch 2201's forms for rows of any length, in DataCopyPad's units: a gap counts bytes in GM and blocks in UB.
inline void asc_copy_gm2ub_align(cubegroup::detail::UbEnd dst, cubegroup::detail::GmEnd src, uint16_t bursts,
                                 uint32_t burstBytes, uint8_t leftPadding, uint8_t rightPadding, uint32_t srcGap,
                                 uint32_t dstGap, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RawCopy("asc_copy_gm2ub_align", dst, src, at)
        .PaddedRows({bursts, burstBytes, srcGap, dstGap * uint64_t{32}}, leftPadding, rightPadding);
}
inline void asc_copy_ub2gm_align(cubegroup::detail::GmEnd dst, cubegroup::detail::UbEnd src, uint16_t bursts,
                                 uint32_t burstBytes, uint8_t leftPadding, uint8_t rightPadding, uint32_t srcGap,
                                 uint32_t dstGap, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RawCopy("asc_copy_ub2gm_align", dst, src, at)
        .PaddedRows({bursts, burstBytes, srcGap * uint64_t{32}, dstGap}, leftPadding, rightPadding);
}

/// Arch 3510's forms, whose strides count bytes from head to head. The cache mode is one of the enums, or a number.
template <class CacheMode>
void asc_copy_gm2ub_align(cubegroup::detail::UbEnd dst, cubegroup::detail::GmEnd src, uint16_t bursts,
                          uint32_t burstBytes, uint8_t leftPadding, uint8_t rightPadding, bool padsWithConstant,
                          CacheMode /*mode*/, uint64_t srcStride, uint32_t dstStride,
                          cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RawCopy("asc_copy_gm2ub_align", dst, src, at)
        .StridedRows({bursts, burstBytes, srcStride, dstStride}, leftPadding, rightPadding, padsWithConstant);
}
template <class CacheMode>
void asc_copy_ub2gm_align(cubegroup::detail::GmEnd dst, cubegroup::detail::UbEnd src, uint16_t bursts,
                          uint32_t burstBytes, CacheMode /*mode*/, uint64_t dstStride, uint32_t srcStride,
                          cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RawCopy("asc_copy_ub2gm_align", dst, src, at)
        .StridedRows({bursts, burstBytes, srcStride, dstStride}, 0, 0, false);
}

#undef CUBEGROUP_C_COPY_OF_SIZE
#undef CUBEGROUP_C_COPY
