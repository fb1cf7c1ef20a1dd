// Launching with a profile, and reading it as a user would.
#pragma once

#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/devices.h"
#include "support/programs.h"

namespace cubegroup::test {

using ProfileJson = nlohmann::json;

class ProfiledDevice {
public:
    ProfiledDevice(int aics, int aivs, DeviceOptions options = {})
        : device_(MakeDevice(aics, aivs, WithProfile(std::move(options)))) {}

    Device* operator->() { return &device_; }

    /// The profile of that launch.
    template <class Kernel, class... Arguments>
    ProfileJson Profile(Kernel kernel, Arguments... arguments) {
        device_.Launch(kernel, arguments...);
        return File().at("launches").back();
    }

    ProfileJson File() const { return ProfileJson::parse(ReadFile(folder_ / "profile.json")); }

private:
    DeviceOptions WithProfile(DeviceOptions options) const {
        options.profileFile = folder_ / "profile.json";
        options.printProfile = false;
        return options;
    }

    TemporaryFolder folder_;
    Device device_;
};

inline double EstimateOf(const ProfileJson& launch) {
    return launch.at("estimated_us").get<double>();
}

/// `core` counts the AICs first.
inline const ProfileJson& PipeOf(const ProfileJson& launch, size_t core, const char* pipe) {
    return launch.at("cores").at(core).at("pipes").at(pipe);
}

inline double BusyOf(const ProfileJson& launch, size_t core, const char* pipe) {
    return PipeOf(launch, core, pipe).at("busy_us").get<double>();
}

/// The names of the advice, best first, each in brackets.
inline std::string AdviceOf(const ProfileJson& launch) {
    std::string names;
    for (const ProfileJson& advice : launch.at("advice")) {
        names += "[" + advice.at("name").get<std::string>() + "]";
    }
    return names;
}

/// At the clock of arch 2201.
constexpr double UsOfCycles(double cycles) {
    return cycles / 1850;
}

}  // namespace cubegroup::test
