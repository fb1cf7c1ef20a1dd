// What an operation costs its own pipe. A copy to or from GM also depends on other cores: see gm_model.h.
#pragma once

#include "base/chip_timing.h"
#include "profile/operation.h"

namespace cubegroup::detail {

struct Cost {
    Ticks occupancy = 0;      ///< Until the pipe can begin its next call.
    Ticks latency = 0;        ///< From then until the result is ready.
    Ticks bankConflicts = 0;  ///< These two are parts of `occupancy`.
    Ticks padding = 0;        ///< Spent on lanes that take no part, or on rounding a product up to fractals.
    uint32_t conflictingRepeats = 0;
    uint64_t paddedMultiplyAdds = 0;  ///< Of a product, with its padding.
};

Cost CostOf(const Operation& operation, const ChipTiming& timing);

}  // namespace cubegroup::detail
