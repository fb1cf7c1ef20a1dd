// Evaluates the integer expressions in an operator's tiling macros, which the build needs before it compiles.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "rewrite/scanner.h"

namespace cubegroup::apps {

using NamedValues = std::map<std::string, uint64_t, std::less<>>;

/// The value of the tokens from `first` to before `last`: literals, names, brackets and C's operators. `true`, `false`
/// and the C_DT_ and C_FORMAT_ names are always known. Throws UsageError.
uint64_t Evaluate(const Tokens& tokens, size_t first, size_t last, const NamedValues& names = {});

uint64_t Evaluate(const std::string& text, const NamedValues& names = {});

}  // namespace cubegroup::apps
