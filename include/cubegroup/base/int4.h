// int4b_t, of which a tensor holds two in each byte: the first in the low four bits.
#pragma once

#include <cstdint>
#include <type_traits>

#include "cubegroup/base/primitive.h"

namespace AscendC {

/// An integer from -8 to 7. One that stands alone takes a byte.
class int4b_t {  // NOLINT(readability-identifier-naming): the vendor's name.
public:
    int4b_t() = default;
    /// Keeps the low four bits.
    constexpr int4b_t(int value) : bits_(static_cast<uint8_t>(value & kMask)) {}

    constexpr operator int() const { return ((bits_ & kMask) ^ kSignBit) - kSignBit; }

private:
    static constexpr int kMask = 0xF;
    static constexpr int kSignBit = 0x8;

    uint8_t bits_;
};

}  // namespace AscendC

namespace cubegroup::detail {

template <class T>
inline constexpr bool kIsInt4 = std::is_same_v<std::remove_cv_t<AscendC::PrimT<T>>, AscendC::int4b_t>;

/// The bits that an element takes in a tensor.
template <class T>
inline constexpr uint32_t kElementBits = kIsInt4<T> ? 4 : 8 * sizeof(AscendC::PrimT<T>);

/// The whole bytes in `count` elements.
template <class T>
constexpr uint64_t BytesOfElements(uint64_t count) {
    return kIsInt4<T> ? count / 2 : count * sizeof(AscendC::PrimT<T>);
}

/// The whole elements in `bytes`.
template <class T>
constexpr uint64_t ElementsInBytes(uint64_t bytes) {
    return kIsInt4<T> ? bytes * 2 : bytes / sizeof(AscendC::PrimT<T>);
}

}  // namespace cubegroup::detail
