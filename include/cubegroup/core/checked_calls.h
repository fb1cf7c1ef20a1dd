// The checks that a checked build makes in headers, where a type or an untruncated value is still known. They do
// nothing on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cubegroup/base/call_site.h"

namespace cubegroup::detail {

/// `out-of-bounds`, at the caller's line, unless `bytes` from `offset` lie in a local buffer of `bufferBytes`.
void CheckLocalElement(int64_t offset, size_t bytes, uint32_t bufferBytes);

/// Says that the next scalar access at `address` is one which the vendor's compiler synchronises.
void NoteAutoSyncedElement(const volatile void* address);

[[gnu::always_inline]] inline void NoteTensorElement([[maybe_unused]] const volatile void* address) {
#if defined(CUBEGROUP_CHECKED) && CUBEGROUP_AUTO_SYNC
    NoteAutoSyncedElement(address);
#endif
}

/// Spellings that compile here and not with the vendor's toolkit, or that cannot give what the kernel means.
enum class Misuse : uint8_t { GlobalReinterpretCast, FreeOfConstant, PostOfConstant, SizeNeverGiven };

void FlagMisuse(Misuse misuse, SourceLine at);

[[gnu::always_inline]] inline void NoteMisuse([[maybe_unused]] Misuse misuse, [[maybe_unused]] SourceLine at) {
#ifdef CUBEGROUP_CHECKED
    FlagMisuse(misuse, at);
#endif
}

/// `copy-limit`.
void FlagTruncatedField(int64_t value, SourceLine at);

/// `tiling-padding`.
void AdviseOnTilingLayout(const char* name, size_t size, size_t smallestSize, SourceLine at);

#ifdef CUBEGROUP_CHECKED
/// A 16-bit field of a copy instruction. The chip's compiler cuts a larger value in silence.
struct CopyField {
    template <class Number, std::enable_if_t<std::is_convertible_v<Number, int64_t>, int> = 0>
    constexpr CopyField(Number given, CallSite at = {}) : value(static_cast<uint16_t>(given)) {
        if (!std::is_constant_evaluated() && static_cast<int64_t>(given) != value) {
            FlagTruncatedField(static_cast<int64_t>(given), at);
        }
    }
    constexpr operator uint16_t() const { return value; }

    uint16_t value;
};
#else
using CopyField = uint16_t;
#endif

}  // namespace cubegroup::detail
