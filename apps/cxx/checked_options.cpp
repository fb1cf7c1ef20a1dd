// The options themselves are in cmake/CheckedOptions.cmake.
#include "cxx/checked_options.h"

#include <fmt/core.h>

#include <iterator>
#include <sstream>

namespace cubegroup::apps {

CheckLevel ParseCheckLevel(std::string_view text, const char* setting) {
    if (text == "strict") {
        return CheckLevel::Strict;
    }
    if (text != "0" && text != "1") {
        throw UsageError(fmt::format("{} is 0, 1 or strict, not '{}'", setting, text));
    }
    return text == "1" ? CheckLevel::On : CheckLevel::Off;
}

CheckLevel ToolkitCheckLevel(std::optional<CheckLevel> configured) {
    const char* text = std::getenv("CUBEGROUP_CHECK");  // NOLINT(concurrency-mt-unsafe): there is one thread
    if (text == nullptr || *text == '\0') {
        return configured.value_or(CheckLevel::Off);
    }
    const CheckLevel wanted = ParseCheckLevel(text, "CUBEGROUP_CHECK");
    if (configured && *configured != wanted) {
        throw UsageError(
            fmt::format("CUBEGROUP_CHECK is {}, and this build was configured otherwise: run cmake again", text));
    }
    return wanted;
}

Command CheckedCompileOptions(bool isClang) {
    std::istringstream words(isClang ? CUBEGROUP_CHECKED_CLANG_OPTIONS : CUBEGROUP_CHECKED_GCC_OPTIONS);
    return {std::istream_iterator<std::string>(words), std::istream_iterator<std::string>()};
}

Command CheckedLinkOptions() {
    return {CUBEGROUP_CHECKED_LINK_OPTION, "-lcubegroup_checked"};
}

}  // namespace cubegroup::apps
