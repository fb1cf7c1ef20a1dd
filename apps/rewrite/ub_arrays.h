#pragma once

#include "rewrite/edits.h"

namespace cubegroup::apps {

/// Moves the `__ubuf__` arrays that functions declare into UB, and `__cbuf__` ones and their kin into the cube's
/// stores: each name becomes a reference to an array of its type. An array that cannot be a reference stays where it
/// is, aligned to a block. Elsewhere the qualifier means nothing.
void RewriteUbQualifiers(const Tokens& tokens, Edits& edits);

}  // namespace cubegroup::apps
