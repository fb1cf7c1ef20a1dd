#include "launch/become_program.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "base/names.h"
#include "cubegroup/base/error.h"

namespace cubegroup::apps {

void BecomeProgram(std::vector<std::string> program) {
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

}  // namespace cubegroup::apps
