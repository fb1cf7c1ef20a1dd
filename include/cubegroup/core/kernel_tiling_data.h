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

}  // namespace cubegroup::detail

/// In `namespace optiling`: names the struct that an operator's GET_TILING_DATA gives.
#define REGISTER_TILING_DATA_CLASS(Op, Type)                                                                \
    Type CubegroupDefaultTiling(std::conditional_t<::cubegroup::detail::RegistersDefaultTiling(#Op, #Type), \
                                                   ::optiling::CubegroupDefaultTag, Type*>,                 \
                                Type*, Type* = nullptr);

/// In a kernel: names it, for a plain C++ struct.
#define REGISTER_TILING_DEFAULT(Type) \
    [[maybe_unused]] const auto CubegroupDefaultTiling = [](auto, auto) { return Type{}; }

/// Declares `variable` as a copy of the tiling data at `gm`.
#define GET_TILING_DATA_WITH_STRUCT(Type, variable, gm) \
    Type variable;                                      \
    ::cubegroup::detail::LoadTilingStruct(variable, gm)

/// The same, of the registered struct.
#ifndef GET_TILING_DATA
#define GET_TILING_DATA(variable, gm)                                                                         \
    GET_TILING_DATA_WITH_STRUCT(decltype(CubegroupDefaultTiling(::optiling::CubegroupDefaultTag{}, nullptr)), \
                                variable, gm)
#endif

/// The same, of one member of a struct.
#define GET_TILING_DATA_MEMBER(Type, member, variable, gm)        \
    GET_TILING_DATA_WITH_STRUCT(decltype(Type::member), variable, \
                                reinterpret_cast<const uint8_t*>(gm) + offsetof(Type, member))

/// Whether the tiling function chose this key.
#define TILING_KEY_IS(key) (::cubegroup::detail::CurrentTilingKey() == static_cast<uint64_t>(key))
