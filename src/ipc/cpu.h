// The few instructions that a wait needs, inline. After a context switch every return is mispredicted and every page
// misses the TLB, so going through libc for them would cost a tenth of a queue's rate.
#pragma once

#include <sched.h>
#include <sys/syscall.h>

#include <chrono>
#include <cstdint>

namespace cubegroup::detail {

inline void Pause() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb" ::: "memory");
#endif
}

inline void YieldCpu() {
#if defined(__x86_64__)
    long call = SYS_sched_yield;
    asm volatile("syscall" : "+a"(call) : : "rcx", "r11", "memory");
#else
    sched_yield();
#endif
}

/// A clock that all processes share. It only tunes how to wait, so it may run fast or slow by a factor of two.
inline uint64_t RoughNanoseconds() {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc() / 8 * 3;
#else
    return static_cast<uint64_t>(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
#endif
}

}  // namespace cubegroup::detail
