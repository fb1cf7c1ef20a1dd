// The narrow arguments and fields of the chip's instructions: repeat counts, strides and lengths.
//
// The vendor's compiler cuts a value that does not fit, in silence. So does a plain build, where these are the integers
// themselves. In a checked build they are classes of the same layout, which report `truncated-argument`.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "cubegroup/base/call_site.h"

// A few templates take an integer and not a Field. cubegroup-c++ then compiles again, but another compiler must be
// asked.
#if defined(CUBEGROUP_CHECKED) && !defined(CUBEGROUP_PLAIN_FIELDS) && \
    (defined(CUBEGROUP_WRAPPER) || defined(CUBEGROUP_STRICT) || defined(CUBEGROUP_CHECKED_FIELDS))
#define CUBEGROUP_FIELDS_ARE_CLASSES
#endif

namespace cubegroup::detail {

/// `truncated-argument`. It does nothing on the host.
void FlagTruncatedArgument(int64_t given, int64_t kept, int bits, SourceLine at);

#ifdef CUBEGROUP_CHECKED
/// A parameter of type T.
template <class T>
struct Narrow {
    constexpr Narrow() = default;
    template <class Number, std::enable_if_t<std::is_convertible_v<Number, T>, int> = 0>
    constexpr Narrow(Number given, CallSite at = {}) : value(static_cast<T>(given)) {
        if (!std::is_constant_evaluated() && static_cast<int64_t>(given) != value) {
            FlagTruncatedArgument(static_cast<int64_t>(given), value, 8 * sizeof(T), at);
        }
    }
    constexpr operator T() const { return value; }

    T value = 0;
};
#else
template <class T>
using Narrow = T;
#endif

#ifdef CUBEGROUP_FIELDS_ARE_CLASSES
/// A member of type T in a struct of parameters. Initialise it with braces or parentheses: if a number converted to a
/// Field, `condition ? field : 0` would be ambiguous.
template <class T>
class Field {
public:
    Field() = default;
    constexpr explicit Field(T value) : value_(value) {}

    constexpr operator T&() { return value_; }
    constexpr operator const T&() const { return value_; }
    // NOLINTBEGIN(google-runtime-operator): it stands for a T
    constexpr T* operator&() { return &value_; }
    constexpr const T* operator&() const { return &value_; }
    // NOLINTEND(google-runtime-operator)

    constexpr Field& operator=(Narrow<T> given) {
        value_ = given;
        return *this;
    }

    constexpr Field& operator=(std::initializer_list<T> braces) {
        value_ = braces.size() == 0 ? T{} : *braces.begin();
        return *this;
    }

// These have no room for a CallSite, so a report gives the line of the last call.
#define CUBEGROUP_FIELD_UPDATE(symbol)                                           \
    template <class Number>                                                      \
    constexpr Field& operator symbol##=(Number other) {                          \
        return *this = Narrow<T>(value_ symbol other, CallSite({}, nullptr, 0)); \
    }
    CUBEGROUP_FIELD_UPDATE(+)
    CUBEGROUP_FIELD_UPDATE(-)
    CUBEGROUP_FIELD_UPDATE(*)
    CUBEGROUP_FIELD_UPDATE(/)
    CUBEGROUP_FIELD_UPDATE(%)
    CUBEGROUP_FIELD_UPDATE(&)
    CUBEGROUP_FIELD_UPDATE(|)
    CUBEGROUP_FIELD_UPDATE(^)
    CUBEGROUP_FIELD_UPDATE(<<)
    CUBEGROUP_FIELD_UPDATE(>>)
#undef CUBEGROUP_FIELD_UPDATE

private:
    T value_;
};
#else
template <class T>
using Field = T;
#endif

}  // namespace cubegroup::detail

#ifdef CUBEGROUP_FIELDS_ARE_CLASSES
// The standard's own need both arguments to have one type.
// NOLINTBEGIN(bugprone-std-namespace-modification,cert-dcl58-cpp,readability-identifier-naming)
namespace std {

template <class T>
constexpr T min(cubegroup::detail::Field<T> field, T other) {
    return other < field ? other : static_cast<T>(field);
}
template <class T>
constexpr T min(T other, cubegroup::detail::Field<T> field) {
    return min(field, other);
}
template <class T>
constexpr T max(cubegroup::detail::Field<T> field, T other) {
    return other > field ? other : static_cast<T>(field);
}
template <class T>
constexpr T max(T other, cubegroup::detail::Field<T> field) {
    return max(field, other);
}

}  // namespace std
// NOLINTEND(bugprone-std-namespace-modification,cert-dcl58-cpp,readability-identifier-naming)
#endif
