#include "device/settings.h"

#include <fmt/core.h>

#include <string_view>

#include "base/build_mode.h"
#include "base/environment.h"
#include "cubegroup/base/error.h"
#include "matmul/isa.h"

namespace cubegroup::detail {
namespace {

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

}  // namespace

CoreCounts ChooseCoreCounts(const DeviceOptions& options, CoreCounts chip) {
    return {CoreCount(options.aic, "CUBEGROUP_AIC", chip.aics, kMaxAic, "AICs"),
            CoreCount(options.aiv, "CUBEGROUP_AIV", chip.aivs, kMaxAiv, "AIVs")};
}

Settings::Settings(const DeviceOptions& options)
    : aics(ChooseCoreCounts(options, DescriptionOf(options.arch).cores).aics),
      aivs(ChooseCoreCounts(options, DescriptionOf(options.arch).cores).aivs),
      timeoutSeconds(SecondsSetting(options.timeoutSeconds, "CUBEGROUP_TIMEOUT", 0, "time-out")),
      stallWarningSeconds(SecondsSetting(options.stallWarningSeconds, "CUBEGROUP_STALL_WARNING", 10, "stall warning")),
      stopCore(options.stopCore),
      pin(SwitchSetting(options.pin, "CUBEGROUP_PIN", true)),
      kernels(ChooseKernelSet(options.isa ? *options.isa : Variable("CUBEGROUP_ISA"))),
      arch(options.arch),
      printReports(options.printReports),
      sarifFile(options.sarifFile ? *options.sarifFile : Variable("CUBEGROUP_SARIF")),
      checked(gBuild.checked),
      checks(CheckPolicy::Make(checked, SwitchSetting(options.advise, "CUBEGROUP_ADVISE", gBuild.advises),
                               SwitchSetting(options.fatalWarnings, "CUBEGROUP_FATAL_WARNINGS", gBuild.strict),
                               options.disabledRules ? *options.disabledRules : Variable("CUBEGROUP_DISABLE_RULES"))),
      traceFile(options.traceFile ? *options.traceFile : Variable("CUBEGROUP_TRACE")),
      statistics(SwitchSetting(options.statistics, "CUBEGROUP_STATS", false)),
      printsStatistics(statistics && !options.statistics),
      profileFile(options.profileFile ? *options.profileFile : Variable("CUBEGROUP_PROFILE")),
      printsProfile(
          SwitchSetting(options.printProfile, "CUBEGROUP_PRINT_PROFILE", !profileFile.empty() || gBuild.simulates)) {
    if (!profileFile.empty() && (profileFile == traceFile || profileFile == sarifFile)) {
        throw UsageError(fmt::format("the profile needs a file of its own, and {} has another use", profileFile));
    }
    if (options.scheduleSeed || !Variable("CUBEGROUP_SCHEDULE_SEED").empty()) {
        scheduleSeed = NumberSetting<uint64_t>(options.scheduleSeed, "CUBEGROUP_SCHEDULE_SEED", 0);
    }
    if (!Variable("CUBEGROUP_EXPLORE").empty()) {
        throw UsageError("CUBEGROUP_EXPLORE runs a program many times, so it needs `cubegroup-launch -- PROGRAM`");
    }
    if (!checked && SwitchSetting(options.advise, "CUBEGROUP_ADVISE", false)) {
        throw UsageError("advice needs a checked build: use cubegroup-c++ --check, or link cubegroup::checked");
    }
    if (const std::string_view name = Variable("CUBEGROUP_STOP_CORE"); !stopCore && !name.empty()) {
        stopCore = ParseCoreId(name);
    }
    if (stopCore && (stopCore->index < 0 || stopCore->index >= (stopCore->kind == CoreKind::Aic ? aics : aivs))) {
        throw UsageError(
            fmt::format("cannot stop {}: the Device has {} AICs and {} AIVs", ToString(*stopCore), aics, aivs));
    }
}

}  // namespace cubegroup::detail
