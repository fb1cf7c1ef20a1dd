// What a template is instantiated with, as far as the tokens tell.
#pragma once

#include <vector>

#include "rewrite/scanner.h"

namespace cubegroup::apps {

/// The `>` that ends the template arguments which begin at `open`, or else the end of the statement.
size_t ClosingAngle(const Tokens& tokens, size_t open);

/// The arguments of each `name<...>`. Where one is a local alias, its definition comes too. Where one is a parameter of
/// an enclosing template, so do the arguments of that template.
std::vector<TokenRange> TemplateArgumentsOf(const Tokens& tokens, std::string_view name);

}  // namespace cubegroup::apps
