// The types and shapes that an operator's host code speaks of.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <vector>

/// Applies X to each data type's name, number, C++ type and size.
#define CUBEGROUP_FOR_EACH_DATA_TYPE(X) \
    X(DT_FLOAT, 0, float, 4)            \
    X(DT_FLOAT16, 1, half, 2)           \
    X(DT_INT8, 2, int8_t, 1)            \
    X(DT_INT32, 3, int32_t, 4)          \
    X(DT_UINT8, 4, uint8_t, 1)          \
    X(DT_INT16, 6, int16_t, 2)          \
    X(DT_UINT16, 7, uint16_t, 2)        \
    X(DT_UINT32, 8, uint32_t, 4)        \
    X(DT_INT64, 9, int64_t, 8)          \
    X(DT_UINT64, 10, uint64_t, 8)       \
    X(DT_DOUBLE, 11, double, 8)         \
    X(DT_BOOL, 12, bool, 1)             \
    X(DT_BF16, 27, bfloat16_t, 2)

namespace ge {

using graphStatus = uint32_t;
inline constexpr graphStatus GRAPH_SUCCESS = 0;
inline constexpr graphStatus GRAPH_FAILED = 0xffffffff;
inline constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;

/// An element type.
enum DataType : int32_t {
#define CUBEGROUP_DATA_TYPE(name, number, Type, bytes) name = number,
    CUBEGROUP_FOR_EACH_DATA_TYPE(CUBEGROUP_DATA_TYPE)
#undef CUBEGROUP_DATA_TYPE
        DT_UNDEFINED = 28,
};

/// A layout. cubegroup only passes it on.
enum Format : int32_t { FORMAT_NCHW = 0, FORMAT_NHWC = 1, FORMAT_ND = 2, FORMAT_FRACTAL_NZ = 29 };

/// The bytes of an element; -1 if the type has none.
constexpr int GetSizeByDataType(DataType type) {
    constexpr std::pair<DataType, int> kSizes[] = {
#define CUBEGROUP_DATA_TYPE(name, number, Type, bytes) {name, bytes},
        CUBEGROUP_FOR_EACH_DATA_TYPE(CUBEGROUP_DATA_TYPE)
#undef CUBEGROUP_DATA_TYPE
    };
    for (const auto& [known, bytes] : kSizes) {
        if (known == type) {
            return bytes;
        }
    }
    return -1;
}

/// The same under its other name.
struct TypeUtils {
    static bool GetDataTypeLength(DataType type, uint32_t& length) {
        length = static_cast<uint32_t>(std::max(GetSizeByDataType(type), 0));
        return length > 0;
    }
};

}  // namespace ge

namespace gert {

/// The extents of a tensor.
class Shape {
public:
    Shape() = default;
    Shape(std::initializer_list<int64_t> extents) : extents_(extents) {}
    explicit Shape(std::vector<int64_t> extents) : extents_(std::move(extents)) {}

    size_t GetDimNum() const { return extents_.size(); }
    void SetDimNum(size_t count) { extents_.resize(count); }
    /// INT64_MIN past the last.
    int64_t GetDim(size_t axis) const { return axis < extents_.size() ? extents_[axis] : INT64_MIN; }
    void SetDim(size_t axis, int64_t extent) { (*this)[axis] = extent; }
    Shape& AppendDim(int64_t extent) {
        extents_.push_back(extent);
        return *this;
    }
    int64_t operator[](size_t axis) const { return GetDim(axis); }
    int64_t& operator[](size_t axis) {
        extents_.resize(std::max(extents_.size(), axis + 1));
        return extents_[axis];
    }
    bool IsScalar() const { return extents_.empty(); }

    /// The number of elements; INT64_MIN if that overflows.
    int64_t GetShapeSize() const {
        int64_t size = 1;
        for (const int64_t extent : extents_) {
            if (__builtin_mul_overflow(size, extent, &size)) {
                return INT64_MIN;
            }
        }
        return size;
    }

    friend bool operator==(const Shape&, const Shape&) = default;

private:
    std::vector<int64_t> extents_;
};

/// A shape as the user gave it and as it is stored, which are the same here.
class StorageShape {
public:
    StorageShape() = default;
    explicit StorageShape(Shape shape) : shape_(std::move(shape)) {}

    const Shape& GetOriginShape() const { return shape_; }
    const Shape& GetStorageShape() const { return shape_; }
    const Shape& GetShape() const { return shape_; }
    Shape& MutableStorageShape() { return shape_; }

private:
    Shape shape_;
};

/// An input or an output, as host code sees it. Only an input has data.
class Tensor {
public:
    Tensor() = default;
    Tensor(Shape shape, ge::DataType type, ge::Format format, const void* data)
        : shape_(std::move(shape)), type_(type), format_(format), data_(data) {}

    const StorageShape& GetShape() const { return shape_; }
    StorageShape& GetShape() { return shape_; }
    const Shape& GetOriginShape() const { return shape_.GetShape(); }
    const Shape& GetStorageShape() const { return shape_.GetShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    /// In bytes.
    size_t GetSize() const {
        return static_cast<size_t>(GetShapeSize()) * static_cast<size_t>(ge::GetSizeByDataType(type_));
    }

    ge::DataType GetDataType() const { return type_; }
    void SetDataType(ge::DataType type) { type_ = type; }
    ge::Format GetStorageFormat() const { return format_; }
    ge::Format GetOriginFormat() const { return format_; }

    template <class T>
    const T* GetData() const {
        return static_cast<const T*>(data_);
    }

private:
    StorageShape shape_;
    ge::DataType type_ = ge::DT_UNDEFINED;
    ge::Format format_ = ge::FORMAT_ND;
    const void* data_ = nullptr;
};

/// What is known of a tensor without its data.
using CompileTimeTensorDesc = Tensor;

}  // namespace gert
