// A source's tests of the kind of core: `g_coreType`, and the macros such as ASCEND_IS_AIC that expand to it.
#pragma once

#include <optional>

#include "rewrite/edits.h"
#include "rewrite/rewrite.h"

namespace cubegroup::apps {

/// In a compilation for one kind of core, makes `g_coreType` a constant, and `if ASCEND_IS_AIC` an `if constexpr`.
/// An `if constexpr` on what is a constant only on the chip becomes a plain `if`.
void RewriteCoreTests(const Tokens& tokens, Edits& edits, Pass pass, Rewritten& result);

/// What a use of `g_coreType` says of the work of an AIC.
enum class CubeWork : uint8_t { None, Unlikely, Likely, Certain };

CubeWork CubeWorkBehind(const Tokens& tokens, size_t coreType);

/// Whether this `g_coreType` is as in `template <int32_t kCore = g_coreType>`.
bool IsDefaultTemplateArgument(const Tokens& tokens, size_t coreType);

/// If the token is the `AIC` of a specialisation such as `void Run<AIC>() {...}`, that function's body.
std::optional<TokenRange> BodyForAic(const Tokens& tokens, size_t name);

/// False for braces that are empty, or that return at once.
bool DoesAnything(const Tokens& tokens, TokenRange range);

}  // namespace cubegroup::apps
