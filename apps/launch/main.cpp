#include <algorithm>
#include <cstdlib>

#include "base/environment.h"
#include "common/exit_status.h"
#include "launch/become_program.h"
#include "launch/debug.h"
#include "launch/explore.h"
#include "launch/run_job.h"

namespace cubegroup::apps {
namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): there are no other threads yet
void SetDefault(const char* variable, const char* value) {
    const char* current = std::getenv(variable);
    setenv(variable, value, current == nullptr || *current == '\0' ? 1 : 0);
}

int Launch(const std::vector<std::string>& arguments) {
    const std::optional<CommandLine> command = ParseCommandLine(arguments);
    if (!command) {
        return 0;
    }
    for (const auto& [variable, value] : command->environment) {
        setenv(variable, value.c_str(), 1);
    }
    if (command->debuggedCore) {
        return DebugCore(*command->debuggedCore, command->breakpoints, command->program);
    }
    const int seeds = detail::NumberSetting<int>({}, "CUBEGROUP_EXPLORE", 0);
    unsetenv("CUBEGROUP_EXPLORE");
    if (seeds > 0 && std::none_of(command->environment.begin(), command->environment.end(), [](const auto& given) {
            return given.first == std::string_view("CUBEGROUP_SCHEDULE_SEED");
        })) {
        return Explore(seeds, arguments);
    }
    if (!command->program.empty()) {
        BecomeProgram(command->program);
    }
    SetDefault("CUBEGROUP_AIC", "2");
    SetDefault("CUBEGROUP_AIV", "10");
    return RunJob(*command);
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace
}  // namespace cubegroup::apps

int main(int argc, char** argv) {
    return cubegroup::apps::RunCommand("cubegroup-launch", argc, argv, cubegroup::apps::Launch);
}
