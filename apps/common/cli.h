// What the commands have in common in their use of CLI11.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <string>
#include <vector>

#include "cubegroup/base/error.h"

namespace cubegroup::apps {

template <class Number>
bool ReadsAs(const std::string& text, Number& number) {
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && stop == text.data() + text.size();
}

/// Accepts a decimal number from `least` to `most`. CLI11's own would read 010 as eight.
inline CLI::Validator WholeNumber(int64_t least, int64_t most) {
    return {[least, most](const std::string& text) {
                int64_t number = 0;
                return ReadsAs(text, number) && number >= least && number <= most
                           ? ""
                           : fmt::format("'{}' is not a whole number from {} to {}", text, least, most);
            },
            ""};
}

inline CLI::Validator Seconds() {
    return {[](const std::string& text) {
                double seconds = 0;
                return ReadsAs(text, seconds) && seconds >= 0 ? ""
                                                              : fmt::format("'{}' is not a number of seconds", text);
            },
            ""};
}

/// Returns false if it has answered --help or --version. Throws UsageError.
inline bool Parse(CLI::App& app, const std::vector<std::string>& arguments) {
    app.set_version_flag("--version", app.get_name() + " " CUBEGROUP_VERSION);
    try {
        app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::Success& answer) {
        app.exit(answer);
        return false;
    } catch (const CLI::ParseError& error) {
        throw UsageError(fmt::format("{} (see {} --help)", error.what(), app.get_name()));
    }
    return true;
}

}  // namespace cubegroup::apps
