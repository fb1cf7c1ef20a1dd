// The bounds-checked copies that the vendor's headers bring along.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstring>

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
using errno_t = int;

#ifndef EOK
#define EOK 0
#endif

/// These return EOK; or EINVAL or ERANGE, having written nothing.
inline errno_t memcpy_s(void* dest, size_t destMax, const void* src, size_t count) {
    if (dest == nullptr || src == nullptr || count > destMax) {
        return count > destMax ? ERANGE : EINVAL;
    }
    std::memmove(dest, src, count);
    return EOK;
}

inline errno_t memset_s(void* dest, size_t destMax, int value, size_t count) {
    if (dest == nullptr || count > destMax) {
        return count > destMax ? ERANGE : EINVAL;
    }
    std::memset(dest, value, count);
    return EOK;
}
// NOLINTEND(readability-identifier-naming)
