// Writes the list that a kernel reads with ListTensorDesc.
#pragma once

#include <vector>

#include "cubegroup/operator/graph_types.h"

namespace cubegroup::detail {

/// The tensors' data must be in GM.
std::vector<uint64_t> EncodeTensorList(const std::vector<gert::Tensor>& tensors);

}  // namespace cubegroup::detail
