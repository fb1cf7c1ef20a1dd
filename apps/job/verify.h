#pragma once

#include <optional>
#include <string>

#include "job/problem.h"

namespace cubegroup::apps {

/// Checks C without the matmul kernels, in time proportional to the size of the matrices. Returns what is wrong, if
/// anything.
///
/// It compares C x with A (B x) for a random x (Freivalds). Integers must agree exactly. For floats, the rows that
/// agree least are computed in full, in double, and each element must be within the bound for summing K products in
/// float. So a right result always passes.
std::optional<std::string> FindWrongResult(const Problem& problem, const Matrices& matrices);

/// For a right result of an int8 problem: says where a sum has wrapped because it does not fit in int32, if one has.
std::optional<std::string> FindOverflow(const Problem& problem, const Matrices& matrices);

}  // namespace cubegroup::apps
