// Copies of rows: DataCopy, which moves whole blocks, and DataCopyPad, which moves any bytes.
#include "cubegroup/core/copy.h"

#include <algorithm>

#include "copy/padded_rows.h"
#include "copy/table_copy.h"
#include "copy/transfer.h"
#include "core/core.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

constexpr uint64_t kMostRows = 4095;
constexpr uint64_t kLongestPaddedRow = (1 << 21) - 1;

/// The chip has one register for the value, which `isPad` writes. With no padding on either side it ignores that.
Filler ChooseFiller(const CopyPadding& padding) {
    std::optional<uint64_t>& held = gCore.registers.padValue;
    if (padding.hasValue) {
        held = padding.value;
    }
    if (padding.left == 0 && padding.right == 0) {
        return {};
    }
    return {held, held ? Flow::Opaque : Flow::Junk};
}

void CheckPaddedRows(const char* name, const CopyRows& rows, size_t elementBytes) {
    CheckCopyField("block count", rows.rows, kMostRows);
    CheckCopyField("length", rows.rowBytes, kLongestPaddedRow);
    if (rows.rowBytes % elementBytes != 0) {
        Flag(CheckedRule::NotOnChip,
             "calls {} for rows of {} bytes, which are not whole elements of {} bytes\nblockLen counts bytes, and must "
             "be a multiple of the element's size",
             name, rows.rowBytes, elementBytes);
    }
}

void CopyPaddedIn(const char* name, const TensorRef& target, const TensorRef& source, const CopyRows& rows,
                  const CopyPadding& padding, SourceLine at) {
    const PaddedLayout layout{rows.rowBytes, padding};
    MovePaddedRows(name, target, CopySource(source, rows.rowBytes, {{{rows.rows, rows.rowBytes + rows.sourceGap}}}),
                   layout, layout.Bytes() + rows.targetGap, ChooseFiller(padding), at);
}

}  // namespace

void CopyBlocks(const char* name, const TensorRef& target, const TensorRef& source, const CopyRows& rows,
                SourceLine at) {
    const size_t bytes = rows.rowBytes / kBlockBytes * kBlockBytes;
    const std::array operands{CopySource(source, bytes, {{{rows.rows, bytes + rows.sourceGap}}}),
                              CopyTarget(target, bytes, {{{rows.rows, bytes + rows.targetGap}}})};
    const Issued issued(DescribeCopy(name, operands, at));
    if (!issued) {
        return;
    }
    if (bytes > 0) {
        CheckCopyField("block count", rows.rows, kMostRows);
    }
    if (bytes != rows.rowBytes) {
        Flag(CheckedRule::Misaligned,
             "calls DataCopy for {} bytes, which round down to {}\nit moves whole blocks of 32 bytes; use DataCopyPad",
             rows.rowBytes, bytes);
    }
    MoveStream(issued, operands);
}

void CopyBursts(const char* name, const TensorRef& target, const TensorRef& source,
                const AscendC::DataCopyParams& params, bool widens, SourceLine at) {
    Enter(at);
    const Store to = target.isLocal ? StoreOf(target.local.position) : Store::Gm;
    if (widens && to != Store::BiasTable) {
        Fault(rule::kInvalidOperand, "calls {} from half to float into {}\nonly a copy into the BiasTable converts",
              name, NameOf(to));
    }
    if (to == Store::BiasTable || to == Store::FixpipeBuffer) {
        CopyIntoTable(name, target, source, params, widens, at);
        return;
    }
    CopyBlocks(name, target, source,
               {params.blockCount, params.blockLen * kBlockBytes, params.srcStride * kBlockBytes,
                params.dstStride * kBlockBytes},
               at);
}

void CopyPadded(const char* name, const TensorRef& target, const TensorRef& source, const CopyRows& rows,
                const CopyPadding& padding, SourceLine at) {
    Enter(at);
    const auto isInUb = [](const TensorRef& end) { return end.isLocal && StoreOf(end.local.position) == Store::Ub; };
    if (((isInUb(target) || isInUb(source)) && !RunsOn(CoreKind::Aiv, name, at)) || rows.rows * rows.rowBytes == 0) {
        return;
    }
    CheckPaddedRows(name, rows, padding.elementBytes);
    if (target.isLocal) {
        CopyPaddedIn(name, target, source, rows, padding, at);
        return;
    }
    const size_t sourcePitch = RoundUp<size_t>(rows.rowBytes, kBlockBytes) + rows.sourceGap;
    const std::array operands{CopySource(source, rows.rowBytes, {{{rows.rows, sourcePitch}}}),
                              CopyTarget(target, rows.rowBytes, {{{rows.rows, rows.rowBytes + rows.targetGap}}})};
    MoveStream(Issued(DescribeCopy(name, operands, at)), operands);
}

void SetCopyAtomic(AtomicOp op, ElementType type, SourceLine at) {
    SetCopyAtomicType(type, at);
    gCore.registers.atomic = op;
}

void SetCopyAtomicType(ElementType type, SourceLine at) {
    using enum ElementType;
    Enter(at);
    gCore.registers.atomicType = type;
    constexpr std::array kAtomicTypes{Int8, Int16, Int32, Half, Bfloat16, Float};
    if (std::find(kAtomicTypes.begin(), kAtomicTypes.end(), type) == kAtomicTypes.end()) {
        Flag(
            CheckedRule::NotOnChip,
            "sets an atomic mode for {}\nthe chip has it only for int8_t, int16_t, int32_t, half, bfloat16_t and float",
            ToString(type));
    }
}

void SetCopyPadValue(uint64_t value, SourceLine at) {
    Enter(at);
    gCore.registers.padValue = value;
}

}  // namespace cubegroup::detail
