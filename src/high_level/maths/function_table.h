// The columns of cubegroup/high_level/maths/functions.h that describe the chips, and the other calls of this family.
#pragma once

#include "cubegroup/high_level/maths/functions.h"
#include "high_level/table.h"

namespace cubegroup::detail {

/// How many copies of its source a call keeps in scratch.
struct Copies {
    constexpr Copies(uint32_t narrow, uint32_t wide) : of16Bits(narrow), of32Bits(wide) {}

    uint32_t For(size_t elementBytes) const { return elementBytes <= 2 ? of16Bits : of32Bits; }

    uint32_t of16Bits;
    uint32_t of32Bits;
};

namespace traits {

inline constexpr unsigned kPlain = 0;
/// The result may be a source itself. The documents allow it, or the vendor's own operators rely on it.
inline constexpr unsigned kInPlace = 1;
/// Under `isReuseSource`, a float source takes the place of one copy.
inline constexpr unsigned kReuses = 2;
/// Arch 2201 gives no valid result for an element past the largest half.
inline constexpr unsigned kHalfRange = 4;
/// It works in the top 8 KB of UB on arch 2201.
inline constexpr unsigned kUsesTopOfUb = 8;
/// Its second source is its destination.
inline constexpr unsigned kAccumulates = 16;

}  // namespace traits

struct MathsFunctionInfo {
    HighLevelInfo call;
    Copies scratch;
    uint32_t passes;
    unsigned traits;

    bool Has(unsigned trait) const { return (traits & trait) != 0; }

    bool SpoilsSource(size_t elementBytes, bool isReuseSource) const {
        return isReuseSource && Has(traits::kReuses) && elementBytes == sizeof(float);
    }
    uint32_t ScratchCopies(size_t elementBytes, bool isReuseSource) const {
        return scratch.For(elementBytes) - (SpoilsSource(elementBytes, isReuseSource) ? 1 : 0);
    }
};

const MathsFunctionInfo& InfoOf(MathsFunction function);

inline constexpr HighLevelInfo kCumSumInfo{
    "CumSum", types::kFloats, types::kFloats, "V",
    "It adds line by line with either algorithm. `lastRowTensor` gets the last row on either axis."};
inline constexpr HighLevelInfo kQuantInfo{"AscendQuant", types::kFloats, types::kFloats + types::kBf16, "V",
                                          "The result is always int8_t."};
inline constexpr HighLevelInfo kDequantInfo{"AscendDequant", types::kI32, types::kI32};
inline constexpr HighLevelInfo kAntiQuantInfo{"AscendAntiQuant", types::kI8 + TypeSet(ElementType::Int4),
                                              types::kI8 + TypeSet(ElementType::Int4)};

}  // namespace cubegroup::detail
