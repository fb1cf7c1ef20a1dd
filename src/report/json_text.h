#pragma once

#include <string>
#include <string_view>

namespace cubegroup::detail {

/// The text as a JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string AsJsonString(std::string_view text);

}  // namespace cubegroup::detail
