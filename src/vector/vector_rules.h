#pragma once

namespace cubegroup::detail {

/// Adds the rules on vector calls to a checked core's observers.
void AttachVectorRules();

}  // namespace cubegroup::detail
