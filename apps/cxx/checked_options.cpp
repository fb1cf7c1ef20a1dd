// The options themselves are in cmake/CheckedOptions.cmake.
#include "cxx/checked_options.h"

#include <iterator>
#include <sstream>

namespace cubegroup::apps {

Command CheckedCompileOptions(bool isClang) {
    std::istringstream words(isClang ? CUBEGROUP_CHECKED_CLANG_OPTIONS : CUBEGROUP_CHECKED_GCC_OPTIONS);
    return {std::istream_iterator<std::string>(words), std::istream_iterator<std::string>()};
}

Command CheckedLinkOptions() {
    return {CUBEGROUP_CHECKED_LINK_OPTION, "-lcubegroup_checked"};
}

}  // namespace cubegroup::apps
