// The bounds-checked copies and string functions that the vendor's headers bring along.
#pragma once

#include <cerrno>
#include <cstdarg>
#include <cstddef>
#include <cstdlib>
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

inline errno_t memmove_s(void* dest, size_t destMax, const void* src, size_t count) {
    return memcpy_s(dest, destMax, src, count);
}

inline errno_t memset_s(void* dest, size_t destMax, int value, size_t count) {
    if (dest == nullptr || count > destMax) {
        return count > destMax ? ERANGE : EINVAL;
    }
    std::memset(dest, value, count);
    return EOK;
}

/// These return EOK; or EINVAL or ERANGE, and leave `dest` empty.
errno_t strcpy_s(char* dest, size_t destMax, const char* src);
errno_t strncpy_s(char* dest, size_t destMax, const char* src, size_t count);
errno_t strcat_s(char* dest, size_t destMax, const char* src);
errno_t strncat_s(char* dest, size_t destMax, const char* src, size_t count);

/// These return the text's length, or -1 if it does not fit. A text that is longer than `count` is cut.
[[gnu::format(printf, 3, 4)]] int sprintf_s(char* dest, size_t destMax, const char* format, ...);
[[gnu::format(printf, 4, 5)]] int snprintf_s(char* dest, size_t destMax, size_t count, const char* format, ...);
[[gnu::format(printf, 4, 0)]] int vsnprintf_s(char* dest, size_t destMax, size_t count, const char* format,
                                              va_list arguments);

/// sscanf, where the pointer for a `%s`, a `%c` or a `%[` is followed by its size.
int sscanf_s(const char* text, const char* format, ...);
// NOLINTEND(readability-identifier-naming)
