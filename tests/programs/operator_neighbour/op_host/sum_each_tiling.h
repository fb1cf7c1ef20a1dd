#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

/// The kernel has another constant of this name, so it must not see this header.
constexpr int kMostParts = 4;

BEGIN_TILING_DATA_DEF(PlainSums)
TILING_DATA_FIELD_DEF(uint32_t, count);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(SumEach, PlainSums)

}  // namespace optiling
