#include "device/settings.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <string_view>

#include "base/names.h"
#include "cubegroup/base/error.h"
#include "matmul/isa.h"

namespace cubegroup::detail {
namespace {

/// Empty if the variable is not set.
std::string_view Variable(const char* name) {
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

int CoreCount(std::optional<int> given, const char* variable, int otherwise, int most, const char* kind) {
    const int count = NumberSetting(given, variable, otherwise);
    if (count < 1 || count > most) {
        throw UsageError(fmt::format("a Device has 1 to {} {}, not {}{}", most, kind, count,
                                     given ? "" : fmt::format(" ({})", variable)));
    }
    return count;
}

double SecondsSetting(std::optional<double> given, const char* variable, double otherwise, const char* what) {
    const double seconds = NumberSetting(given, variable, otherwise);
    if (!(seconds >= 0)) {
        throw UsageError(fmt::format("the {} must be 0 or more seconds, not {}", what, seconds));
    }
    return seconds;
}

bool SwitchSetting(std::optional<bool> given, const char* variable, bool otherwise) {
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

}  // namespace

CoreCounts ChooseCoreCounts(const DeviceOptions& options, CoreCounts chip) {
    return {CoreCount(options.aic, "CUBEGROUP_AIC", chip.aics, kMaxAic, "AICs"),
            CoreCount(options.aiv, "CUBEGROUP_AIV", chip.aivs, kMaxAiv, "AIVs")};
}

Settings::Settings(const DeviceOptions& options)
    : aics(ChooseCoreCounts(options, CoresOf(options.arch)).aics),
      aivs(ChooseCoreCounts(options, CoresOf(options.arch)).aivs),
      timeoutSeconds(SecondsSetting(options.timeoutSeconds, "CUBEGROUP_TIMEOUT", 0, "time-out")),
      stallWarningSeconds(SecondsSetting(options.stallWarningSeconds, "CUBEGROUP_STALL_WARNING", 10, "stall warning")),
      stopCore(options.stopCore),
      pin(SwitchSetting(options.pin, "CUBEGROUP_PIN", true)),
      kernels(ChooseKernelSet(options.isa ? *options.isa : Variable("CUBEGROUP_ISA"))),
      arch(options.arch),
      printReports(options.printReports) {
    if (const std::string_view name = Variable("CUBEGROUP_STOP_CORE"); !stopCore && !name.empty()) {
        stopCore = ParseCoreId(name);
    }
    if (stopCore && (stopCore->index < 0 || stopCore->index >= (stopCore->kind == CoreKind::Aic ? aics : aivs))) {
        throw UsageError(
            fmt::format("cannot stop {}: the Device has {} AICs and {} AIVs", ToString(*stopCore), aics, aivs));
    }
}

}  // namespace cubegroup::detail
