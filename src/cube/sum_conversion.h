// What FIX makes of a row of sums on its way out of L0C.
#pragma once

#include <vector>

#include "cubegroup/cube/fixpipe.h"
#include "matmul/quantiser.h"

namespace cubegroup::detail {

/// What one value of QuantMode_t does.
struct QuantMode {
    enum class Scales : uint8_t { None, One, PerColumn };

    QuantMode_t value;
    const char* name;
    ElementType sum;
    ElementType result;  ///< Int8 also stands for Uint8: a bit of the scale chooses.
    Scales scales;
};

/// Faults with `invalid-operand` if the mode is unknown, or does not fit the two types.
QuantMode FindQuantMode(const char* call, QuantMode_t value, ElementType sum, ElementType result);

/// Whether the mode has one scale for all columns.
bool IsScalarMode(QuantMode_t value);

/// Numbered as `reluPre` is.
enum class Activation : uint8_t { None, Relu, LeakyRelu };

class SumConversion {
public:
    /// `scales` has one packed scale, or one for each column. `slope` is that of a leaky ReLU, and stands in for the
    /// scale of a negative sum.
    SumConversion(const QuantMode& mode, size_t columns, const std::byte* scales, Activation activation, float slope);

    /// Whether the results are the sums.
    bool ChangesNothing() const { return mode_.value == NoQuant && activation_ == Activation::None; }

    /// It may spoil `sums`.
    void Convert(uint32_t* sums, std::byte* results) const;

private:
    /// Turns each sum into a float, with its scale.
    void Scale(uint32_t* sums) const;

    QuantMode mode_;
    size_t columns_;
    Activation activation_;
    float slope_;
    std::vector<Quantiser> quantisers_;  ///< For each column, if the mode has scales.
};

}  // namespace cubegroup::detail
