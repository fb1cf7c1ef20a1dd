#include "device/crash_handlers.h"

#include <cxxabi.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <exception>

#include "base/names.h"
#include "core/core.h"
#include "device/zero_divisor.h"
#include "ipc/process.h"
#include "report/core_record.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// Where the handlers run, so that a stack overflow is reported too.
alignas(64) std::array<std::byte, size_t{128} << 10> gSignalStack;

GuardedRanges gGuarded;

/// By signal number. They are made beforehand, since a crash may come while the heap is locked or broken.
std::array<std::string, NSIG> gSignalNames;

// Backtraces leave out the frames whose names begin with CrashOn.

template <class... Args>
[[noreturn]] void CrashOnSignalSaying(fmt::format_string<Args...> format, Args&&... args) {
    decltype(FaultRecord::text) text;
    const char* end = fmt::format_to_n(text.data(), text.size(), format, std::forward<Args>(args)...).out;
    RaiseFault(rule::kCoreCrashed, {}, {text.data(), end});
}

void CrashOnSignal(int signal, siginfo_t* info, void* /*context*/) {
    gRecord->stack.Capture();
    const std::string& name = gSignalNames[static_cast<size_t>(signal)];
    if (info->si_code <= 0 || (signal != SIGSEGV && signal != SIGBUS)) {
        CrashOnSignalSaying("died of {}", name);
    }
    const void* address = info->si_addr;
    if (signal == SIGSEGV && gGuarded.localStores.Contains(address)) {
        // The heap has no part in such an access, so it is safe to use.
        RaiseFault(rule::kOutOfBounds, {}, "accesses " + gCore.memory.DescribeStray(address));
    }
    if (gGuarded.stack.Contains(address)) {
        CrashOnSignalSaying(
            "crashed with {} at address {}: its stack overflowed\na core has {} MiB of stack; keep large arrays in GM "
            "or in a local buffer, and look for a recursion with no end",
            name, address, kCoreStackBytes >> 20);
    }
    CrashOnSignalSaying("crashed with {} at address {}", name, address);
}

[[noreturn]] void CrashOnException() {
    // Nothing above a kernel catches, so the stack has not been unwound and still shows the throw.
    gRecord->stack.Capture();
    const std::type_info* type = abi::__cxa_current_exception_type();
    if (type == nullptr) {
        RaiseFault(rule::kCoreCrashed, {}, "called std::terminate");
    }
    std::string text = "threw " + Demangle(type->name());
    try {
        throw;
    } catch (const ResourceError& error) {
        RaiseFault(kResourceShortage, {}, fmt::format("cannot go on: {}", error.what()));
    } catch (const std::exception& error) {
        text += std::string(": ") + error.what();
    } catch (...) {  // NOLINT(bugprone-empty-catch): its type is all there is to say
    }
    RaiseFault(rule::kCoreCrashed, {}, text);
}

void CrashOnExit(int status, void* /*unused*/) {
    gRecord->stack.Capture();
    RaiseFault(rule::kCoreCrashed, {}, fmt::format("called exit({})\na kernel ends by returning", status));
}

/// A plain build warns too, since it costs nothing until it happens.
void WarnOfZeroDivisor(const CodeSite& site) {
    constexpr CheckedRule kRule = CheckedRule::InvalidOperandWarning;
    if ((!gCore.checked || Checks(kRule)) && !CountAgain(kRule, site)) {
        Submit(MakeFinding(kRule, site, {},
                           "divides an integer by zero, or the lowest one by -1\nthe chip goes on too, so this is "
                           "harmless only if the kernel does not use the result"));
    }
}

void CrashOnArithmetic(int signal, siginfo_t* info, void* context) {
    if (const std::optional<CodeSite> site = StepOverDivision(*info, context)) {
        WarnOfZeroDivisor(*site);
    } else {
        CrashOnSignal(signal, info, context);
    }
}

void RecordStack(int /*signal*/, siginfo_t* /*info*/, void* /*context*/) {
    const int savedErrno = errno;
    gRecord->stack.Capture();
    gRecord->stacksTaken.fetch_add(1, std::memory_order_release);
    RingHost();
    errno = savedErrno;
}

void Handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
    struct sigaction action {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    sigfillset(&action.sa_mask);
    sigaction(signal, &action, nullptr);
}

}  // namespace

void InstallCrashHandlers(const GuardedRanges& guarded) {
    gGuarded = guarded;
    for (int signal = 1; signal < NSIG; ++signal) {
        // A terminal sends these to the whole process group. The host decides what they mean; if it dies, so do we.
        const bool isForHost = signal == SIGINT || signal == SIGQUIT || signal == SIGHUP || signal == SIGPIPE;
        std::signal(signal, isForHost ? SIG_IGN : SIG_DFL);
    }
    const stack_t stack{gSignalStack.data(), 0, gSignalStack.size()};
    sigaltstack(&stack, nullptr);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS}) {
        gSignalNames.at(static_cast<size_t>(signal)) = SignalName(signal);
        Handle(signal, signal == SIGFPE ? CrashOnArithmetic : CrashOnSignal);
    }
    Handle(kWhereSignal, RecordStack);
    std::set_terminate(CrashOnException);
    on_exit(CrashOnExit, nullptr);  // The last registered runs first, and this one does not return.

    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
}

}  // namespace cubegroup::detail
