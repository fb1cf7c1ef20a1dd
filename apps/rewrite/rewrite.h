#pragma once

#include <string>
#include <string_view>

namespace cubegroup::apps {

/// Turns preprocessed Ascend C into C++ with the same lines. Throws UsageError with a text in the compiler's form.
std::string RewriteAscendC(std::string_view preprocessed);

}  // namespace cubegroup::apps
