// Which sums of a product come from data that nothing has written.
#pragma once

#include "core/selective_dataflow.h"
#include "cube/product_layout.h"

namespace cubegroup::detail {

/// The operands of an Mmad, in the order of its instruction. The last two are absent unless C starts from them.
enum ProductOperand : uint8_t { kOperandA, kOperandB, kOperandC, kOperandOldC, kOperandBias, kProductOperands };

/// A sum is unwritten if it adds an unwritten element, with two exceptions. Kernels round m and n up to whole fractals,
/// so unwritten lines that only fill up the last fractal are padding, and are not followed. And an integer that is
/// multiplied by zero has no effect. A float has, because it may be NaN.
class ProductDataflow final : public SelectiveDataflow {
public:
    ProductDataflow(const ProductLayout& layout, std::span<const Footprint> operands)
        : layout_(layout), operands_(operands) {}

    void Carry(std::span<std::byte* const> shadows) const override;
    std::optional<Cause> LastCause() const override { return cause_; }

private:
    /// For each line of an input, whether it spoils its sums.
    std::vector<bool> SpoiltLines(ProductOperand input, std::span<std::byte* const> shadows) const;
    /// For each k, whether an integer input has written zeroes in all its lines. Empty for other inputs.
    std::vector<bool> ZeroesAlongK(ProductOperand input, const std::byte* shadow) const;
    const InputLayout& LayoutOf(ProductOperand input) const { return input == kOperandA ? layout_.a : layout_.b; }

    const ProductLayout& layout_;
    std::span<const Footprint> operands_;
    mutable std::optional<Cause> cause_;
};

}  // namespace cubegroup::detail
