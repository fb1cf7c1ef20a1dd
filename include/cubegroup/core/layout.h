// A Layout maps coordinates to an index. Its shape and its stride are tuples of one form, which may be nested. Their
// numbers are integers, or `Std::Int` where they are known at compile time.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "cubegroup/base/primitive.h"
#include "cubegroup/core/position.h"

namespace AscendC::Std {

template <size_t value>
using Int = std::integral_constant<size_t, value>;

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
template <class T>
struct is_tuple : std::false_type {};
template <class... Elements>
struct is_tuple<std::tuple<Elements...>> : std::true_type {};
template <class T>
inline constexpr bool is_tuple_v = is_tuple<std::remove_cvref_t<T>>::value;
// NOLINTEND(readability-identifier-naming)

}  // namespace AscendC::Std

namespace cubegroup::detail {

/// Whether the type alone gives every number.
template <class T>
inline constexpr bool kIsStatic = std::is_empty_v<T>;
template <class... Elements>
inline constexpr bool kIsStatic<std::tuple<Elements...>> = (kIsStatic<Elements> && ...);

template <class Shape>
constexpr size_t ProductOf(const Shape& shape) {
    if constexpr (AscendC::Std::is_tuple_v<Shape>) {
        return std::apply([](const auto&... part) { return (size_t{1} * ... * ProductOf(part)); }, shape);
    } else {
        return static_cast<size_t>(shape);
    }
}

/// One number for several dimensions is split among them. The first varies fastest, and the last takes what is left.
template <size_t kFirst = 0, class Coord, class Shape, class Stride>
constexpr size_t IndexOf(const Coord& coord, const Shape& shape, const Stride& stride) {
    if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
        return static_cast<size_t>(coord) * static_cast<size_t>(stride);
    } else if constexpr (kFirst == std::tuple_size_v<Shape>) {
        return 0;
    } else if constexpr (AscendC::Std::is_tuple_v<Coord>) {
        static_assert(std::tuple_size_v<Coord> == std::tuple_size_v<Shape>, "the coordinate has another rank");
        return IndexOf(std::get<kFirst>(coord), std::get<kFirst>(shape), std::get<kFirst>(stride)) +
               IndexOf<kFirst + 1>(coord, shape, stride);
    } else if constexpr (kFirst + 1 == std::tuple_size_v<Shape>) {
        return IndexOf(coord, std::get<kFirst>(shape), std::get<kFirst>(stride));
    } else {
        const size_t extent = ProductOf(std::get<kFirst>(shape));
        return IndexOf(static_cast<size_t>(coord) % extent, std::get<kFirst>(shape), std::get<kFirst>(stride)) +
               IndexOf<kFirst + 1>(static_cast<size_t>(coord) / extent, shape, stride);
    }
}

}  // namespace cubegroup::detail

namespace AscendC {

template <class... Shapes>
using Shape = std::tuple<Shapes...>;
template <class... Strides>
using Stride = std::tuple<Strides...>;
template <class... Coords>
using Coord = std::tuple<Coords...>;

template <class... Numbers>
constexpr Shape<Numbers...> MakeShape(const Numbers&... numbers) {
    return {numbers...};
}
template <class... Numbers>
constexpr Stride<Numbers...> MakeStride(const Numbers&... numbers) {
    return {numbers...};
}
template <class... Numbers>
constexpr Coord<Numbers...> MakeCoord(const Numbers&... numbers) {
    return {numbers...};
}

/// The index of a coordinate. It is a `Std::Int` if every number is one.
template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
    if constexpr (cubegroup::detail::kIsStatic<std::tuple<CoordType, ShapeType, StrideType>>) {
        return Std::Int<cubegroup::detail::IndexOf(CoordType{}, ShapeType{}, StrideType{})>{};
    } else {
        return cubegroup::detail::IndexOf(coord, shape, stride);
    }
}

template <class ShapeType, class StrideType>
class Layout {
public:
    constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

    // NOLINTBEGIN(readability-identifier-naming): the vendor's name
    constexpr Layout& layout() { return *this; }
    constexpr const Layout& layout() const { return *this; }
    // NOLINTEND(readability-identifier-naming)
    constexpr ShapeType& GetShape() { return shape_; }
    constexpr const ShapeType& GetShape() const { return shape_; }
    constexpr StrideType& GetStride() { return stride_; }
    constexpr const StrideType& GetStride() const { return stride_; }
    constexpr size_t GetSize() const { return cubegroup::detail::ProductOf(shape_); }

    template <class CoordType>
    constexpr auto operator()(const CoordType& coord) const {
        return Crd2Idx(coord, shape_, stride_);
    }

private:
    [[no_unique_address]] ShapeType shape_;
    [[no_unique_address]] StrideType stride_;
};

template <class ShapeType, class StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
    return {shape, stride};
}

template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
    return layout(coord);
}

/// An element type with a position and a layout. A tensor of it is a tensor of T.
template <class T, TPosition pos = TPosition::GM, class LayoutType = Layout<Shape<>, Stride<>>>
class TensorTrait {
public:
    using LiteType = T;
    using LiteLayoutType = LayoutType;
    static constexpr TPosition tPos = pos;  // NOLINT(readability-identifier-naming): the vendor's name

    constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}

    constexpr LayoutType& GetLayout() { return layout_; }
    constexpr const LayoutType& GetLayout() const { return layout_; }
    constexpr void SetLayout(const LayoutType& layout) { layout_ = layout; }
    constexpr const auto& GetShape() const { return layout_.GetShape(); }
    constexpr const auto& GetStride() const { return layout_.GetStride(); }

private:
    LayoutType layout_;
};

/// With no layout it has the size of its element, for code that takes `sizeof(T)` of a tensor's type.
template <class T, TPosition pos>
class TensorTrait<T, pos, Layout<Shape<>, Stride<>>> {
public:
    using LiteType = T;
    using LiteLayoutType = Layout<Shape<>, Stride<>>;
    static constexpr TPosition tPos = pos;  // NOLINT(readability-identifier-naming): the vendor's name

    constexpr TensorTrait(const LiteLayoutType& /*layout*/ = {}) {}
    constexpr LiteLayoutType GetLayout() const { return {}; }

private:
    [[maybe_unused]] T element_{};
};

template <class T, TPosition pos, class LayoutType>
constexpr TensorTrait<T, pos, LayoutType> MakeTensorTrait(const LayoutType& layout) {
    return layout;
}

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
template <class T>
struct is_layout : std::false_type {};
template <class ShapeType, class StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : std::true_type {};
template <class T>
inline constexpr bool is_layout_v = is_layout<std::remove_cvref_t<T>>::value;

template <class T>
struct is_tensorTrait : std::bool_constant<!std::is_same_v<PrimT<T>, T>> {};
template <class T>
inline constexpr bool is_tensorTrait_v = is_tensorTrait<T>::value;
// NOLINTEND(readability-identifier-naming)

}  // namespace AscendC

template <class T, AscendC::TPosition pos, class LayoutType>
struct cubegroup::detail::Primitive<AscendC::TensorTrait<T, pos, LayoutType>> {
    using Type = T;
};
