// The bytes that an access touches, and what it does to them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cubegroup::detail {

/// `rows` runs of `rowBytes`, each `pitch` bytes after the one before.
struct Region {
    const void* start = nullptr;
    size_t rowBytes = 0;
    size_t rows = 1;
    size_t pitch = 0;

    bool Empty() const { return rows == 0 || rowBytes == 0; }

    /// From the first byte to past the last; SIZE_MAX if that overflows.
    size_t Span() const {
        size_t span = 0;
        if (Empty()) {
            return 0;
        }
        return __builtin_mul_overflow(rows - 1, pitch, &span) || __builtin_add_overflow(span, rowBytes, &span)
                   ? SIZE_MAX
                   : span;
    }
};

enum class Access : uint8_t { Read, Write, AtomicUpdate };

}  // namespace cubegroup::detail
