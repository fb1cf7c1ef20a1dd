// The high-level calls that move elements without changing them.
#pragma once

#include <tuple>

#include "cubegroup/high_level/operands.h"
#include "cubegroup/high_level/rows/modes.h"
#include "cubegroup/high_level/rows/tiling_structs.h"
#include "cubegroup/vector/transpose.h"

namespace AscendC {

/// The columns to add on each side, and their value.
struct PadParams {
    constexpr PadParams() = default;
    constexpr PadParams(uint16_t left, uint16_t right, int32_t value)
        : leftPad(left), rightPad(right), padValue(value) {}

    uint16_t leftPad = 0;
    uint16_t rightPad = 0;
    int32_t padValue = 0;
};

/// The columns to drop. The chip ignores `leftPad`.
struct UnPadParams {
    constexpr UnPadParams() = default;
    constexpr UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

    uint16_t leftPad = 0;
    uint16_t rightPad = 0;
};

template <class T, class U>
struct TransDataParams {
    T srcLayout;
    U dstLayout;
};

}  // namespace AscendC

namespace cubegroup::detail {

struct BroadcastShapes {
    const uint32_t* dst;
    const uint32_t* src;
    int32_t rank;
    int32_t axis;
};

struct NcdhwShape {
    int64_t n;
    int64_t c;
    int64_t d;
    int64_t h;
    int64_t w;
};

void RunBroadcast(const TypedSpan& dst, const TypedSpan& src, const BroadcastShapes& shapes, const TypedSpan& scratch,
                  SourceLine at);
void RunPad(const TypedSpan& dst, const TypedSpan& src, const AscendC::PadParams& params, const PadTiling& tiling,
            const TypedSpan& scratch, SourceLine at);
void RunUnPad(const TypedSpan& dst, const TypedSpan& src, const AscendC::UnPadParams& params, const UnPadTiling& tiling,
              const TypedSpan& scratch, SourceLine at);
void RunConfusionTranspose(const TypedSpan& dst, const TypedSpan& src, AscendC::TransposeType type,
                           const ConfusionTransposeTiling& tiling, const TypedSpan& scratch, SourceLine at);
void RunTransData(const TypedSpan& dst, const TypedSpan& src, AscendC::TransDataConfig config, const NcdhwShape& shape,
                  const TypedSpan& scratch, SourceLine at);

template <int32_t kRank, int32_t kAxis>
BroadcastShapes BroadcastShapesOf(const uint32_t* dst, const uint32_t* src) {
    static_assert((kRank == 1 || kRank == 2) && (kAxis == 0 || kAxis == 1),
                  "Broadcast takes a dim of 1 or 2, and an axis of 0 or 1");
    return {dst, src, kRank, kAxis};
}

/// The other layout follows from this one.
template <const AscendC::TransDataConfig& config, class Params>
NcdhwShape NcdhwShapeOf(const Params& params) {
    const auto convert = [](auto... extents) { return NcdhwShape{static_cast<int64_t>(extents)...}; };
    if constexpr (config.srcFormat == AscendC::DataFormat::NCDHW) {
        return std::apply(convert, params.srcLayout.GetShape());
    } else {
        return std::apply(convert, params.dstLayout.GetShape());
    }
}

}  // namespace cubegroup::detail

namespace AscendC {

/// Repeats `src` along `axis`, where its extent is 1. The rows of `dst` are not padded.
template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],
               const uint32_t srcShape[], const LocalTensor<uint8_t>& sharedTmpBuffer,
               cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunBroadcast(dst, src, BroadcastShapesOf<dim, axis>(dstShape, srcShape), sharedTmpBuffer, at);
}
template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],
               const uint32_t srcShape[], cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunBroadcast(dst, src, BroadcastShapesOf<dim, axis>(dstShape, srcShape), kSpareUb, at);
}

/// Its older name.
template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],
               const uint32_t srcShape[], const LocalTensor<uint8_t>& sharedTmpBuffer,
               cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunBroadcast(dst, src, BroadcastShapesOf<dim, axis>(dstShape, srcShape), sharedTmpBuffer, at);
}
template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],
               const uint32_t srcShape[], cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunBroadcast(dst, src, BroadcastShapesOf<dim, axis>(dstShape, srcShape), kSpareUb, at);
}

/// Widens each row to whole blocks. If the rows are whole blocks already, it fills the columns after the data.
template <class T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& padParams,
         const LocalTensor<uint8_t>& sharedTmpBuffer, const PadTiling& tiling, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunPad(dst, src, padParams, tiling, sharedTmpBuffer, at);
}
template <class T>
void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& padParams, const PadTiling& tiling,
         cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunPad(dst, src, padParams, tiling, kSpareUb, at);
}

/// Drops the last columns of each row, and closes the gaps.
template <class T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& unPadParams,
           const LocalTensor<uint8_t>& sharedTmpBuffer, const UnPadTiling& tiling,
           cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunUnPad(dst, src, unPadParams, tiling, sharedTmpBuffer, at);
}
template <class T>
void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& unPadParams,
           const UnPadTiling& tiling, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunUnPad(dst, src, unPadParams, tiling, kSpareUb, at);
}

/// Transposes a matrix, or moves attention's heads between the axes of an NZ tensor.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               TransposeType transposeType, const ConfusionTransposeTiling& tiling,
               cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunConfusionTranspose(dst, src, transposeType, tiling, sharedTmpBuffer, at);
}
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType transposeType,
               const ConfusionTransposeTiling& tiling, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunConfusionTranspose(dst, src, transposeType, tiling, kSpareUb, at);
}

/// Its older name.
template <class T>
void ConfusionTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<uint8_t>& sharedTmpBuffer, TransposeType transposeType,
                        const ConfusionTransposeTiling& tiling, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunConfusionTranspose(dst, src, transposeType, tiling, sharedTmpBuffer, at);
}
template <class T>
void ConfusionTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType transposeType,
                        const ConfusionTransposeTiling& tiling, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunConfusionTranspose(dst, src, transposeType, tiling, kSpareUb, at);
}

/// Converts to or from NCDHW, in which each plane of H and W begins on a block.
template <const TransDataConfig& config, class T, class U, class S>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransDataParams<U, S>& params, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunTransData(dst, src, config, NcdhwShapeOf<config>(params), sharedTmpBuffer, at);
}
template <const TransDataConfig& config, class T, class U, class S>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const TransDataParams<U, S>& params,
               cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunTransData(dst, src, config, NcdhwShapeOf<config>(params), kSpareUb, at);
}

}  // namespace AscendC
