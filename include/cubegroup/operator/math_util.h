// The toolkit's arithmetic for tiling functions and kernels. A unit of 0 leaves a quotient alone, and aligns to 0.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

namespace Ops::Base {

/// Rounds towards zero.
template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T value, T unit) {
    return unit == 0 ? value : static_cast<T>(value / unit);
}

/// Rounds up, and cannot overflow.
template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T value, T unit) {
    if (unit == 0) {
        return value;
    }
    const bool truncationRoundsDown = value % unit != 0 && (value > 0) == (unit > 0);
    return static_cast<T>(value / unit + (truncationRoundsDown ? 1 : 0));
}

template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T value, T unit) {
    return static_cast<T>(FloorDiv(value, unit) * unit);
}

template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T value, T unit) {
    return static_cast<T>(CeilDiv(value, unit) * unit);
}

/// Whether they differ by no more than the type's epsilon.
template <class T>
constexpr std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T first, T second) {
    return first == second || (first > second ? first - second : second - first) <= std::numeric_limits<T>::epsilon();
}

/// The bytes of a block of UB, and of a vector register.
constexpr uint32_t GetUbBlockSize() {
    return 32;
}
constexpr uint32_t GetVRegSize() {
    return 256;
}

}  // namespace Ops::Base
