#pragma once

#include "rewrite/edits.h"

namespace cubegroup::apps {

/// In C++17, which the vendor's compiler follows, a struct whose only constructor is `Name() = default;` is an
/// aggregate. In C++20 it is not. This removes such a constructor, and the struct then has the same one implicitly.
void KeepAggregates(const Tokens& tokens, Edits& edits);

}  // namespace cubegroup::apps
