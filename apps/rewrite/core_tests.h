// A source's tests of the kind of core: `g_coreType`, and the macros such as ASCEND_IS_AIC that expand to it.
#pragma once

#include "rewrite/edits.h"
#include "rewrite/rewrite.h"

namespace cubegroup::apps {

/// In a compilation for one kind of core, makes `g_coreType` a constant, and `if ASCEND_IS_AIC` an `if constexpr`.
/// An `if constexpr` on what is a constant only on the chip becomes a plain `if`.
void RewriteCoreTests(const Tokens& tokens, Edits& edits, Pass pass, Rewritten& result);

/// What a use of `g_coreType` says of the work of an AIC.
enum class CubeWork : uint8_t { None, Unlikely, Likely, Certain };

CubeWork CubeWorkBehind(const Tokens& tokens, size_t coreType);

}  // namespace cubegroup::apps
