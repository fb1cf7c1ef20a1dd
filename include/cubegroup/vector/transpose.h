// Transposes within UB.
#pragma once

#include "cubegroup/vector/call.h"

namespace AscendC {

inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

/// Transpose takes the first, which does nothing, and the last three.
enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_NZ2ND_0213,
    TRANSPOSE_NZ2NZ_0213,
    TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITHOUT_N,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM,
    TRANSPOSE_GRAD_ND_UB_GM,
    TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW,
};

struct TransposeParamsExt {
    constexpr TransposeParamsExt() = default;
    constexpr TransposeParamsExt(cubegroup::detail::Narrow16 n, cubegroup::detail::Narrow16 c,
                                 cubegroup::detail::Narrow16 h, cubegroup::detail::Narrow16 w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

    uint16_t nSize = 0;
    uint16_t cSize = 0;
    uint16_t hSize = 0;
    uint16_t wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

/// The halves are of each block, and matter only for bytes. The strides are in blocks. With one repeat, the chip starts
/// a stride past each address, so give 0 then.
struct TransDataTo5HDParams {
    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, cubegroup::detail::Narrow8 repeats,
                                   cubegroup::detail::Narrow16 dstRep, cubegroup::detail::Narrow16 srcRep)
        : dstHighHalf(dstHigh),
          srcHighHalf(srcHigh),
          repeatTimes(repeats),
          dstRepStride(dstRep),
          srcRepStride(srcRep) {}

    bool dstHighHalf = false;
    bool srcHighHalf = false;
    cubegroup::detail::Field<uint8_t> repeatTimes{1};
    cubegroup::detail::Field<uint16_t> dstRepStride{0};
    cubegroup::detail::Field<uint16_t> srcRepStride{0};
};

}  // namespace AscendC

namespace cubegroup::detail {

/// Of 16 by 16 elements.
void RunTranspose(const VectorCall& call, SourceLine at);
void RunTranspose(const VectorCall& call, const AscendC::TransposeParamsExt& shape, const LocalSpan& scratch,
                  SourceLine at);

/// A list of 16 tensors, or of 16 addresses, or a tensor of those.
struct BlockList {
    const LocalSpan* tensors = nullptr;
    const uint64_t* addresses = nullptr;
    LocalSpan inUb{};
};

void RunBlockTranspose(ElementType type, const BlockList& dst, const BlockList& src,
                       const AscendC::TransDataTo5HDParams& params, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Transposes 16 by 16 elements of 16 bits. `dst` may be `src`.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunTranspose({VectorOp::Transpose, "Transpose", FirstElements(256), dst, src}, at);
}

/// The same, or between NCHW and NHWC.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransposeParamsExt& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunTranspose({VectorOp::Transpose, "Transpose", FirstElements(256), dst, src}, params, sharedTmpBuffer.Span(), at);
}

/// Each repeat takes the 16 source blocks as rows, and writes their columns to the destination's blocks in turn.
template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams& params,
                    cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    LocalSpan targets[NCHW_CONV_ADDR_LIST_SIZE];
    LocalSpan sources[NCHW_CONV_ADDR_LIST_SIZE];
    for (int32_t index = 0; index < NCHW_CONV_ADDR_LIST_SIZE; ++index) {
        targets[index] = dstList[index].Span();
        sources[index] = srcList[index].Span();
    }
    RunBlockTranspose(ElementTypeOf<T>(), {targets}, {sources}, params, at);
}

/// With addresses from GetPhyAddr, in arrays or in tensors.
template <class T>
void TransDataTo5HD(const uint64_t* dstList, const uint64_t* srcList, const TransDataTo5HDParams& params,
                    cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunBlockTranspose(ElementTypeOf<T>(), {.addresses = dstList}, {.addresses = srcList}, params, at);
}
template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunBlockTranspose(ElementTypeOf<T>(), {.inUb = dst.Span()}, {.inUb = src.Span()}, params, at);
}

}  // namespace AscendC
