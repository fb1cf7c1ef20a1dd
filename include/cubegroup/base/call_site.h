// How a report learns the user's source line.
//
// Each Ascend C call takes one more parameter than the vendor's, a defaulted CallSite, which the compiler fills in at
// the caller. Unlike a return address it needs no debug information and survives inlining and tail calls.
#pragma once

namespace cubegroup::detail {

/// A line of source. `file` is a string literal, so it is valid in the host and in every core; null if unknown.
struct SourceLine {
    const char* file = nullptr;
    int line = 0;
};

/// As a parameter `CallSite at = {}`, the line of the call.
struct CallSite : SourceLine {
    /// Keeps a stray `0` or string argument from converting to a CallSite.
    struct Here {};

    constexpr CallSite(Here /*tag*/ = {}, const char* callerFile = __builtin_FILE(), int callerLine = __builtin_LINE())
        : SourceLine{callerFile, callerLine} {}
};

}  // namespace cubegroup::detail
