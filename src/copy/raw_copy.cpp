#include "copy/padded_rows.h"
#include "copy/transfer.h"
#include "core/core.h"
#include "cubegroup/c_api/data_move.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

void RequireBursts(const char* name, uint64_t bursts) {
    if (bursts == 0) {
        Fault(rule::kInvalidOperand, "calls {} with a count of 0 bursts, which must be positive", name);
    }
}

void CheckFormExists(const char* name, bool countsBytes) {
    if (countsBytes != gCore.chip->rawCopiesCountBytes) {
        Flag(CheckedRule::NotOnChip, "calls a form of {} that arch {} lacks", name, static_cast<int>(gCore.chip->arch));
    }
}

}  // namespace

const RawCopy& RawCopy::Blocks(uint32_t bytes) const {
    CopyBlocks(name_, target_, source_, {1, CheckedCount(bytes, kBlockBytes, name_, at_)}, at_);
    return *this;
}

const RawCopy& RawCopy::AnyBytes(uint32_t bytes) const {
    const uint32_t elementBytes = bytes % elementBytes_ == 0 ? elementBytes_ : 1;
    CopyPadded(name_, target_, source_, {1, CheckedCount(bytes, 1, name_, at_)}, {elementBytes}, at_);
    return *this;
}

void RawCopy::Bursts(uint32_t bursts, uint32_t length, uint64_t firstStride, uint64_t secondStride) const {
    Enter(at_);
    RequireBursts(name_, bursts);
    if (!gCore.chip->rawCopiesCountBytes || (source_.isLocal && target_.isLocal)) {
        CopyBlocks(name_, target_, source_,
                   {bursts, length * kBlockBytes, firstStride * kBlockBytes, secondStride * kBlockBytes}, at_);
        return;
    }
    // The first stride is that of the end in GM.
    const uint64_t sourceStride = source_.isLocal ? secondStride : firstStride;
    const uint64_t targetStride = source_.isLocal ? firstStride : secondStride;
    StridedRows({bursts, length, sourceStride, targetStride}, 0, 0, false);
}

void RawCopy::PaddedRows(const CopyRows& rows, uint8_t left, uint8_t right) const {
    Enter(at_);
    RequireBursts(name_, rows.rows);
    CheckFormExists(name_, false);
    if (!target_.isLocal && (left != 0 || right != 0)) {
        Fault(rule::kUnsupported, "calls {} with padding, and the vendor does not say what that does to GM", name_);
    }
    CopyPadded(name_, target_, source_, rows, {elementBytes_, left, right}, at_);
}

void RawCopy::StridedRows(const CopyRows& rows, uint8_t left, uint8_t right, bool isConstant) const {
    Enter(at_);
    RequireBursts(name_, rows.rows);
    CheckFormExists(name_, true);
    const Footprint source = CopySource(source_, rows.rowBytes, {{{rows.rows, rows.sourceGap}}});
    // Rows that follow one another with no gap are packed, and not padded.
    const bool isPacked = rows.targetGap == rows.rowBytes && rows.rows > 1 && left == 0 && right == 0;
    if (target_.isLocal && !isPacked && !source.Empty()) {
        const std::optional<uint64_t> constant = isConstant ? gCore.registers.padValue : std::nullopt;
        MovePaddedRows(name_, target_, source, {rows.rowBytes, {elementBytes_, left, right}}, rows.targetGap,
                       {constant, isConstant && !constant ? Flow::Junk : Flow::Opaque}, at_);
        return;
    }
    const std::array operands{source, CopyTarget(target_, rows.rowBytes, {{{rows.rows, rows.targetGap}}})};
    if (const Issued issued(DescribeCopy(name_, operands, at_)); issued) {
        MoveStream(issued, operands);
    }
}

void RawCopy::Finish() const {
    IssueBarrierAll(name_, at_);
}

}  // namespace cubegroup::detail
