#include "cxx/vendor_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/names.h"

namespace cubegroup::apps {
namespace {

bool IsSwitchedOn(const std::string& option, const std::string& value) {
    if (value.empty() || value == "on" || value == "true") {
        return true;
    }
    if (value != "off" && value != "false") {
        throw UsageError(fmt::format("{} is on or off, not '{}'", option, value));
    }
    return false;
}

std::string ArchOfSoc(const std::string& soc) {
    const std::string name = detail::Lowered(soc);
    if (name.starts_with("ascend950") || name.starts_with("ascend910_95")) {
        return "--npu-arch=dav-3510";
    }
    if (name.starts_with("ascend910b") || name.starts_with("ascend910_93")) {
        return "--npu-arch=dav-2201";
    }
    throw UsageError(
        fmt::format("cubegroup does not model '{}'; it has Ascend910B1 to B4, Ascend910_93 and Ascend950", soc));
}

/// For `dav-c220`, `dav-c220-vec` and the like.
Command OptionsOfCoreArch(const std::string& arch) {
    if (!arch.starts_with("dav-c220") && !arch.starts_with("dav-c310")) {
        throw UsageError(fmt::format("--cce-aicore-arch is dav-c220 or dav-c310, with -vec or -cube, not '{}'", arch));
    }
    Command options{arch.starts_with("dav-c220") ? "--npu-arch=dav-2201" : "--npu-arch=dav-3510"};
    if (arch.ends_with("-vec")) {
        options.emplace_back("--kernel-type=KERNEL_TYPE_AIV_ONLY");
    } else if (arch.ends_with("-cube")) {
        options.emplace_back("--kernel-type=KERNEL_TYPE_AIC_ONLY");
    }
    return options;
}

/// What stands for a vendor's option that has a meaning here.
std::optional<Command> OwnSpelling(const std::string& option) {
    static const std::map<std::string_view, Command> kFixed{{"-dc", {"-c"}},
                                                            {"--shared", {"-shared"}},
                                                            {"--cce-build-static-lib", {"-lib"}},
                                                            {"-Xhost-start", {}},
                                                            {"-Xhost-end", {}},
                                                            {"-Xaicore-start", {}},
                                                            {"-Xaicore-end", {}},
                                                            {"--run-mode=npu", {}},
                                                            {"--run-mode=cpu", {"-DASCENDC_CPU_DEBUG"}},
                                                            {"--run-mode=sim", {"-DCUBEGROUP_SIM"}},
                                                            {"--cce-aicore-lang", {"-xasc"}}};
    if (const auto found = kFixed.find(option); found != kFixed.end()) {
        return found->second;
    }
    const size_t equals = option.find('=');
    const std::string name = option.substr(0, equals);
    const std::string value = equals == std::string::npos ? "" : option.substr(equals + 1);
    if (name == "--cce-auto-sync" || name == "--auto-sync") {
        return Command{"-UCUBEGROUP_AUTO_SYNC", fmt::format("-DCUBEGROUP_AUTO_SYNC={:d}", IsSwitchedOn(name, value))};
    }
    if (name == "--cce-auto-infer-kernel-type") {
        return IsSwitchedOn(name, value) ? Command{} : Command{"--kernel-type=KERNEL_TYPE_MIX_AIC_1_2"};
    }
    if (name == "--cce-aicore-arch") {
        return OptionsOfCoreArch(value);
    }
    if (name == "--enable-simt") {
        throw UsageError("--enable-simt: cubegroup does not model SIMT");
    }
    return std::nullopt;
}

bool MeansNothingHere(const std::string& option) {
    return option.starts_with("--cce-") || option.starts_with("-cce-") || option.starts_with("--asc-") ||
           option.starts_with("--run-mode=") || option == "--sanitizer";
}

}  // namespace

Command TranslateVendorOptions(const Command& arguments, Command& ignored) {
    const bool namesArch = std::any_of(arguments.begin(), arguments.end(),
                                       [](const std::string& word) { return word.starts_with("--npu-arch"); });
    Command translated;
    for (size_t index = 0; index < arguments.size(); ++index) {
        const std::string& option = arguments[index];
        if (option == "-mllvm" && index + 1 < arguments.size() && MeansNothingHere(arguments[index + 1])) {
            ignored.push_back("-mllvm " + arguments[++index]);
        } else if (option.starts_with("--npu-soc=") || option.starts_with("--cce-soc-version=")) {
            if (!namesArch) {
                translated.push_back(ArchOfSoc(option.substr(option.find('=') + 1)));
            }
        } else if (const std::optional<Command> own = OwnSpelling(option)) {
            translated = translated + *own;
        } else {
            (MeansNothingHere(option) ? ignored : translated).push_back(option);
        }
    }
    return translated;
}

}  // namespace cubegroup::apps
