#include "cube/product_dataflow.h"

#include <algorithm>
#include <cstring>

namespace cubegroup::detail {
namespace {

constexpr uint32_t kUnwrittenSum = UINT32_MAX;

bool IsUnwritten(std::byte shadow) {
    return shadow != std::byte{0};
}

/// How many lines are left without those that fill up the last fractal, which are unwritten from their first element
/// on. For 8 and 4 bits, kernels round up to a whole square.
size_t LinesBeforePadding(const InputLayout& layout, const std::vector<std::byte>& shadow) {
    const size_t unit = std::max(kFractalSide, ElementsInBlock(layout.elementBits));
    const size_t fewest = (layout.lines - 1) / unit * unit + 1;
    size_t lines = layout.lines;
    while (lines > fewest && IsUnwritten(shadow[(lines - 1) * layout.GatheredPitch()])) {
        --lines;
    }
    return lines;
}

}  // namespace

std::vector<bool> ProductDataflow::ZeroesAlongK(ProductOperand input, const std::byte* shadow) const {
    const InputLayout& layout = LayoutOf(input);
    if (layout.elementBits > 8 || layout_.a.depth != layout_.b.depth) {
        return {};
    }
    std::vector<std::byte> values;
    std::vector<std::byte> unwritten;
    layout.Gather(operands_[input].Start(), values);
    layout.Gather(shadow, unwritten);
    std::vector<bool> zeroes(layout.depth, true);
    for (size_t line = 0, lines = LinesBeforePadding(layout, unwritten); line < lines; ++line) {
        for (size_t step = 0, index = line * layout.GatheredPitch(); step < layout.depth; ++step, ++index) {
            if ((values[index] | unwritten[index]) != std::byte{0}) {
                zeroes[step] = false;
            }
        }
    }
    return zeroes;
}

std::vector<bool> ProductDataflow::SpoiltLines(ProductOperand input, std::span<std::byte* const> shadows) const {
    const InputLayout& layout = LayoutOf(input);
    const ProductOperand other = input == kOperandA ? kOperandB : kOperandA;
    std::vector<std::byte> shadow;
    layout.Gather(shadows[input], shadow);
    std::optional<std::vector<bool>> otherIsZero;
    std::vector<bool> spoilt(layout.lines);
    for (size_t line = 0, lines = LinesBeforePadding(layout, shadow); line < lines; ++line) {
        const std::byte* first = &shadow[line * layout.GatheredPitch()];
        const std::byte* end = first + layout.depth * layout.GatheredBytes();
        for (const std::byte* next = std::find_if(first, end, IsUnwritten); next != end && !spoilt[line];
             next = std::find_if(next + 1, end, IsUnwritten)) {
            if (!otherIsZero) {
                otherIsZero = ZeroesAlongK(other, shadows[other]);
            }
            spoilt[line] = otherIsZero->empty() || !(*otherIsZero)[static_cast<size_t>(next - first)];
            if (spoilt[line] && !cause_) {
                const size_t step = static_cast<size_t>(next - first) / layout.GatheredBytes();
                cause_ = {input,
                          layout.OffsetOfLine(line) + step / ElementsInBlock(layout.elementBits) * layout.strideAlongK};
            }
        }
    }
    return spoilt;
}

void ProductDataflow::Carry(std::span<std::byte* const> shadows) const {
    const size_t width = layout_.PaddedColumns();
    std::vector<uint32_t> columns(width);
    if (const std::byte* bias = shadows[kOperandBias]) {
        std::memcpy(columns.data(), bias, layout_.n * kSumBytes);
        for (size_t last = layout_.n - 1; last % kFractalSide != 0 && columns[last] != 0; --last) {
            columns[last] = 0;
        }
    }
    const std::vector<bool> spoiltColumns = SpoiltLines(kOperandB, shadows);
    for (size_t column = 0; column < layout_.n; ++column) {
        columns[column] = spoiltColumns[column] || columns[column] != 0 ? kUnwrittenSum : 0;
    }
    std::vector<uint32_t> sums(layout_.PaddedRows() * width);
    if (shadows[kOperandOldC] != nullptr) {
        layout_.GatherSums(shadows[kOperandOldC], sums.data());
    }
    const std::vector<bool> spoiltRows = SpoiltLines(kOperandA, shadows);
    for (size_t row = 0; row < layout_.m; ++row) {
        const uint32_t ofRow = spoiltRows[row] ? kUnwrittenSum : 0;
        for (size_t column = 0; column < layout_.n; ++column) {
            sums[row * width + column] |= ofRow | columns[column];
        }
    }
    if (!cause_ && (shadows[kOperandOldC] != nullptr || shadows[kOperandBias] != nullptr)) {
        cause_ = {shadows[kOperandOldC] != nullptr ? kOperandOldC : kOperandBias, 0};
    }
    layout_.ScatterSums(sums.data(), shadows[kOperandC]);
}

}  // namespace cubegroup::detail
