// The C API's copies.
#pragma once

#include "cubegroup/core/copy.h"
#include "cubegroup/core/ub_pointer.h"

namespace cubegroup::detail {

/// An end of a copy, from a pointer that must be in GM or one that must be in UB.
struct GmEnd {
    GmEnd(const void* pointer) : address(pointer) {}
    TensorRef Tensor(const char* /*call*/, const char* /*role*/, SourceLine /*at*/) const {
        TensorRef tensor;
        tensor.gm = address;
        return tensor;
    }

    const void* address;
};

struct UbEnd : UbPointer<void> {
    using UbPointer::UbPointer;
    TensorRef Tensor(const char* call, const char* role, SourceLine at) const {
        return AscendC::LocalTensor<uint8_t>(SpanOfPointer(address, arrayBytes, call, role, at), 0);
    }
};

}  // namespace cubegroup::detail

#define CUBEGROUP_C_COPY_BYTES(name, To, From)                                                                 \
    inline void name(::cubegroup::detail::To dst, ::cubegroup::detail::From src, uint32_t size,                \
                     ::cubegroup::detail::CallSite at = {}) {                                                  \
        ::cubegroup::detail::CopyBlocks(dst.Tensor(#name, "destination", at), src.Tensor(#name, "source", at), \
                                        {1, ::cubegroup::detail::CheckedCount(size, 32, #name, at)}, at);      \
    }
#define CUBEGROUP_C_COPY(name, To, From)                                                                       \
    CUBEGROUP_C_COPY_BYTES(name, To, From)                                                                     \
    CUBEGROUP_C_COPY_BYTES(name##_sync, To, From)                                                              \
    inline void name(::cubegroup::detail::To dst, ::cubegroup::detail::From src, uint16_t bursts,              \
                     uint16_t burstBlocks, ::cubegroup::detail::CopyField srcGap,                              \
                     ::cubegroup::detail::CopyField dstGap, ::cubegroup::detail::CallSite at = {}) {           \
        constexpr uint64_t kBlock = ::cubegroup::detail::kBlockBytes;                                          \
        ::cubegroup::detail::CopyBlocks(dst.Tensor(#name, "destination", at), src.Tensor(#name, "source", at), \
                                        {::cubegroup::detail::CheckedCount(bursts, 1, #name, at),              \
                                         burstBlocks * kBlock, srcGap * kBlock, dstGap * kBlock},              \
                                        at);                                                                   \
    }
#define CUBEGROUP_C_COPY_ANY(name, To, From)                                                                          \
    inline void name(::cubegroup::detail::To dst, ::cubegroup::detail::From src, uint32_t size,                       \
                     ::cubegroup::detail::CallSite at = {}) {                                                         \
        ::cubegroup::detail::CopyPadded(dst.Tensor(#name, "destination", at), src.Tensor(#name, "source", at),        \
                                        {1, ::cubegroup::detail::CheckedCount(size, 1, #name, at), 0, 0, 0}, {}, at); \
    }

/// `(dst, src, size)` copies a multiple of 32 bytes, as its `_sync` twin does. The longer form counts in blocks.
CUBEGROUP_C_COPY(asc_copy_gm2ub, UbEnd, GmEnd)
CUBEGROUP_C_COPY(asc_copy_ub2gm, GmEnd, UbEnd)
CUBEGROUP_C_COPY(asc_copy_ub2ub, UbEnd, UbEnd)

/// `(dst, src, size)` copies any number of bytes. On the way in, the rest of the last block is unspecified.
CUBEGROUP_C_COPY_ANY(asc_copy_gm2ub_align, UbEnd, GmEnd)
CUBEGROUP_C_COPY_ANY(asc_copy_gm2ub_align_sync, UbEnd, GmEnd)
CUBEGROUP_C_COPY_ANY(asc_copy_ub2gm_align, GmEnd, UbEnd)
CUBEGROUP_C_COPY_ANY(asc_copy_ub2gm_align_sync, GmEnd, UbEnd)

#undef CUBEGROUP_C_COPY_BYTES
#undef CUBEGROUP_C_COPY
#undef CUBEGROUP_C_COPY_ANY
