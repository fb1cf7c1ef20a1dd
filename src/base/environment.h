// Settings that are given in code, or else in an environment variable. Each throws UsageError for a bad value.
#pragma once

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "base/names.h"
#include "cubegroup/base/error.h"

namespace cubegroup::detail {

/// Empty if the variable is not set.
inline std::string_view Variable(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is no safe way
    std::string_view text = value != nullptr ? value : "";
    const size_t first = text.find_first_not_of(" \t\r\n");
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

template <class Number>
Number NumberSetting(std::optional<Number> given, const char* variable, Number otherwise) {
    const std::string_view text = Variable(variable);
    if (given || text.empty()) {
        return given.value_or(otherwise);
    }
    Number number{};
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || stop != text.data() + text.size()) {
        throw UsageError(fmt::format("{} is '{}', which is not a {}number", variable, text,
                                     std::is_integral_v<Number> ? "whole " : ""));
    }
    return number;
}

inline bool SwitchSetting(std::optional<bool> given, const char* variable, bool otherwise) {
    const std::string text = Lowered(Variable(variable));
    if (given || text.empty()) {
        return given.value_or(otherwise);
    }
    const bool on = text == "1" || text == "on" || text == "yes" || text == "true";
    if (!on && text != "0" && text != "off" && text != "no" && text != "false") {
        throw UsageError(fmt::format("{} is '{}'; set it to 1 or 0", variable, text));
    }
    return on;
}

}  // namespace cubegroup::detail
