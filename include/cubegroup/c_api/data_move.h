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
};

struct UbEnd : UbPointer<void> {
    using UbPointer::UbPointer;
    TensorRef Tensor(const char* call, const char* role, SourceLine at) const {
        return SpanOfPointer(address, arrayBytes, call, role, at);
    }
};

/// One copy of the C API.
class RawCopy {
public:
    template <class To, class From>
    RawCopy(const char* name, const To& dst, const From& src, SourceLine at)
        : name_(name),
          target_(dst.Tensor(name, "destination", at)),
          source_(src.Tensor(name, "source", at)),
          at_(WithoutAutoSync(at)) {}

    /// Each returns the copy, so that a `_sync` form can go on to Finish.
    const RawCopy& Blocks(uint32_t bytes) const;
    const RawCopy& AnyBytes(uint32_t bytes) const;
    /// The strides are in the order of the call's arguments, whose meaning depends on the architecture.
    void Bursts(uint32_t bursts, uint32_t length, uint64_t firstStride, uint64_t secondStride) const;

    /// Waits for every pipe.
    void Finish() const;

private:
    const char* name_;
    TensorRef target_;
    TensorRef source_;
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

#undef CUBEGROUP_C_COPY_OF_SIZE
#undef CUBEGROUP_C_COPY
