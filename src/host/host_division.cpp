#include "host/host_division.h"

#include <fmt/core.h>

#include <atomic>
#include <csignal>

#include "base/guest.h"
#include "device/zero_divisor.h"
#include "host/host_errors.h"
#include "report/symbols.h"

namespace cubegroup::detail {
namespace {

std::atomic<bool> gWarnedOfHostDivision = false;

/// It may allocate, because the signal came from a division in the program's own code.
void OnHostArithmetic(int signal, siginfo_t* info, void* context) {
    const std::optional<CodeSite> site = StepOverDivision(*info, context);
    if (!site) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
        return;
    }
    if (!gWarnedOfHostDivision.exchange(true, std::memory_order_relaxed)) {
        const Location place = Locate(*site);
        WarnOfHostCall(fmt::format(
            "the host divides an integer by zero, or the lowest one by -1{}; this is harmless only if it does not use "
            "the result",
            place.file.empty() ? "" : fmt::format(" ({}:{})", place.file, place.line)));
    }
}

}  // namespace

void SurviveHostDivisions() {
    struct sigaction action {};
    if (IsGuest() || sigaction(SIGFPE, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) {
        return;
    }
    action.sa_sigaction = OnHostArithmetic;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGFPE, &action, nullptr);
}

}  // namespace cubegroup::detail
