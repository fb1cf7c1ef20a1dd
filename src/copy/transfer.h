// What every copy has in common: its route, and moving rows.
#pragma once

#include "core/instruction.h"

namespace cubegroup::detail {

/// One end of a copy: runs of `runBytes` along `axes`, from `offset` bytes into a tensor.
Footprint CopySource(const TensorRef& tensor, uint64_t runBytes, std::array<Axis, 3> axes, uint64_t offset = 0);
/// It is an atomic update if it is in GM and the core's atomic mode is on.
Footprint CopyTarget(const TensorRef& tensor, uint64_t runBytes, std::array<Axis, 3> axes, uint64_t offset = 0);

/// Lets an operand in one of the cube's stores run past its buffer, as it can on the chip. The cube moves whole
/// fractals, so kernels often read some padding from there. A write gets a warning.
Footprint BoundedByStore(Footprint operand);

/// The copy from the first operand to the second, on its route's pipe. Further operands are padding.
Instruction DescribeCopy(const char* name, std::span<const Footprint> operands, SourceLine at);

/// Moves the first operand's stream into the second's. One's runs must be whole multiples of the other's.
void MoveStream(const Issued& issued, std::span<const Footprint> operands);

/// Fills `bytes` with copies of an element.
void FillWithElement(std::byte* target, size_t bytes, uint64_t element, size_t elementBytes);

/// `copy-limit`.
void CheckCopyField(const char* name, uint64_t value, uint64_t most);

}  // namespace cubegroup::detail
