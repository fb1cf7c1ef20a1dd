#include "cubegroup/high_level/rows/filter.h"

#include "core/core.h"
#include "high_level/rows/calls.h"
#include "high_level/rows/matrix.h"
#include "high_level/rows/row_maths.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kBitsInByte = 8;

/// Where DropOut finds the choice for each element.
struct DropMask {
    bool hasBits;
    size_t pitch;  ///< From row to row, in bits or in bytes.
};

DropMask DropMaskOf(uint32_t mode, const AscendC::DropOutShapeInfo& info) {
    using namespace AscendC;
    const size_t columns = info.srcLastAxis;
    const size_t maskBytes = info.maskLastAxis;
    switch (mode) {
        case 0:
            return maskBytes >= columns ? DropMask{false, maskBytes}
                                        : DropMask{true, std::max(columns, maskBytes * kBitsInByte)};
        case DROPOUT_MODE_BYTE_MISALIGN: return {false, maskBytes};
        case DROPOUT_MODE_BYTE_ALIGN: return {false, columns};
        case DROPOUT_MODE_BIT_ALIGN: return {true, columns};
        case DROPOUT_MODE_BIT_MISALIGN: return {true, maskBytes * kBitsInByte};
        default: Fault(rule::kInvalidOperand, "calls DropOut with mode {}, and the modes are 0 to 4", mode);
    }
}

void CheckMaskCoversRow(const HighLevelCall& call, size_t maskElements, size_t columns) {
    if (maskElements < columns) {
        Fault(rule::kInvalidOperand, "calls {} on rows of {} elements, with a mask for {} of each", call.Name(),
              columns, maskElements);
    }
}

void LoadMaskBits(const uint8_t* bits, size_t first, std::span<float> choices) {
    for (size_t column = 0; column < choices.size(); ++column) {
        const size_t bit = first + column;
        choices[column] = static_cast<float>(bits[bit / kBitsInByte] >> (bit % kBitsInByte) & 1);
    }
}

}  // namespace

void RunMaskedSelect(const TypedSpan& dst, const TypedSpan& src, const TypedSpan& mask, MaskedReplacement replacement,
                     const AscendC::SelectWithBytesMaskShapeInfo& info, const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(row_calls::kSelect, src.type, at);
    if (!call || info.firstAxis == 0 || info.srcLastAxis == 0) {
        return;
    }
    const PaddedMatrix matrix{info.firstAxis, info.srcLastAxis, info.srcLastAxis};
    const PaddedMatrix choices{info.firstAxis, info.srcLastAxis, info.maskLastAxis};
    CheckMaskCoversRow(call, choices.pitch, matrix.columns);
    CheckMatrix(call, matrix, src.type);
    const bool maskHasGaps = choices.pitch != choices.columns;
    if (maskHasGaps) {
        CheckMatrix(call, choices, mask.type);
    }
    // A mask is the usual way to keep out what nothing has written.
    const OperandId source = call.Read(src, matrix.Whole(), Flow::Opaque);
    const OperandId selector = call.Read(mask, choices.Data());
    const OperandId result = call.Write(dst, matrix.Whole());
    call.CheckSameOrApart(source, result);
    if (replacement.spoilsMask && maskHasGaps && matrix.rows > 1 && gCore.chip->computesInUb) {
        call.Spoil(selector);
    }
    TakeScratch(call, scratch, std::min(kRepeatBytes, matrix.rows * matrix.columns * sizeof(half)));
    call.Run(3, [&] {
        Row values(matrix.columns);
        Row flags(matrix.columns);
        for (size_t row = 0; row < matrix.rows; ++row) {
            call[source].Load(row * matrix.pitch, values);
            call[selector].Load(row * choices.pitch, flags);
            ChangeEach(values, flags, [replacement](float value, float flag) {
                return (flag != 0) == replacement.whereMaskIsSet ? replacement.value : value;
            });
            call[result].Store(row * matrix.pitch, values);
        }
    });
}

void RunDropOut(const TypedSpan& dst, const TypedSpan& src, const TypedSpan& mask, float keepProb, uint32_t mode,
                const AscendC::DropOutShapeInfo& info, const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(row_calls::kDropOut, src.type, at);
    if (!call || info.firstAxis == 0 || info.srcLastAxis == 0) {
        return;
    }
    const PaddedMatrix matrix{info.firstAxis, info.srcLastAxis, info.srcLastAxis};
    const DropMask layout = DropMaskOf(mode, info);
    CheckMaskCoversRow(call, layout.pitch, matrix.columns);
    if (layout.pitch != matrix.columns) {
        CheckMatrix(call, matrix, src.type);
    }
    if (!(keepProb > 0 && keepProb <= 1)) {
        Flag(CheckedRule::InvalidOperandWarning, "calls DropOut with a keepProb of {}, which must be between 0 and 1",
             keepProb);
    }
    const size_t maskBits = (matrix.rows - 1) * layout.pitch + matrix.columns;
    const OperandId source = call.Read(src, matrix.Whole());
    const OperandId selector = layout.hasBits ? call.Read(mask, {CeilDiv(maskBits, kBitsInByte)}, Flow::Opaque)
                                              : call.Read(mask, {matrix.columns, matrix.rows, layout.pitch});
    const OperandId result = call.Write(dst, matrix.Whole());
    call.CheckSameOrApart(source, result);
    // Select takes bits as they are. Bytes are converted first.
    TakeScratch(call, scratch,
                layout.hasBits ? 0 : std::min(kRepeatBytes, matrix.rows * matrix.columns * sizeof(half)));
    call.Run(layout.hasBits ? 2 : 4, [&] {
        const float scale = RoundedTo(src.type, 1 / keepProb);
        Row values(matrix.columns);
        Row flags(matrix.columns);
        for (size_t row = 0; row < matrix.rows; ++row) {
            call[source].Load(row * matrix.pitch, values);
            if (layout.hasBits) {
                LoadMaskBits(call[selector].As<uint8_t>(), row * layout.pitch, flags);
            } else {
                call[selector].Load(row * layout.pitch, flags);
            }
            ChangeEach(values, flags, [scale](float value, float flag) { return flag != 0 ? value * scale : 0; });
            call[result].Store(row * matrix.pitch, values);
        }
    });
}

}  // namespace cubegroup::detail
