#include "cubegroup/high_level/maths/quantisation.h"

#include <bit>
#include <functional>
#include <vector>

#include "high_level/maths/common.h"
#include "report/findings.h"
#include "vector/float_conversion.h"

namespace cubegroup::detail {
namespace {

/// `values` is at most a chunk.
void RoundToHalf(std::span<float> values) {
    std::array<half, kChunkElements> narrow;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written next
    FromFloats(values.data(), narrow.data(), values.size());
    ToFloats(narrow.data(), values.data(), values.size());
}

/// The first `count` factors of a tensor, or the scalar as many times.
std::vector<float> FactorsOf(const QuantFactor& factor, Elements elements, size_t count) {
    std::vector<float> factors(count, factor.scalar);
    if (factor.tensor.given && elements.type == ElementType::Uint64) {
        std::transform(elements.As<uint64_t>(), elements.As<uint64_t>() + count, factors.begin(),
                       [](uint64_t packed) { return std::bit_cast<float>(static_cast<uint32_t>(packed)); });
    } else if (factor.tensor.given) {
        elements.Load(0, factors);
    }
    return factors;
}

/// A row of factors that serves each of `rows`, so that an unwritten one is followed into its column.
OperandId ReadForEachRow(HighLevelCall& call, const QuantFactor& factor, size_t columns, size_t rows) {
    return call.Read(factor.tensor, {.length = columns, .rows = rows, .stride = 0});
}

// AscendQuant.

void CheckChannels(const QuantOperands& operands, size_t channels, size_t count) {
    constexpr size_t kChannelUnit = 32;
    if (channels == 0) {
        Fault(rule::kInvalidOperand, "calls AscendQuant on {} elements with no scales", count);
    }
    if (channels % kChannelUnit != 0 || count % channels != 0) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls AscendQuant on {} elements with {} scales\nthe chip needs a multiple of {} scales, and whole rows "
             "of that many elements",
             count, channels, kChannelUnit);
    }
    if (operands.offset.tensor.given && operands.offset.width != operands.scale.width) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls AscendQuant with {} scales and {} offsets, and the chip needs as many of each",
             operands.scale.width, operands.offset.width);
    }
}

std::vector<float> HalfFactorsOf(const QuantFactor& factor, Elements elements, size_t count) {
    std::vector<float> factors = FactorsOf(factor, elements, count);
    ForEachChunk(count, [&](size_t first, size_t length) { RoundToHalf({&factors[first], length}); });
    return factors;
}

/// Each step is rounded to half. `values` is at most a chunk.
void ScaleAndShiftInHalf(std::span<float> values, const float* scales, const float* offsets) {
    RoundToHalf(values);
    std::transform(values.begin(), values.end(), scales, values.begin(), std::multiplies());
    RoundToHalf(values);
    std::transform(values.begin(), values.end(), offsets, values.begin(), std::plus());
    RoundToHalf(values);
}

// AscendDequant.

void CheckDequantTypes(const QuantOperands& operands) {
    using namespace types;
    const ElementType result = operands.dst.type;
    const ElementType scale = operands.scale.tensor.given ? operands.scale.tensor.type : ElementType::Float;
    const bool isPacked = result == ElementType::Half && scale == ElementType::Uint64;
    if (gCore.chip->computesInUb && !isPacked && !((kF32 + kBf16).Has(result) && (kF32 + kBf16).Has(scale))) {
        Flag(CheckedRule::NotOnChip,
             "calls AscendDequant to {} with a scale of {}, which arch 2201 lacks\na half result takes a tensor of "
             "uint64_t; a float or bfloat16_t result takes either of those two",
             ToString(result), ToString(scale));
    }
}

/// Rows of the source and of the result, in elements. Only the last row may be shorter than `columns`.
struct DequantRows {
    size_t rows;
    size_t columns;
    size_t sourceStride;
    size_t resultStride;
    size_t count;
};

void Dequantise(HighLevelCall& call, const QuantOperands& operands, const DequantRows& shape) {
    CheckDequantTypes(operands);
    const auto partAt = [&](size_t stride) {
        return stride == shape.columns ? TensorPart{shape.count} : TensorPart{shape.columns, shape.rows, stride};
    };
    const OperandId src = call.Read(operands.src, partAt(shape.sourceStride));
    const OperandId scale = ReadForEachRow(call, operands.scale, shape.columns, shape.rows);
    const OperandId dst = call.Write(operands.dst, partAt(shape.resultStride));
    call.Write(operands.dst, {shape.resultStride - shape.columns, shape.rows, shape.resultStride, shape.columns},
               Flow::Junk);
    call.CheckApart(src, dst);
    const size_t least = ScratchOfDequant(shape.rows, shape.columns).least;
    call.UseScratch(operands.scratch, UseOfScratch(least, shape.columns * sizeof(float), operands.scratch));

    call.Run(3, [&] {
        const std::vector<float> scales = FactorsOf(operands.scale, call[scale], shape.columns);
        std::vector<float> values;
        for (size_t row = 0; row < shape.rows; ++row) {
            values.resize(std::min(shape.columns, shape.count - row * shape.columns));
            call[src].Load(row * shape.sourceStride, values);
            std::transform(values.begin(), values.end(), scales.begin(), values.begin(), std::multiplies());
            call[dst].Store(row * shape.resultStride, values);
        }
    });
}

// AscendAntiQuant.

/// A source of `rows` by `columns`, and a matrix of factors in which each serves a group of them along k.
struct FactorGrid {
    size_t rows = 1;
    size_t columns = 0;
    size_t rowsInGroup = 1;
    size_t columnsInGroup = 1;
    size_t factorColumns = 0;

    size_t Factors() const { return CeilDiv(rows, rowsInGroup) * factorColumns; }

    /// The factor of each element in a row.
    void Spread(const std::vector<float>& factors, size_t row, std::vector<float>& spread) const {
        for (size_t column = 0; column < columns; ++column) {
            spread[column] = factors[row / rowsInGroup * factorColumns + column / columnsInGroup];
        }
    }
};

/// The factor whose shape stands for both. A kernel need give only one of them a shape.
const QuantFactor& ShapedFactorOf(const QuantOperands& operands) {
    const QuantFactor& scale = operands.scale;
    const QuantFactor& offset = operands.offset;
    if (!scale.HasShape() && !offset.HasShape()) {
        Fault(rule::kInvalidOperand,
              "calls AscendAntiQuant with a scale that has no shape\ngive its shape in AntiQuantShapeInfo, or by "
              "SetShapeInfo");
    }
    if (scale.HasShape() && offset.HasShape() && (offset.height != scale.height || offset.width != scale.width)) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls AscendAntiQuant with a scale of {} by {} and an offset of {} by {}, and they need one shape",
             scale.height, scale.width, offset.height, offset.width);
    }
    return offset.HasShape() ? offset : scale;
}

FactorGrid GridOf(const QuantOperands& operands, size_t k, bool transposed) {
    if (!operands.scale.tensor.given) {
        return {.columns = operands.src.size, .columnsInGroup = operands.src.size, .factorColumns = 1};
    }
    const QuantFactor& shape = ShapedFactorOf(operands);
    const size_t channels = transposed ? shape.height : shape.width;
    const size_t groups = transposed ? shape.width : shape.height;
    if (k == 0 || k % groups != 0) {
        Fault(rule::kInvalidOperand, "calls AscendAntiQuant with a k of {}, which does not divide into {} groups", k,
              groups);
    }
    if (transposed) {
        return {.rows = channels, .columns = k, .columnsInGroup = k / groups, .factorColumns = groups};
    }
    return {.rows = k, .columns = channels, .rowsInGroup = k / groups, .factorColumns = channels};
}

void CheckAntiQuantOnChip(const QuantOperands& operands, const FactorGrid& grid) {
    if (!(types::kF16 + types::kBf16).Has(operands.dst.type) && gCore.chip->computesInUb) {
        Flag(CheckedRule::NotOnChip, "calls AscendAntiQuant to {}, which arch 2201 lacks\nit gives half or bfloat16_t",
             ToString(operands.dst.type));
    }
    if (const size_t rowBytes = grid.columns * ElementBitsOf(operands.src.type) / 8; rowBytes % kBlockBytes != 0) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls AscendAntiQuant on rows of {} bytes, and the chip needs a multiple of {}\npad each row", rowBytes,
             kBlockBytes);
    }
}

}  // namespace

void RunQuant(const QuantOperands& operands, uint32_t count, const AscendC::AscendQuantConfig& config, SourceLine at) {
    HighLevelCall call(kQuantInfo, operands.src.type, at);
    const bool byChannel = operands.scale.tensor.given;
    const bool isConstant =
        config.calcCount != 0 && config.workLocalSize != 0 && (!byChannel || config.scaleCount != 0);
    const size_t elements = isConstant ? config.calcCount : count;
    if (!call || elements == 0) {
        return;
    }
    size_t columns = kChunkElements;
    if (byChannel) {
        columns = isConstant ? config.scaleCount : operands.scale.width;
        CheckChannels(operands, columns, elements);
    }
    const size_t rows = CeilDiv(elements, columns);
    const OperandId src = call.Read(operands.src, {elements});
    const OperandId scale = ReadForEachRow(call, operands.scale, columns, rows);
    const OperandId offset = ReadForEachRow(call, operands.offset, columns, rows);
    const OperandId dst = call.Write(operands.dst, {elements});
    call.CheckSameOrApart(src, dst);
    const size_t halfBytes = elements * sizeof(half);
    call.UseScratch(operands.scratch,
                    UseOfScratch(NeededForCopies(kQuantCopies, halfBytes), halfBytes, operands.scratch));

    call.Run(4, [&] {
        const std::vector<float> scales = HalfFactorsOf(operands.scale, call[scale], columns);
        const std::vector<float> offsets = HalfFactorsOf(operands.offset, call[offset], columns);
        FloatChunk chunk;  // NOLINT(cppcoreguidelines-pro-type-member-init): Load writes it
        for (size_t start = 0; start < elements; start += columns) {
            ForEachChunk(std::min(columns, elements - start), [&](size_t column, size_t length) {
                const std::span values(chunk.data(), length);
                call[src].Load(start + column, values);
                ScaleAndShiftInHalf(values, &scales[column], &offsets[column]);
                call[dst].Store(start + column, values);
            });
        }
    });
}

void RunDequant(const QuantOperands& operands, AscendC::DequantParams shape, AscendC::DeQuantMode mode, SourceLine at) {
    HighLevelCall call(kDequantInfo, operands.src.type, at);
    if (!call || shape.m == 0) {
        return;
    }
    if (shape.calCount > shape.n) {
        Fault(rule::kInvalidOperand, "calls AscendDequant on {} elements of each row, and a row has {}", shape.calCount,
              shape.n);
    }
    if (shape.calCount == 0) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls AscendDequant with a calCount of 0, and the chip needs 1 or more");
        return;
    }
    if (shape.n * sizeof(int32_t) % kBlockBytes != 0) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls AscendDequant on rows of {} bytes, and the chip needs a multiple of {}\npad each row",
             shape.n * sizeof(int32_t), kBlockBytes);
    }
    const size_t resultsInBlock = kBlockBytes / SizeOf(operands.dst.type);
    if (mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 && shape.calCount % resultsInBlock == 0 &&
        shape.n % shape.calCount == 0) {
        shape = {shape.n / shape.calCount, shape.calCount, shape.calCount};
    }
    Dequantise(call, operands,
               {.rows = shape.m,
                .columns = shape.calCount,
                .sourceStride = shape.n,
                .resultStride = RoundUp<size_t>(shape.n, resultsInBlock),
                .count = size_t{shape.m} * shape.calCount});
}

void RunDequantOfCount(const QuantOperands& operands, uint32_t count, SourceLine at) {
    HighLevelCall call(kDequantInfo, operands.src.type, at);
    if (!call || count == 0) {
        return;
    }
    const size_t columns = operands.scale.width;
    if (columns == 0) {
        Fault(rule::kInvalidOperand, "calls AscendDequant on {} elements with no scales", count);
    }
    Dequantise(call, operands, {CeilDiv<size_t>(count, columns), columns, columns, columns, count});
}

void RunAntiQuant(const QuantOperands& operands, uint32_t k, bool transposed, SourceLine at) {
    HighLevelCall call(kAntiQuantInfo, operands.src.type, at);
    if (!call) {
        return;
    }
    const FactorGrid grid = GridOf(operands, k, transposed);
    CheckAntiQuantOnChip(operands, grid);
    const size_t elements = grid.rows * grid.columns;
    const bool inHalf = operands.dst.type == ElementType::Half;
    const OperandId src = call.Read(operands.src, {elements});
    const OperandId scale = call.Read(operands.scale.tensor, {grid.Factors()}, Flow::Opaque);
    const OperandId offset = call.Read(operands.offset.tensor, {grid.Factors()}, Flow::Opaque);
    const OperandId dst = call.Write(operands.dst, {elements});
    call.CheckApart(src, dst);
    call.UseScratch(operands.scratch, UseOfScratch(inHalf ? 0 : kRepeatBytes, kRepeatBytes, operands.scratch));

    call.Run(inHalf ? 3 : 5, [&] {
        const std::vector<float> scales = FactorsOf(operands.scale, call[scale], grid.Factors());
        const std::vector<float> offsets = FactorsOf(operands.offset, call[offset], grid.Factors());
        std::vector<float> values(grid.columns);
        std::vector<float> spread(grid.columns);
        for (size_t row = 0; row < grid.rows; ++row) {
            call[src].Load(row * grid.columns, values);
            grid.Spread(offsets, row, spread);
            std::transform(values.begin(), values.end(), spread.begin(), values.begin(), std::plus());
            if (inHalf) {
                ForEachChunk(grid.columns, [&](size_t first, size_t count) { RoundToHalf({&values[first], count}); });
            }
            grid.Spread(scales, row, spread);
            std::transform(values.begin(), values.end(), spread.begin(), values.begin(), std::multiplies());
            call[dst].Store(row * grid.columns, values);
        }
    });
}

}  // namespace cubegroup::detail
