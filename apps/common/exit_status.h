#pragma once

#include <fmt/core.h>

#include <csignal>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "cubegroup/report/report.h"

namespace cubegroup::apps {

inline constexpr int kExitFault = 1;  ///< A kernel fault or a wrong result.
inline constexpr int kExitUsage = 2;  ///< Bad usage or input.

/// A signal came. It is thrown so that temporary files are removed before the command dies of it.
struct Interrupted {
    int signal;
};

/// The body of a command's `main`: calls `run(arguments)`, and turns what it throws into a message and a status.
inline int RunCommand(const char* name, int argc, char** argv, int (*run)(const std::vector<std::string>&)) {
    try {
        const int status = run({argv + 1, argv + argc});
        if (std::fflush(stdout) != 0) {
            throw Error("the standard output cannot be written");
        }
        return status;
    } catch (const KernelFault&) {
        return kExitFault;  // The Device has printed the report.
    } catch (const Interrupted& interruption) {
        std::signal(interruption.signal, SIG_DFL);
        std::raise(interruption.signal);
        return kExitUsage;
    } catch (const std::exception& error) {
        std::fputs(fmt::format("{}: error: {}\n", name, error.what()).c_str(), stderr);
        return kExitUsage;
    }
}

}  // namespace cubegroup::apps
