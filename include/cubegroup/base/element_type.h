// Element types as run-time values, which is how templates hand their work to the library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cubegroup/base/half.h"
#include "cubegroup/base/int4.h"

namespace cubegroup {

/// The type of a tensor's or a matrix's elements.
enum class ElementType : uint8_t {
    Half,
    Bfloat16,
    Float,
    Double,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Int4,  ///< Two to a byte.
};

/// The name that source code uses: "half", "int8_t".
const char* ToString(ElementType type);

namespace detail {

template <class T>
constexpr ElementType ElementTypeOf() {
    using Plain = std::remove_cv_t<AscendC::PrimT<T>>;
    if constexpr (std::is_same_v<Plain, half>) {
        return ElementType::Half;
    } else if constexpr (std::is_same_v<Plain, bfloat16_t>) {
        return ElementType::Bfloat16;
    } else if constexpr (std::is_floating_point_v<Plain>) {
        return sizeof(Plain) == sizeof(float) ? ElementType::Float : ElementType::Double;
    } else {
        static_assert(std::is_integral_v<Plain>, "the element type must be half, bfloat16_t, float or an integer");
        return static_cast<ElementType>(static_cast<int>(ElementType::Int8) + 2 * __builtin_ctzl(sizeof(Plain)) +
                                        (std::is_signed_v<Plain> ? 0 : 1));
    }
}

/// The same, for the few calls that also take int4b_t.
template <class T>
constexpr ElementType PackedTypeOf() {
    if constexpr (kIsInt4<T>) {
        return ElementType::Int4;
    } else {
        return ElementTypeOf<T>();
    }
}

/// Calls `visit(T{})` with the C++ type of `type`. For int4b_t, that is the byte that holds two.
template <class Visitor>
constexpr decltype(auto) WithElementType(ElementType type, Visitor&& visit) {
    switch (type) {
        case ElementType::Half: return visit(half{});
        case ElementType::Bfloat16: return visit(bfloat16_t{});
        case ElementType::Float: return visit(float{});
        case ElementType::Double: return visit(double{});
        case ElementType::Int8: return visit(int8_t{});
        case ElementType::Int4:
        case ElementType::Uint8: return visit(uint8_t{});
        case ElementType::Int16: return visit(int16_t{});
        case ElementType::Uint16: return visit(uint16_t{});
        case ElementType::Int32: return visit(int32_t{});
        case ElementType::Uint32: return visit(uint32_t{});
        case ElementType::Int64: return visit(int64_t{});
        case ElementType::Uint64: break;
    }
    return visit(uint64_t{});
}

/// How a write combines with the elements in GM. Numbered as matmul's `enAtomic` is.
enum class AtomicOp : uint8_t { None, Add, Max, Min };

template <class T, class... Allowed>
inline constexpr bool kIsOneOf = (std::is_same_v<AscendC::PrimT<T>, AscendC::PrimT<Allowed>> || ...);

template <class T>
inline constexpr bool kIsInteger = std::is_integral_v<AscendC::PrimT<T>>;

}  // namespace detail

/// The bytes of one element.
constexpr size_t SizeOf(ElementType type) {
    return detail::WithElementType(type, [](auto element) { return sizeof(element); });
}

/// The bits that one element takes in a tensor.
constexpr uint32_t ElementBitsOf(ElementType type) {
    return type == ElementType::Int4 ? 4 : static_cast<uint32_t>(8 * SizeOf(type));
}

}  // namespace cubegroup
