// Vector calls that pick elements or blocks, by their offsets or by a pattern of bits.
#pragma once

#include "cubegroup/vector/call.h"

namespace AscendC {

/// The strides of Gatherb's destination, in blocks. The other fields have no effect, as on these chips.
struct GatherRepeatParams {
    constexpr GatherRepeatParams() = default;
    constexpr GatherRepeatParams(cubegroup::detail::Narrow8 dstBlk, cubegroup::detail::Narrow8 dstRep)
        : dstRepStride(dstRep), dstBlkStride(dstBlk) {}

    uint32_t blockNumber = 8;
    cubegroup::detail::Field<uint16_t> dstRepStride{8};
    cubegroup::detail::Field<uint8_t> dstBlkStride{1};
    uint8_t src0BlkStride = 1;
    uint8_t src1BlkStride = 1;
    uint8_t src0RepStride = 8;
    uint8_t src1RepStride = 8;
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
};

/// The strides are in blocks. The last is of the pattern.
struct GatherMaskParams {
    constexpr GatherMaskParams() = default;
    constexpr GatherMaskParams(cubegroup::detail::Narrow8 src0Block, cubegroup::detail::Narrow16 repeats,
                               cubegroup::detail::Narrow16 src0Repeat, cubegroup::detail::Narrow8 src1Repeat)
        : src0BlockStride(src0Block),
          repeatTimes(repeats),
          src0RepeatStride(src0Repeat),
          src1RepeatStride(src1Repeat) {}

    cubegroup::detail::Field<uint8_t> src0BlockStride{1};
    cubegroup::detail::Field<uint16_t> repeatTimes{0};
    cubegroup::detail::Field<uint16_t> src0RepeatStride{8};
    cubegroup::detail::Field<uint8_t> src1RepeatStride{8};
};

/// It has no effect, as on these chips.
enum class GatherMaskMode : uint8_t { VERSION_V1 = 0, VERSION_V2 };
inline constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

}  // namespace AscendC

namespace cubegroup::detail {

/// `call.b` has an offset in bytes from `call.a` for each lane.
void RunGather(const VectorCall& call, uint32_t baseOffset, SourceLine at);

/// The same, for each block.
void RunGatherBlocks(const VectorCall& call, SourceLine at);

/// `call.b` is the pattern: a tensor of bits, or the number of a fixed one. If it `counts`, each repeat has `lanes`,
/// and else 256 bytes. Returns the number of elements that it keeps.
uint64_t RunGatherMask(const VectorCall& call, bool counts, uint32_t lanes, SourceLine at);

int64_t KeptByGatherMask(SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Element i is the one at `srcBaseAddr + srcOffset[i]` bytes from `src`, which may be anywhere in UB.
template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseAddr, uint32_t count, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunGather({VectorOp::Gather, "Gather", FirstElements(count), dst, src, srcOffset}, srcBaseAddr, at);
}
template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseAddr, cubegroup::detail::MaskArgument mask, cubegroup::detail::Narrow8 repeatTime,
            cubegroup::detail::Narrow16 dstRepStride, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    RunGather({VectorOp::Gather, "Gather", Repeats(mask, repeatTime), {dst, 1, dstRepStride}, src, srcOffset},
              srcBaseAddr, at);
}

/// Each repeat takes eight offsets, and copies the block that is so many bytes from `src`.
template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
             cubegroup::detail::Narrow8 repeatTime, const GatherRepeatParams& params,
             cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    const int32_t blockStride = params.dstBlkStride;
    RunGatherBlocks({VectorOp::Gatherb,
                     "Gatherb",
                     Repeats(0, repeatTime),
                     {dst, blockStride == 0 ? 1 : blockStride, params.dstRepStride},
                     src,
                     offset},
                    at);
}

/// Packs the elements whose bit of the pattern is 1, and gives their number in `rsvdCnt`. With `reduceMode` each repeat
/// has `mask` elements, and else 256 bytes.
template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt,
                cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    rsvdCnt = RunGatherMask({VectorOp::GatherMask,
                             "GatherMask",
                             Repeats(0, params.repeatTimes),
                             dst,
                             {src0, params.src0BlockStride, params.src0RepeatStride},
                             {src1Pattern, 1, params.src1RepeatStride}},
                            reduceMode, mask, at);
}

/// Patterns 1 and 2 keep the first or the second of each two, 3 to 6 one of each four, and 7 all.
template <class T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern, bool reduceMode,
                uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt, cubegroup::detail::CallSite at = {}) {
    using namespace cubegroup::detail;
    rsvdCnt = RunGatherMask({VectorOp::GatherMask,
                             "GatherMask",
                             Repeats(0, params.repeatTimes),
                             dst,
                             {src0, params.src0BlockStride, params.src0RepeatStride},
                             VectorOperand::Scalar(src1Pattern)},
                            reduceMode, mask, at);
}

}  // namespace AscendC
