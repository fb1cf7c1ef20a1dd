// One element of a tensor as a number. A long double holds every value of these types exactly, or nearly so.
#pragma once

#include "cubegroup/operator/graph_types.h"

namespace cubegroup::detail {

/// These throw UsageError for a type that the host cannot compute with.
long double LoadElement(ge::DataType type, const void* element);
std::vector<std::byte> StoreElements(ge::DataType type, const std::vector<long double>& values);

}  // namespace cubegroup::detail
