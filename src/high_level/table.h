// What the chips have of each high-level call. `not-on-chip` and docs/high-level-reference.md both come from it.
#pragma once

#include <span>

#include "vector/operation_table.h"

namespace cubegroup::detail {

struct HighLevelInfo {
    const char* name;
    TypeSet on2201;  ///< The types of its main source.
    TypeSet on3510;
    const char* pipes = "V";
    const char* differences = "";  ///< From the chip, in whole sentences, beyond those in docs/high-level.md.

    TypeSet TypesOn(Arch arch) const { return arch == Arch::Ascend910B ? on2201 : on3510; }
};

/// Each family lists its own calls.
std::span<const HighLevelInfo> MathsCalls();
std::span<const HighLevelInfo> RowCalls();

}  // namespace cubegroup::detail
