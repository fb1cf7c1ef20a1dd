// How a kernel gets its tiling data and its tiling key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "cubegroup/base/call_site.h"
#include "cubegroup/core/checked_calls.h"
#include "cubegroup/core/kernel_type.h"
#include "cubegroup/tiling/tiling_data.h"

namespace optiling {

/// GET_TILING_DATA finds its struct by overload resolution on this, among the registrations in this namespace.
struct CubegroupDefaultTag {};

}  // namespace optiling

namespace cubegroup::detail {

/// Faults with `out-of-bounds` unless the bytes are in one GM allocation.
void LoadTilingData(void* target, const void* gm, size_t bytes, CallSite at = {});

template <class Struct, class = void>
inline constexpr bool kHasDescribedFields = false;
template <class Struct>
inline constexpr bool kHasDescribedFields<Struct, std::void_t<decltype(Struct::kCubegroupFields)>> = true;

template <class Struct>
void LoadTilingStruct(Struct& target, const void* gm, CallSite at = {}) {
    LoadTilingData(&target, gm, sizeof(target), at);
    if constexpr (kHasDescribedFields<Struct>) {
        constexpr TilingLayout kLayout = LayoutOf<Struct>();
        AdviseOnTilingLayout(Struct::kCubegroupName, kLayout.size, kLayout.smallestSize, at);
    }
}

/// By the vendor's convention, `Op_2` registers the struct for tiling key 2, and `InnerOp` the nested struct `Inner`.
constexpr bool RegistersDefaultTiling(std::string_view op, std::string_view type) {
    const std::string_view stem = op.substr(0, op.find_last_not_of("0123456789") + 1);
    return !(stem.size() < op.size() && !stem.empty() && stem.back() == '_') &&
           !(op.substr(0, type.size()) == type && op.substr(type.size()) == "Op");
}

constexpr bool RegistersKeyedTiling(const char* /*expression*/, const char* /*type*/) {
    return true;
}

/// Tells the command that has loaded this code of a REGISTER_TILING_DATA_CLASS.
bool NoteProbedRegistration(const char* op, const char* type);

}  // namespace cubegroup::detail

#ifdef CUBEGROUP_PROBE
#define CUBEGROUP_PROBE_REGISTRATION(Op, Type) \
    static const bool kCubegroupRegistered##Op = ::cubegroup::detail::NoteProbedRegistration(#Op, Type::kCubegroupName);
#else
#define CUBEGROUP_PROBE_REGISTRATION(Op, Type)
#endif

/// In `namespace optiling`: names the struct that an operator's GET_TILING_DATA gives.
#define REGISTER_TILING_DATA_CLASS(Op, Type)                                                                \
    Type CubegroupDefaultTiling(std::conditional_t<::cubegroup::detail::RegistersDefaultTiling(#Op, #Type), \
                                                   ::optiling::CubegroupDefaultTag, Type*>,                 \
                                Type*, ...);                                                                \
    CUBEGROUP_PROBE_REGISTRATION(Op, Type)

/// In a kernel: names it, for a plain C++ struct.
#define REGISTER_TILING_DEFAULT(Type) \
    [[maybe_unused]] const auto CubegroupDefaultTiling = [](auto, auto) { return Type{}; }

/// Names the struct for the keys that satisfy an expression, which is given as a string. cubegroup-c++ reads it.
#define REGISTER_TILING_FOR_TILINGKEY(expression, Type) \
    static_assert(::cubegroup::detail::RegistersKeyedTiling(expression, #Type))

/// Says that the kernel names a struct wherever it reads its tiling data.
#define REGISTER_NONE_TILING static_assert(true)

/// Declares `variable` as a copy of the tiling data at `gm`.
#define GET_TILING_DATA_WITH_STRUCT(Type, variable, gm) \
    Type variable;                                      \
    ::cubegroup::detail::LoadTilingStruct(variable, gm)

/// The same, of the registered struct.
#if !defined(GET_TILING_DATA) && defined(CUBEGROUP_KERNEL_SURVEY)
#define GET_TILING_DATA(variable, gm) CubegroupReadsRegisteredStruct
#elif !defined(GET_TILING_DATA) && defined(CUBEGROUP_TILING_STRUCT)
#define GET_TILING_DATA(variable, gm) GET_TILING_DATA_WITH_STRUCT(CUBEGROUP_TILING_STRUCT, variable, gm)
#elif !defined(GET_TILING_DATA)
#define GET_TILING_DATA(variable, gm)                                                                         \
    GET_TILING_DATA_WITH_STRUCT(decltype(CubegroupDefaultTiling(::optiling::CubegroupDefaultTag{}, nullptr)), \
                                variable, gm)
#endif

/// The same, of one member of a struct.
#define GET_TILING_DATA_MEMBER(Type, member, variable, gm)        \
    GET_TILING_DATA_WITH_STRUCT(decltype(Type::member), variable, \
                                reinterpret_cast<const uint8_t*>(gm) + offsetof(Type, member))

/// Declares `pointer`, to the tiling data where it is in GM.
#define __tiling_data_ptr__
#define GET_TILING_DATA_PTR_WITH_STRUCT(Type, pointer, gm) Type* pointer = reinterpret_cast<Type*>(gm)

/// These declare `pointer`, to a copy of a part of it.
#define COPY_TILING_WITH_STRUCT(Type, source, pointer)                 \
    GET_TILING_DATA_WITH_STRUCT(Type, pointer##CubegroupCopy, source); \
    const Type* pointer = &pointer##CubegroupCopy
#define COPY_TILING_WITH_ARRAY(Element, count, source, pointer)                                          \
    Element pointer##CubegroupCopy[count];                                                               \
    ::cubegroup::detail::LoadTilingData(pointer##CubegroupCopy, source, sizeof(pointer##CubegroupCopy)); \
    const Element(*pointer)[count] = &pointer##CubegroupCopy

/// Whether the tiling function chose this key. It is a constant in a kernel that is compiled once for each key.
#if defined(CUBEGROUP_KERNEL_SURVEY)
#define TILING_KEY_IS(key) CubegroupTestsKey(key)
#elif defined(CUBEGROUP_ONE_TILING_KEY)
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#else
#define TILING_KEY_IS(key) (::cubegroup::detail::CurrentTilingKey() == static_cast<uint64_t>(key))
#endif
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR ::cubegroup::detail::CurrentTilingKey()
#endif
