#include <algorithm>
#include <cstring>

#include "cubegroup/high_level/rows/reshape.h"
#include "high_level/rows/calls.h"
#include "high_level/rows/matrix.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// The chip shifts rows by transposing them twice, in fractals of 16 blocks.
constexpr size_t kShiftScratchBytes = 16 * kBlockBytes;

/// Copies `columns` elements of each row. The source may overlap the target.
void MoveRows(const PaddedMatrix& from, Elements source, Elements target, size_t targetPitch, size_t firstColumn) {
    const size_t bytes = SizeOf(source.type);
    const std::vector<std::byte> copy(source.data, source.data + ((from.rows - 1) * from.pitch + from.columns) * bytes);
    for (size_t row = 0; row < from.rows; ++row) {
        std::memcpy(target.data + (row * targetPitch + firstColumn) * bytes, &copy[row * from.pitch * bytes],
                    from.columns * bytes);
    }
}

void FillColumns(Elements target, TensorPart part, int32_t value) {
    WithElementType(target.type, [&]<class T>(T /*element*/) {
        for (size_t row = 0; row < part.rows; ++row) {
            std::fill_n(target.As<T>() + part.first + row * part.stride, part.length, static_cast<T>(value));
        }
    });
}

}  // namespace

void RunPad(const TypedSpan& dst, const TypedSpan& src, const AscendC::PadParams& params, const PadTiling& tiling,
            const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(row_calls::kPad, src.type, at);
    if (!call) {
        return;
    }
    const size_t rows = tiling.srcHeight;
    CheckTilingHasShape(call, rows * tiling.srcWidth);
    const size_t pitch = RoundUp<size_t>(tiling.srcWidth, LanesInBlock(src.type));
    const bool isAligned = pitch == tiling.srcWidth;
    const PaddedMatrix data{rows, isAligned ? tiling.srcOriWidth : tiling.srcWidth, tiling.srcWidth};
    const size_t dataEnd = params.leftPad + data.columns;
    const size_t end = dataEnd + params.rightPad;
    if (end > pitch) {
        Fault(rule::kInvalidOperand,
              "calls Pad to widen rows of {} elements to {}\nit goes no further than whole blocks, which is {}",
              data.columns, end, pitch);
    }
    if (isAligned && params.leftPad != 0) {
        Fault(rule::kInvalidOperand,
              "calls Pad with a leftPad of {} on rows that are whole blocks\nit pads those only on the right",
              params.leftPad);
    }
    const TensorPart left{params.leftPad, rows, pitch};
    const TensorPart right{params.rightPad, rows, pitch, dataEnd};
    const OperandId source = call.Read(src, data.Data());
    const OperandId result = call.Write(dst, {end, rows, pitch}, Flow::Opaque);
    call.Write(dst, {data.columns, rows, pitch, params.leftPad});
    call.Write(dst, {pitch - end, rows, pitch, end}, Flow::Junk);
    TakeScratch(call, scratch, isAligned ? 0 : kShiftScratchBytes);
    call.Run(isAligned ? 1 : 2, [&] {
        MoveRows(data, call[source], call[result], pitch, params.leftPad);
        FillColumns(call[result], left, params.padValue);
        FillColumns(call[result], right, params.padValue);
    });
}

/// Arch 2201 has GatherMask for this, and so may leave the scratch alone.
void RunUnPad(const TypedSpan& dst, const TypedSpan& src, const AscendC::UnPadParams& params, const UnPadTiling& tiling,
              const TypedSpan& /*scratch*/, SourceLine at) {
    HighLevelCall call(row_calls::kUnPad, src.type, at);
    if (!call) {
        return;
    }
    CheckTilingHasShape(call, size_t{tiling.srcHeight} * tiling.srcWidth);
    if (params.rightPad >= LanesInBlock(src.type) || params.rightPad >= tiling.srcWidth) {
        Fault(rule::kInvalidOperand, "calls UnPad to drop {} of {} columns\nit drops less than a block, which is {}",
              params.rightPad, tiling.srcWidth, LanesInBlock(src.type));
    }
    if (params.leftPad != 0) {
        Flag(CheckedRule::InvalidOperandWarning, "calls UnPad with a leftPad of {}, which the chip ignores",
             params.leftPad);
    }
    const PaddedMatrix data{tiling.srcHeight, size_t{tiling.srcWidth} - params.rightPad, tiling.srcWidth};
    CheckMatrix(call, data, src.type);
    const OperandId source = call.Read(src, data.Data());
    const OperandId result = call.Write(dst, {data.rows * data.columns});
    call.Run(1, [&] { MoveRows(data, call[source], call[result], data.columns, 0); });
}

}  // namespace cubegroup::detail
