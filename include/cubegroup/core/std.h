// More of AscendC::Std, the vendor's copy of a part of the standard library.
#pragma once

#include <cmath>
#include <tuple>
#include <type_traits>
#include <utility>

#include "cubegroup/core/utilities.h"

namespace AscendC::Std {

using std::abs;
using std::add_const;
using std::add_const_t;
using std::add_cv;
using std::add_cv_t;
using std::add_lvalue_reference;
using std::add_lvalue_reference_t;
using std::add_pointer;
using std::add_pointer_t;
using std::add_rvalue_reference;
using std::add_rvalue_reference_t;
using std::add_volatile;
using std::add_volatile_t;
using std::declval;
using std::forward;
using std::forward_as_tuple;
using std::get;
using std::index_sequence;
using std::integer_sequence;
using std::is_array;
using std::is_array_v;
using std::is_const;
using std::is_const_v;
using std::is_convertible_v;
using std::is_floating_point;
using std::is_integral;
using std::is_pointer;
using std::is_pointer_v;
using std::is_reference;
using std::is_reference_v;
using std::is_void;
using std::is_void_v;
using std::make_index_sequence;
using std::make_integer_sequence;
using std::make_tuple;
using std::move;
using std::remove_const;
using std::remove_const_t;
using std::remove_cv;
using std::remove_cv_t;
using std::remove_cvref;
using std::remove_cvref_t;
using std::remove_pointer;
using std::remove_pointer_t;
using std::remove_reference;
using std::remove_reference_t;
using std::remove_volatile;
using std::remove_volatile_t;
using std::sqrt;
using std::tie;
using std::tuple;
using std::tuple_element;
using std::tuple_size;
using std::tuple_size_v;

template <class T, class U>
using IsSame = std::is_same<T, U>;

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
template <class T, class... Allowed>
struct is_one_of : std::bool_constant<(std::is_same_v<T, Allowed> || ...)> {};
template <class T, class... Allowed>
inline constexpr bool is_one_of_v = is_one_of<T, Allowed...>::value;
// NOLINTEND(readability-identifier-naming)

}  // namespace AscendC::Std
