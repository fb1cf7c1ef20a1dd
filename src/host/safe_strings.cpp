// The toolkit's bounds-checked string functions.
#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <string>
#include <string_view>

#include "cubegroup/host/safe_memory.h"

namespace {

/// What one conversion of a scanf format needs from the arguments.
struct ScanConversion {
    std::string flags;  ///< `*`, if it stores nothing.
    size_t width = 0;
    std::string rest;  ///< From its length modifier to its end.

    bool Stores() const { return flags.empty() && rest != "%"; }
    bool StoresText() const { return Stores() && !rest.empty() && std::string_view("cs[").find(rest[0]) != rest.npos; }
};

/// Takes the conversion that follows a `%` off the front of `format`.
ScanConversion TakeConversion(std::string_view& format) {
    const auto take = [&format](size_t count) {
        const std::string taken(format.substr(0, count));
        format.remove_prefix(taken.size());
        return taken;
    };
    ScanConversion conversion;
    conversion.flags = take(format.starts_with('*') ? 1 : 0);
    conversion.width = std::strtoul(take(format.find_first_not_of("0123456789")).c_str(), nullptr, 10);
    conversion.rest = take(format.find_first_not_of("hlLjzt"));
    // A `]` that opens a set belongs to it.
    const size_t last = format.starts_with('[') ? format.find(']', format.starts_with("[^") ? 3 : 2) : 0;
    conversion.rest += take(last == format.npos ? last : last + 1);
    return conversion;
}

[[gnu::format(printf, 4, 0)]] int FormatInto(char* dest, size_t destMax, size_t count, const char* format,
                                             va_list arguments) {
    if (dest == nullptr || format == nullptr || destMax == 0) {
        return -1;
    }
    const size_t room = std::min(destMax - 1, count);
    const int length = std::vsnprintf(dest, room + 1, format, arguments);
    if (length >= 0 && static_cast<size_t>(length) <= room) {
        return length;
    }
    if (length < 0 || count >= destMax) {
        dest[0] = '\0';
    }
    return -1;
}

}  // namespace

errno_t strncpy_s(char* dest, size_t destMax, const char* src, size_t count) {
    if (dest == nullptr || destMax == 0) {
        return dest == nullptr ? EINVAL : ERANGE;
    }
    const size_t length = src == nullptr ? 0 : strnlen(src, count);
    if (src == nullptr || length >= destMax) {
        dest[0] = '\0';
        return src == nullptr ? EINVAL : ERANGE;
    }
    std::memmove(dest, src, length);
    dest[length] = '\0';
    return EOK;
}

errno_t strcpy_s(char* dest, size_t destMax, const char* src) {
    return strncpy_s(dest, destMax, src, destMax);
}

errno_t strncat_s(char* dest, size_t destMax, const char* src, size_t count) {
    if (dest == nullptr) {
        return EINVAL;
    }
    const size_t used = strnlen(dest, destMax);
    const errno_t status = strncpy_s(dest + used, destMax - used, src, count);
    if (status != EOK && destMax > 0) {
        dest[0] = '\0';
    }
    return status;
}

errno_t strcat_s(char* dest, size_t destMax, const char* src) {
    return strncat_s(dest, destMax, src, destMax);
}

// NOLINTBEGIN(cert-dcl50-cpp,modernize-avoid-variadic-functions): they are C functions

int vsnprintf_s(char* dest, size_t destMax, size_t count, const char* format, va_list arguments) {
    return FormatInto(dest, destMax, count, format, arguments);
}

int snprintf_s(char* dest, size_t destMax, size_t count, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = FormatInto(dest, destMax, count, format, arguments);
    va_end(arguments);
    return length;
}

int sprintf_s(char* dest, size_t destMax, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = FormatInto(dest, destMax, destMax, format, arguments);
    va_end(arguments);
    return length;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

// The C library scans one conversion at a time, with the text before it, and `%n` tells how far it came.
int sscanf_s(const char* text, const char* format, ...) {
    if (text == nullptr || format == nullptr) {
        return -1;
    }
    va_list arguments;
    va_start(arguments, format);
    int stored = 0;
    for (std::string_view rest = format; rest.find('%') != rest.npos;) {
        const std::string before(rest.substr(0, rest.find('%') + 1));
        rest.remove_prefix(before.size());
        const ScanConversion conversion = TakeConversion(rest);
        const std::string step = before + conversion.flags +
                                 (conversion.width > 0 ? std::to_string(conversion.width) : "") + conversion.rest +
                                 "%n";
        int used = -1;
        if (conversion.StoresText()) {
            char* target = va_arg(arguments, char*);
            const size_t room = va_arg(arguments, unsigned);
            std::string found(std::strlen(text) + 1, '\0');
            std::sscanf(text, step.c_str(), found.data(), &used);
            const size_t bytes = std::strlen(found.c_str()) + (conversion.rest == "c" ? 0 : 1);
            if (used >= 0 && memcpy_s(target, room, found.data(), bytes) != EOK) {
                used = -1;
            }
        } else if (conversion.Stores()) {
            std::sscanf(text, step.c_str(), va_arg(arguments, void*), &used);
        } else {
            std::sscanf(text, step.c_str(), &used);
        }
        if (used < 0) {
            stored = stored == 0 && *text == '\0' ? -1 : stored;
            break;
        }
        text += used;
        stored += conversion.Stores() ? 1 : 0;
    }
    va_end(arguments);
    return stored;
}

#pragma GCC diagnostic pop

// NOLINTEND(cert-dcl50-cpp,modernize-avoid-variadic-functions)
