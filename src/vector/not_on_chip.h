// `not-on-chip`, for vector calls: what runs here, and the vendor's compiler or the chip would refuse.
#pragma once

#include "cubegroup/vector/cast.h"
#include "cubegroup/vector/compare.h"

namespace cubegroup::detail {

/// The operation, its type, its form and its scalars.
void CheckCallOnChip(const VectorCall& call);

void CheckCastOnChip(const VectorCall& call, AscendC::RoundMode mode);
void CheckCompareOnChip(const VectorCall& call, AscendC::CMPMODE mode);

/// For a call that takes its flags from the kernel's TPipe.
void CheckHasPipe(const char* name);

}  // namespace cubegroup::detail
