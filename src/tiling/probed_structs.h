// The tiling structs of code that was compiled with CUBEGROUP_PROBE and then loaded. It is how the commands learn a
// layout from the compiler.
#pragma once

#include <string>
#include <vector>

#include "cubegroup/tiling/tiling_data.h"

namespace cubegroup::detail {

struct ProbedStruct {
    std::string name;  ///< With its namespaces.
    std::string file;
    TilingLayout layout;
    std::span<const TilingField> fields;
};

/// Those that have been loaded since the last call, in the order of their definitions.
std::vector<ProbedStruct> TakeProbedStructs();

}  // namespace cubegroup::detail
