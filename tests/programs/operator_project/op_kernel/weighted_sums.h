// Only the tiling file includes this, though it is in the kernel's folder.
#pragma once

#include "../../operator_neighbour/op_host/sum_each_tiling.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Weights)
TILING_DATA_FIELD_DEF_ARR(int32_t, kMostParts * 16, values);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(WeightedSums)
TILING_DATA_FIELD_DEF_STRUCT(Weights, weights);
TILING_DATA_FIELD_DEF(uint32_t, count);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(WeightsOp, Weights)
REGISTER_TILING_DATA_CLASS(SumEach_2, WeightedSums)

}  // namespace optiling
