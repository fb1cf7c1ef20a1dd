// The vendor's rules for a matmul object. What could not run here is a fault. What runs here, but not on the chip, is a
// warning of a checked build.
#pragma once

#include "cubegroup/matmul/detail/engine.h"

namespace cubegroup::detail {

/// At Init: the tiling, and how it suits the template arguments.
void CheckMatmulSetup(const MatmulTypes& types, const MatmulState& state);

/// The chip's library drops the code of a call whose `field` of MatmulConfig is false.
void CheckEnabled(bool enabled, const char* call, const char* field);
void CheckIterateMode(const MatmulConfig& config, IterateMode mode, const char* call);

/// A tensor must be where its MatmulType says.
void CheckPosition(const OperandType& type, const TensorRef& tensor, const char* role);

void CheckBias(const MatmulTypes& types, const MatmulState& state);

/// For an ND input in GM, whose rows are `pitch` elements apart.
void CheckRowLength(const MatmulConfig& config, int64_t pitch, const char* role);

}  // namespace cubegroup::detail
