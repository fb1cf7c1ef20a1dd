#include "copy/transfer.h"
#include "core/core.h"
#include "cubegroup/c_api/data_move.h"

namespace cubegroup::detail {

const RawCopy& RawCopy::Blocks(uint32_t bytes) const {
    CopyBlocks(name_, target_, source_, {1, CheckedCount(bytes, kBlockBytes, name_, at_)}, at_);
    return *this;
}

const RawCopy& RawCopy::AnyBytes(uint32_t bytes) const {
    CopyPadded(name_, target_, source_, {1, CheckedCount(bytes, 1, name_, at_)}, {}, at_);
    return *this;
}

void RawCopy::Bursts(uint32_t bursts, uint32_t length, uint64_t firstStride, uint64_t secondStride) const {
    if (!gCore.chip->rawCopiesCountBytes || (source_.isLocal && target_.isLocal)) {
        CopyBlocks(name_, target_, source_,
                   {bursts, length * kBlockBytes, firstStride * kBlockBytes, secondStride * kBlockBytes}, at_);
        return;
    }
    // The first stride is that of the end in GM.
    const uint64_t sourceStride = source_.isLocal ? secondStride : firstStride;
    const uint64_t targetStride = source_.isLocal ? firstStride : secondStride;
    const std::array operands{CopySource(source_, length, {{{bursts, sourceStride}}}),
                              CopyTarget(target_, length, {{{bursts, targetStride}}})};
    if (const Issued issued(DescribeCopy(name_, operands, at_)); issued) {
        MoveStream(issued, operands);
    }
}

void RawCopy::Finish() const {
    IssueBarrierAll(name_, at_);
}

}  // namespace cubegroup::detail
