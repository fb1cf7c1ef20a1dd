// How a report learns the user's source line.
//
// Each Ascend C call takes one more parameter than the vendor's, a defaulted CallSite, which the compiler fills in at
// the caller. Unlike a return address it needs no debug information and survives inlining and tail calls.
#pragma once

#include <cstdint>

/// 0 stands for the vendor's `--cce-auto-sync=off`.
#ifndef CUBEGROUP_AUTO_SYNC
#define CUBEGROUP_AUTO_SYNC 1
#endif

namespace cubegroup::detail {

/// A line of source. `file` is a string literal, so it is valid in the host and in every core; null if unknown.
struct SourceLine {
    const char* file = nullptr;
    int line = 0;
    bool autoSync = false;  ///< The vendor's compiler would add the synchronisation that it can to the call there.
    /// With padding in its place, the compiler would pass every call's line through memory, which stalls the CPU.
    uint8_t unused8 = 0;
    uint16_t unused16 = 0;
};

/// For a call on raw pointers, which that compiler cannot follow.
constexpr SourceLine WithoutAutoSync(SourceLine at) {
    return {at.file, at.line, false};
}

/// As a parameter `CallSite at = {}`, the line of the call.
struct CallSite : SourceLine {
    /// Keeps a stray `0` or string argument from converting to a CallSite.
    struct Here {};

    constexpr CallSite(Here /*tag*/ = {}, const char* callerFile = __builtin_FILE(), int callerLine = __builtin_LINE(),
                       bool callerAutoSync = CUBEGROUP_AUTO_SYNC != 0)
        : SourceLine{callerFile, callerLine, callerAutoSync} {}
};

/// The line of the core's last call, for a call that cannot take a CallSite.
SourceLine LastCallLine();

inline CallSite LastCallSite() {
    const SourceLine last = LastCallLine();
    return {CallSite::Here(), last.file, last.line};
}

}  // namespace cubegroup::detail
