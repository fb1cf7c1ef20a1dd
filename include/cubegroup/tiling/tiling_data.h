// The BEGIN_TILING_DATA_DEF family.
//
// A definition is one plain struct with both the host's setters and the kernel's fields. The compiler's layout of it is
// the vendor's rule: fields in order, each aligned to its element, nested structs and the whole to 8 bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <typeinfo>
#include <utility>

#include "cubegroup/base/element_type.h"
#include "cubegroup/tiling/cube_tiling.h"

namespace cubegroup {

struct TilingField;

#if __cplusplus >= 202002L
using TilingFields = std::span<const TilingField>;
#else
/// For host code that a plain compiler builds as C++17. It is laid out as the span is.
struct TilingFields {
    constexpr TilingFields() = default;
    template <size_t kCount>
    constexpr TilingFields(const std::array<TilingField, kCount>& fields) : first(fields.data()), count(kCount) {}

    const TilingField* first = nullptr;
    size_t count = 0;
};
#endif

/// One field of a tiling struct.
struct TilingField {
    const char* name = nullptr;
    const char* typeName = nullptr;  ///< Of an element.
    size_t offset = 0;
    size_t bytes = 0;
    size_t alignment = 0;
    size_t count = 1;        ///< Of elements.
    ElementType element{};   ///< Unless it is a nested struct.
    TilingFields members{};  ///< Of a nested struct.
    bool isArray = false;
};

namespace detail {

template <int kIndex>
struct FieldIndex {};

template <class Struct, int... kIndices>
constexpr auto ListFields(std::integer_sequence<int, kIndices...> /*indices*/) {
    return std::array<TilingField, sizeof...(kIndices)>{Struct::CubegroupField(FieldIndex<kIndices>{})...};
}

/// After SetDataPtr, the vendor's struct keeps its fields in that buffer. Ours is plain, so it is bound to the buffer
/// until the tiling function returns. A setter then copies its field there, and GetDataSize copies the whole struct.
/// BindTilingStruct throws UsageError outside a tiling function.
void BindTilingStruct(const char* name, const void* object, size_t bytes, void* buffer);
void UnbindOtherTilingStructs(const void* object, const void* buffer);
void CopyBoundTilingField(const void* field, size_t bytes);
void CopyBoundTilingStruct(const char* name);

/// Whether a bound struct has not been copied whole.
extern thread_local bool gTilingAwaitsSave;

/// Writes the fields, with zeroes between them. Throws UsageError if the buffer is too small.
void SaveTilingData(const char* name, const TilingField* fields, size_t fieldCount, const void* object, size_t bytes,
                    void* buffer, size_t capacity);

}  // namespace detail

/// The fields of a struct that the macros defined, in order.
template <class Struct>
inline constexpr auto kTilingFields =
    detail::ListFields<Struct>(std::make_integer_sequence<int, Struct::kCubegroupFields>{});

/// What a tiling struct takes, for a `static_assert`.
struct TilingLayout {
    size_t size = 0;
    size_t padding = 0;       ///< Between and after its own fields.
    size_t smallestSize = 0;  ///< With the fields in the best order: the most strictly aligned first.
};

/// The layout of a struct that the macros defined.
template <class Struct>
constexpr TilingLayout LayoutOf() {
    size_t used = 0;
    for (const TilingField& field : kTilingFields<Struct>) {
        used += field.bytes;
    }
    return {sizeof(Struct), sizeof(Struct) - used, used == 0 ? sizeof(Struct) : (used + 7) / 8 * 8};
}

namespace detail {

bool NoteProbedStruct(const char* mangledName, const char* file, TilingLayout layout, TilingFields fields);

template <class Struct>
bool Probe(const char* file) {
    return NoteProbedStruct(typeid(Struct).name(), file, LayoutOf<Struct>(), kTilingFields<Struct>);
}

}  // namespace detail

}  // namespace cubegroup

namespace optiling {

/// The vendor's base of all tiling structs. Here they are plain, and convert to a reference to this view.
class TilingDef {
public:
    size_t GetDataSize() const { return bytes_; }
    void SaveToBuffer(void* buffer, size_t capacity) const { save_(object_, buffer, capacity); }

    /// For cubegroup's own use.
    template <class Struct>
    static TilingDef& Of(const Struct& object) {
        TilingDef& view = ViewAt(&object);
        view.object_ = &object;
        view.bytes_ = sizeof(Struct);
        view.save_ = [](const void* saved, void* buffer, size_t capacity) {
            static_cast<const Struct*>(saved)->SaveToBuffer(buffer, capacity);
        };
        return view;
    }

private:
    static TilingDef& ViewAt(const void* object);

    const void* object_ = nullptr;
    size_t bytes_ = 0;
    void (*save_)(const void* object, void* buffer, size_t capacity) = nullptr;
};

}  // namespace optiling

#define CUBEGROUP_BEGIN_FIELDS(Name)                     \
    using CubegroupSelf = Name;                          \
    static constexpr const char* kCubegroupName = #Name; \
    static constexpr int kCubegroupFirst = __COUNTER__ + 1;

#define CUBEGROUP_DESCRIBE_FIELD(type, field, ...)                                                       \
    static constexpr ::cubegroup::TilingField CubegroupField(                                            \
        ::cubegroup::detail::FieldIndex<__COUNTER__ - kCubegroupFirst>) {                                \
        return {#field,        #type,      offsetof(CubegroupSelf, field), sizeof(CubegroupSelf::field), \
                alignof(type), __VA_ARGS__};                                                             \
    }

#define CUBEGROUP_SCALAR_FIELD(type, field)                                        \
    constexpr void set_##field(type cubegroupValue) {                              \
        this->field = cubegroupValue;                                              \
        if (!__builtin_is_constant_evaluated()) {                                  \
            ::cubegroup::detail::CopyBoundTilingField(&this->field, sizeof(type)); \
        }                                                                          \
    }                                                                              \
    constexpr type get_##field() const {                                           \
        return this->field;                                                        \
    }                                                                              \
    CUBEGROUP_DESCRIBE_FIELD(type, field, 1, ::cubegroup::detail::ElementTypeOf<type>())

#define CUBEGROUP_END_FIELDS                                                                             \
    static constexpr int kCubegroupFields = __COUNTER__ - kCubegroupFirst;                               \
    static constexpr size_t GetDataSize() {                                                              \
        if (!__builtin_is_constant_evaluated()) {                                                        \
            ::cubegroup::detail::CopyBoundTilingStruct(kCubegroupName);                                  \
        }                                                                                                \
        return sizeof(CubegroupSelf);                                                                    \
    }                                                                                                    \
    void SetDataPtr(void* cubegroupBuffer) const {                                                       \
        ::cubegroup::detail::BindTilingStruct(kCubegroupName, this, sizeof(*this), cubegroupBuffer);     \
    }                                                                                                    \
    operator ::optiling::TilingDef&() const {                                                            \
        return ::optiling::TilingDef::Of(*this);                                                         \
    }                                                                                                    \
    template <class Self = CubegroupSelf>                                                                \
    void SaveToBuffer(void* cubegroupBuffer, size_t cubegroupCapacity) const {                           \
        ::cubegroup::detail::UnbindOtherTilingStructs(this, cubegroupBuffer);                            \
        ::cubegroup::detail::SaveTilingData(kCubegroupName, ::cubegroup::kTilingFields<Self>.data(),     \
                                            ::cubegroup::kTilingFields<Self>.size(), this, sizeof(Self), \
                                            cubegroupBuffer, cubegroupCapacity);                         \
    }

/// Begins a tiling struct.
#define BEGIN_TILING_DATA_DEF(Name) \
    struct alignas(8) Name {        \
        CUBEGROUP_BEGIN_FIELDS(Name)

/// An integer or a float, with `set_field` and `get_field`.
#define TILING_DATA_FIELD_DEF(type, field) \
    type field{};                          \
    CUBEGROUP_SCALAR_FIELD(type, field)

/// An array, which `set_field` copies from a pointer.
#define TILING_DATA_FIELD_DEF_ARR(type, count, field)                                \
    type field[count]{};                                                             \
    void set_##field(const type* cubegroupValues) {                                  \
        std::memmove(this->field, cubegroupValues, sizeof(this->field));             \
        ::cubegroup::detail::CopyBoundTilingField(this->field, sizeof(this->field)); \
    }                                                                                \
    constexpr type* get_##field() {                                                  \
        return this->field;                                                          \
    }                                                                                \
    constexpr const type* get_##field() const {                                      \
        return this->field;                                                          \
    }                                                                                \
    CUBEGROUP_DESCRIBE_FIELD(type, field, count, ::cubegroup::detail::ElementTypeOf<type>(), {}, true)

/// Another tiling struct.
#define TILING_DATA_FIELD_DEF_STRUCT(type, field) \
    type field{};                                 \
    CUBEGROUP_DESCRIBE_FIELD(type, field, 1, {}, ::cubegroup::kTilingFields<type>)

// The commands compile a header with CUBEGROUP_PROBE to learn what it defines.
#ifdef CUBEGROUP_PROBE
#define CUBEGROUP_PROBE_STRUCT \
    static inline const bool kCubegroupProbed = ::cubegroup::detail::Probe<CubegroupSelf>(__FILE__);
#else
#define CUBEGROUP_PROBE_STRUCT
#endif

/// Ends it, and adds `GetDataSize()` and `SaveToBuffer(buffer, capacity)`.
#define END_TILING_DATA_DEF \
    CUBEGROUP_END_FIELDS    \
    CUBEGROUP_PROBE_STRUCT  \
    }                       \
    ;

namespace optiling {

/// TCubeTiling with setters, for the host and for nesting in a tiling struct.
struct alignas(8) TCubeTiling : AscendC::tiling::TCubeTiling {
    CUBEGROUP_BEGIN_FIELDS(TCubeTiling)
#define CUBEGROUP_TILING_FIELD(name) CUBEGROUP_SCALAR_FIELD(int32_t, name)
    CUBEGROUP_FOR_EACH_TILING_FIELD(CUBEGROUP_TILING_FIELD)
#undef CUBEGROUP_TILING_FIELD
    CUBEGROUP_END_FIELDS
};

}  // namespace optiling
