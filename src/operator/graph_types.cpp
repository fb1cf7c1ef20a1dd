#include "cubegroup/operator/graph_types.h"

#include "operator/data_type_names.h"

namespace ge {

const char* GetFormatName(Format format) {
    switch (GetPrimaryFormat(format)) {
#define CUBEGROUP_FORMAT(name, number) \
    case name: return &#name[sizeof("FORMAT")];
        CUBEGROUP_FOR_EACH_FORMAT(CUBEGROUP_FORMAT)
#undef CUBEGROUP_FORMAT
        default: return "UNKNOWN";
    }
}

int64_t GetSizeInBytes(int64_t count, DataType type) {
    const int size = GetSizeByDataType(type);
    const int bitsEach = size > kDataTypeSizeBitOffset ? size - kDataTypeSizeBitOffset : 8 * size;
    int64_t bits = 0;
    if (size < 0 || count < 0 || __builtin_mul_overflow(count, bitsEach, &bits)) {
        return -1;
    }
    return bits / 8 + (bits % 8 != 0 ? 1 : 0);
}

const char* TypeUtils::DataTypeName(DataType type) {
    return cubegroup::detail::NamesOf(type).enumerator;
}

graphStatus Shape::SetDim(size_t axis, int64_t extent) {
    if (axis >= extents_.size()) {
        return GRAPH_FAILED;
    }
    extents_[axis] = extent;
    return GRAPH_SUCCESS;
}

int64_t Shape::GetShapeSize() const {
    if (std::any_of(extents_.begin(), extents_.end(), [](int64_t extent) { return extent < 0; })) {
        return UNKNOWN_DIM;
    }
    return extents_.empty() ? 0 : gert::Shape(extents_).GetShapeSize();
}

}  // namespace ge
