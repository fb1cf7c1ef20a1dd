#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubegroup::apps {

/// Turns preprocessed Ascend C into C++ with the same lines. Throws UsageError with a text in the compiler's form.
/// For an operator's kernel, `combinations` are those of its data types that the text was preprocessed for.
std::string RewriteAscendC(std::string_view preprocessed, const std::vector<size_t>& combinations = {});

}  // namespace cubegroup::apps
