// The shape and the type that the host's side of a high-level call takes.
#pragma once

#include "cubegroup/operator/graph_types.h"

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

}  // namespace AscendC
