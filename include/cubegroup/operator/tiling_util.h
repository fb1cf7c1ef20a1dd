// Two small helpers of the toolkit's for tiling functions.
#pragma once

#include "cubegroup/operator/op_impl.h"

namespace Ops::Base {

/// Whether the chip computes in vector registers, as arch 3510 does.
bool IsRegbaseSocVersion(const gert::TilingParseContext* context);
bool IsRegbaseSocVersion(const gert::TilingContext* context);

/// The shape itself, or {1} for a scalar.
const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

}  // namespace Ops::Base
