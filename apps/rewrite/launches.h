#pragma once

#include "rewrite/edits.h"

namespace cubegroup::apps {

/// Turns each `kernel<<<config>>>` into a call of cubegroup::detail::Chevrons.
void RewriteLaunches(const Tokens& tokens, Edits& edits);

}  // namespace cubegroup::apps
