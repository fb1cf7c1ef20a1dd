#include "host/host_errors.h"

#include <fmt/core.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "base/guest.h"
#include "base/names.h"
#include "ipc/line_output.h"

namespace cubegroup::detail {
namespace {

std::atomic<bool> gProgramFailed = false;
thread_local std::string gRecentError;

void ExitWithOneIfFailed(int status, void* /*unused*/) {
    if (status == 0 && gProgramFailed.load(std::memory_order_relaxed)) {
        FlushHostOutput();
        std::fflush(nullptr);
        std::_Exit(1);
    }
}

// Registered as the library loads, so that it runs after the program's own handlers and destructors.
[[maybe_unused]] const int gExitHandler = IsGuest() ? 0 : on_exit(ExitWithOneIfFailed, nullptr);

void PrintHostMessage(const char* severity, const std::string& message, SourceLine at) {
    FlushHostOutput();
    PrintToStderr(fmt::format("{}: {}: {}\n", at.file != nullptr ? ToString(at) : "cubegroup", severity, message));
}

}  // namespace

void FailProgram(const std::string& message, SourceLine at) {
    PrintHostMessage("error", message, at);
    MarkProgramFailed(message);
}

void MarkProgramFailed(const std::string& message) {
    gRecentError = message;
    gProgramFailed.store(true, std::memory_order_relaxed);
}

void ExitUnlessGuest() {
    if (!IsGuest()) {
        std::exit(1);  // NOLINT(concurrency-mt-unsafe): the program cannot go on
    }
}

void WarnOfHostCall(const std::string& message) {
    PrintHostMessage("warning", message, {});
    gRecentError = message;
}

const std::string& RecentHostError() {
    return gRecentError;
}

}  // namespace cubegroup::detail
