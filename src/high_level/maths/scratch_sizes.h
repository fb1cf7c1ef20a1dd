// How much scratch this family takes on arch 2201. The kernel's check and the host's functions share these figures.
//
// The vendor's documents give none, only the rule: a call keeps some copies of its source, and works through the source
// in parts of at least one repeat.
#pragma once

#include <algorithm>

#include "core/footprint.h"

namespace cubegroup::detail {

/// In bytes.
struct ScratchRange {
    size_t least = 0;
    size_t most = 0;
};

inline ScratchRange ScratchForCopies(size_t copies, size_t sourceBytes) {
    return {copies * kRepeatBytes, copies * std::max(RoundUp(sourceBytes, kBlockBytes), kRepeatBytes)};
}

/// What a kernel must give. A source that is shorter than a repeat needs only its own copies.
inline size_t NeededForCopies(size_t copies, size_t sourceBytes) {
    return copies * std::min(RoundUp(sourceBytes, kBlockBytes), kRepeatBytes);
}

/// AscendQuant keeps its values as half.
inline constexpr uint32_t kQuantCopies = 2;

/// AscendDequant keeps the scales and at least one row as float, with some padding.
inline ScratchRange ScratchOfDequant(size_t rows, size_t columns) {
    constexpr size_t kPadding = 416;
    const size_t rowBytes = RoundUp(columns * sizeof(float), kBlockBytes);
    return {kPadding + 2 * rowBytes, kPadding + (std::max<size_t>(rows, 1) + 1) * rowBytes};
}

/// Along the last axis, CumSum transposes 16 rows at a time. Along the first, it only widens half to float.
inline ScratchRange ScratchOfCumSum(size_t rows, size_t columns, size_t elementBytes, bool isLastAxis) {
    constexpr size_t kSide = 16;
    const bool widens = elementBytes < sizeof(float);
    if (isLastAxis) {
        const size_t rowBytes = (widens ? 3 : 2) * columns * elementBytes;
        return {kSide * rowBytes, std::max(RoundUp(rows, kSide), kSide) * rowBytes};
    }
    const size_t columnBytes = widens ? rows * sizeof(float) : 0;
    return {kSide * columnBytes, std::max(columns, kSide) * columnBytes};
}

}  // namespace cubegroup::detail
