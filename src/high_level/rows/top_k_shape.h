// The shapes that TopK takes, for the host and the kernel alike.
#pragma once

#include "cubegroup/high_level/rows/modes.h"

namespace cubegroup::detail {

/// The chip sorts this many at a time, each as a value and an index in 8 bytes.
inline constexpr int32_t kTopKRowUnit = 32;
inline constexpr int32_t kLongestTopKRow = 4096;

inline bool IsTopKShape(int32_t outter, int32_t inner, AscendC::TopKMode mode) {
    const int32_t longest = mode == AscendC::TopKMode::TOPK_NSMALL ? kTopKRowUnit : kLongestTopKRow;
    return outter >= 0 && inner > 0 && inner % kTopKRowUnit == 0 && inner <= longest;
}

/// The normal mode sorts one row at a time, and the small mode all of them.
inline uint64_t TopKSortedAtOnce(int32_t outter, int32_t inner, AscendC::TopKMode mode) {
    return static_cast<uint64_t>(inner) * static_cast<uint64_t>(mode == AscendC::TopKMode::TOPK_NSMALL ? outter : 1);
}

}  // namespace cubegroup::detail
