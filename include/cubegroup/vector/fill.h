// Vector calls that fill or copy, and compute nothing.
#pragma once

#include <type_traits>

#include "cubegroup/vector/call.h"

namespace cubegroup::detail {

/// Each block of `call.dst` gets one element of `call.a`.
void RunBroadcast(const VectorCall& call, SourceLine at);

/// Element i of `call.dst` gets the scalars a + i * b.
void RunProgression(const VectorCall& call, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Sets elements to one value.
template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, std::type_identity_t<T> scalarValue, int32_t count,
               cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunElementwise(VectorOp::Copy,
                   {"Duplicate", FirstElements(count, isSetMask), dst, VectorOperand::Scalar(scalarValue)}, at);
}
template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, std::type_identity_t<T> scalarValue, cubegroup::detail::MaskArgument mask,
               uint8_t repeatTime, uint16_t dstBlockStride, uint8_t dstRepeatStride,
               cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunElementwise(VectorOp::Copy,
                   {"Duplicate",
                    Repeats(mask, repeatTime, isSetMask),
                    {dst, dstBlockStride, dstRepeatStride},
                    VectorOperand::Scalar(scalarValue)},
                   at);
}

/// The strides of Copy, in blocks: between blocks, then between repeats.
struct CopyRepeatParams {
    uint16_t dstStride = 1;
    uint16_t srcStride = 1;
    uint16_t dstRepeatSize = 8;
    uint16_t srcRepeatSize = 8;
};

/// Copies within UB, by elements and not by blocks.
template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunElementwise(VectorOp::Copy, {"Copy", FirstElements(count, isSetMask), dst, src}, at);
}
template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, cubegroup::detail::MaskArgument mask,
          uint8_t repeatTime, const CopyRepeatParams& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunElementwise(VectorOp::Copy,
                   {"Copy",
                    Repeats(mask, repeatTime, isSetMask),
                    {dst, params.dstStride, params.dstRepeatSize},
                    {src, params.srcStride, params.srcRepeatSize}},
                   at);
}

/// The strides of Brcb's destination, in blocks.
struct BrcbRepeatParams {
    uint16_t dstBlkStride = 1;
    uint16_t dstRepStride = 8;
};

/// Each repeat takes eight elements, and fills a block with each.
template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t repeatTime, const BrcbRepeatParams& params,
          cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunBroadcast({"Brcb",
                  FirstElements(repeatTime * int64_t{256 / sizeof(T)}),
                  {dst, params.dstBlkStride, params.dstRepStride},
                  src0},
                 at);
}

/// Element i is `firstValue + i * diffValue`.
template <class T>
void ArithProgression(const LocalTensor<T>& dst, std::type_identity_t<T> firstValue, std::type_identity_t<T> diffValue,
                      int32_t count, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunProgression({"ArithProgression", FirstElements(count), dst, VectorOperand::Scalar(firstValue),
                    VectorOperand::Scalar(diffValue)},
                   at);
}

/// Element i is `firstValue + i`.
template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, std::type_identity_t<T> firstValue, uint32_t count,
                    cubegroup::detail::CallSite at = {}) {
    ArithProgression(dst, firstValue, static_cast<T>(1), static_cast<int32_t>(count), at);
}

}  // namespace AscendC
