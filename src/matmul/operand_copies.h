// An AIC cannot read UB. So an AIV copies an input out of UB at the Set call, and the kernel may then reuse the buffer.
//
// Each input of each object has a copy in the AIV's own memory. A request puts the copies that it needs in the AIV's
// mailbox, unless they are still there.
#pragma once

#include "core/footprint.h"
#include "cubegroup/matmul/detail/engine.h"

namespace cubegroup::detail {

/// Copies the input's tensor as far as its buffer reaches. The product is expected to use `usedBytes` of it.
void CopyOutOfUb(const char* call, GivenInput& input, uint64_t usedBytes, const char* role, SourceLine at);

/// Where the AIC finds the first run of `operand`, which lies in the tensor of `copy`.
std::byte* StageCopy(int copy, MatmulInput input, const Footprint& operand);

/// At the end of a kernel.
void DropOperandCopies();

}  // namespace cubegroup::detail
