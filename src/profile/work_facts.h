// Reads from an instruction the facts that its cost depends on.
#pragma once

#include "core/instruction.h"
#include "profile/operation.h"

namespace cubegroup::detail {

/// For an instruction that copies or computes. Bytes in GM are said to go through L2.
Operation DescribeWork(const Instruction& instruction);

/// Null if it has none.
const Footprint* GmOperandOf(const Instruction& instruction);
/// The largest operand that it writes; null if it writes none.
const Footprint* ResultOf(const Instruction& instruction);

}  // namespace cubegroup::detail
