// The spellings of the vendor's data types.
#pragma once

#include "cubegroup/operator/graph_types.h"

namespace cubegroup::detail {

struct DataTypeNames {
    ge::DataType type;
    const char* enumerator;  ///< "DT_FLOAT16"
    const char* cpp;         ///< "half", or "void" if a kernel has no such type.
};

inline constexpr DataTypeNames kDataTypeNames[] = {
#define CUBEGROUP_DATA_TYPE(name, number, Type, size) {ge::name, #name, #Type},
    CUBEGROUP_FOR_EVERY_DATA_TYPE(CUBEGROUP_DATA_TYPE)
#undef CUBEGROUP_DATA_TYPE
};

constexpr DataTypeNames NamesOf(ge::DataType type) {
    for (const DataTypeNames& names : kDataTypeNames) {
        if (names.type == type) {
            return names;
        }
    }
    return {type, "DT_UNDEFINED", "void"};
}

/// For a message.
constexpr const char* NameOf(ge::DataType type) {
    const DataTypeNames names = NamesOf(type);
    return std::string_view(names.cpp) == "void" ? names.enumerator : names.cpp;
}

}  // namespace cubegroup::detail
