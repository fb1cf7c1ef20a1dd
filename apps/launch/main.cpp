#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "base/environment.h"
#include "common/exit_status.h"
#include "launch/explore.h"
#include "launch/run_job.h"

namespace cubegroup::apps {
namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): there are no other threads yet
void SetDefault(const char* variable, const char* value) {
    const char* current = std::getenv(variable);
    setenv(variable, value, current == nullptr || *current == '\0' ? 1 : 0);
}

/// The program takes this process's place, so its status and its signals are its own.
[[noreturn]] void BecomeProgram(std::vector<std::string> program) {
    std::vector<char*> argv;
    argv.reserve(program.size() + 1);
    for (std::string& argument : program) {
        argv.push_back(argument.data());
    }
    argv.push_back(nullptr);
    execvp(argv[0], argv.data());
    const std::string cause = detail::ErrnoText(errno);
    const bool isHere = program[0].find('/') == std::string::npos && access(argv[0], X_OK) == 0;
    throw UsageError(fmt::format("cannot run {}: {}{}", program[0], cause, isHere ? "; write ./" + program[0] : ""));
}

int Launch(const std::vector<std::string>& arguments) {
    const std::optional<CommandLine> command = ParseCommandLine(arguments);
    if (!command) {
        return 0;
    }
    for (const auto& [variable, value] : command->environment) {
        setenv(variable, value.c_str(), 1);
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
