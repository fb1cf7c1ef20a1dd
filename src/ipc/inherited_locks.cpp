#include "ipc/inherited_locks.h"

#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>

#include <csignal>
#include <cstdlib>
#include <exception>

// What fork() calls in the child for the list of open streams, which a core only adds to.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): glibc's name
extern "C" void _IO_list_resetlock();

// It exists if the host has AddressSanitizer's allocator.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the sanitizer's name
extern "C" [[gnu::weak]] int __asan_address_is_poisoned(const volatile void* address);

namespace cubegroup::detail {
namespace {

/// Some allocators spin on their locks, and never sleep.
constexpr int kMostPatientTicks = 200;

volatile sig_atomic_t gPatientTicks = 0;
volatile long gTimesSleptBefore = 0;

/// An emulator's own threads sleep too, so this counts only the caller.
long TimesSlept() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

/// A process that has only waited for a CPU goes on.
void ExitIfStuck(int /*signal*/) {
    gPatientTicks = gPatientTicks + 1;
    if (TimesSlept() > gTimesSleptBefore || gPatientTicks > kMostPatientTicks) {
        _exit(kInheritedLockStatus);
    }
}

void AllocateAndFree(size_t bytes) {
    void* volatile block = std::malloc(bytes);
    std::free(block);
}

/// An allocator may have a lock for each size, and serves the smallest from a cache that has none.
void TakeAllocatorLocksOnce() {
    if (__asan_address_is_poisoned == nullptr) {
        for (size_t bytes = 32; bytes <= 32 << 10; bytes *= 4) {
            AllocateAndFree(bytes);
        }
        return;
    }
    // The sanitizer's has dozens. To try that many sizes with another would cost each core memory.
    for (size_t bytes = 8; bytes <= 160 << 10; bytes += bytes / 8) {
        AllocateAndFree(bytes);
    }
}

void TakeEachLockOnce() {
    TakeAllocatorLocksOnce();
    // dlclose holds the list of exit handlers.
    on_exit([](int /*status*/, void* /*unused*/) {}, nullptr);
    // A report of a crash needs the unwinder, and the thread's record of its exceptions.
    _Unwind_Backtrace([](_Unwind_Context* /*frame*/, void* /*unused*/) { return _URC_END_OF_STACK; }, nullptr);
    [[maybe_unused]] const volatile int uncaught = std::uncaught_exceptions();
}

}  // namespace

void ExitIfLocksAreHeld(std::chrono::microseconds patience) {
    _IO_list_resetlock();

    gTimesSleptBefore = TimesSlept();
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    std::signal(SIGALRM, ExitIfStuck);
    pthread_sigmask(SIG_UNBLOCK, &alarm, nullptr);
    const timeval period{patience.count() / 1'000'000, patience.count() % 1'000'000};
    const itimerval ticking{period, period};
    setitimer(ITIMER_REAL, &ticking, nullptr);

    TakeEachLockOnce();

    const itimerval stopped{};
    setitimer(ITIMER_REAL, &stopped, nullptr);
    pthread_sigmask(SIG_BLOCK, &alarm, nullptr);
}

}  // namespace cubegroup::detail
