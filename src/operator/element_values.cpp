#include "operator/element_values.h"

#include <fmt/core.h>

#include <cstring>

#include "cubegroup/base/error.h"
#include "cubegroup/base/half.h"
#include "operator/data_type_names.h"

namespace cubegroup::detail {
namespace {

/// Calls `use(T{})` for the C++ type of a data type.
template <class Use>
auto WithElementType(ge::DataType type, Use use) {
    switch (type) {
#define CUBEGROUP_DATA_TYPE(name, number, Type, bytes) \
    case ge::name: return use(static_cast<Type>(0.0F));
        CUBEGROUP_FOR_EACH_DATA_TYPE(CUBEGROUP_DATA_TYPE)
#undef CUBEGROUP_DATA_TYPE
        default: throw UsageError(fmt::format("the host cannot compute with {}", NameOf(type)));
    }
}

template <class T>
T ToElement(long double value) {
    if constexpr (std::is_same_v<T, bool>) {
        return value != 0;
    } else if constexpr (std::is_integral_v<T>) {
        return value < 0 ? static_cast<T>(static_cast<int64_t>(value)) : static_cast<T>(static_cast<uint64_t>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(value);
    } else {
        return static_cast<T>(static_cast<float>(value));
    }
}

}  // namespace

long double LoadElement(ge::DataType type, const void* element) {
    return WithElementType(type, [&]<class T>(T value) -> long double {
        std::memcpy(static_cast<void*>(&value), element, sizeof(value));
        if constexpr (std::is_arithmetic_v<T>) {
            return value;
        } else {
            return static_cast<float>(value);
        }
    });
}

std::vector<std::byte> StoreElements(ge::DataType type, const std::vector<long double>& values) {
    return WithElementType(type, [&]<class T>(T /*zero*/) {
        std::vector<std::byte> bytes(values.size() * sizeof(T));
        for (size_t index = 0; index < values.size(); ++index) {
            const T element = ToElement<T>(values[index]);
            std::memcpy(&bytes[index * sizeof(T)], &element, sizeof(T));
        }
        return bytes;
    });
}

}  // namespace cubegroup::detail
