// The strides of a vector call's repeat form, in blocks of 32 bytes.
//
// `blockNumber`, `repeatStrideMode`, `strideSizeMode` and `halfBlock` have no effect, as on these chips.
#pragma once

#include <cstdint>

#include "cubegroup/base/field.h"

namespace cubegroup::detail {

using Narrow8 = Narrow<uint8_t>;
using Narrow16 = Narrow<uint16_t>;

}  // namespace cubegroup::detail

namespace AscendC {

/// For a call with one source.
struct UnaryRepeatParams {
    constexpr UnaryRepeatParams() = default;
    constexpr UnaryRepeatParams(cubegroup::detail::Narrow16 dstBlk, cubegroup::detail::Narrow16 srcBlk,
                                cubegroup::detail::Narrow8 dstRep, cubegroup::detail::Narrow8 srcRep,
                                bool usesHalfBlock = false)
        : dstBlkStride(dstBlk),
          srcBlkStride(srcBlk),
          dstRepStride(dstRep),
          srcRepStride(srcRep),
          halfBlock(usesHalfBlock) {}

    uint32_t blockNumber = 8;
    cubegroup::detail::Field<uint16_t> dstBlkStride{1};
    cubegroup::detail::Field<uint16_t> srcBlkStride{1};
    cubegroup::detail::Field<uint8_t> dstRepStride{8};
    cubegroup::detail::Field<uint8_t> srcRepStride{8};
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
    bool halfBlock = false;
};

/// For a call with two sources.
struct BinaryRepeatParams {
    constexpr BinaryRepeatParams() = default;
    constexpr BinaryRepeatParams(cubegroup::detail::Narrow8 dstBlk, cubegroup::detail::Narrow8 src0Blk,
                                 cubegroup::detail::Narrow8 src1Blk, cubegroup::detail::Narrow8 dstRep,
                                 cubegroup::detail::Narrow8 src0Rep, cubegroup::detail::Narrow8 src1Rep)
        : dstBlkStride(dstBlk),
          src0BlkStride(src0Blk),
          src1BlkStride(src1Blk),
          dstRepStride(dstRep),
          src0RepStride(src0Rep),
          src1RepStride(src1Rep) {}

    uint32_t blockNumber = 8;
    cubegroup::detail::Field<uint8_t> dstBlkStride{1};
    cubegroup::detail::Field<uint8_t> src0BlkStride{1};
    cubegroup::detail::Field<uint8_t> src1BlkStride{1};
    cubegroup::detail::Field<uint8_t> dstRepStride{8};
    cubegroup::detail::Field<uint8_t> src0RepStride{8};
    cubegroup::detail::Field<uint8_t> src1RepStride{8};
    bool repeatStrideMode = false;
    bool strideSizeMode = false;
};

}  // namespace AscendC
