// The types and shapes that an operator's host code speaks of.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "cubegroup/operator/data_types.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

using graphStatus = uint32_t;
using Status = uint32_t;
inline constexpr graphStatus GRAPH_SUCCESS = 0;
inline constexpr graphStatus GRAPH_FAILED = 0xffffffff;
inline constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
inline constexpr graphStatus GRAPH_NULL_PTR = 1343225861;

/// In a graph, an extent that is not yet known; and the one extent of a shape whose rank is not.
inline constexpr int64_t UNKNOWN_DIM = -1;
inline constexpr int64_t UNKNOWN_DIM_NUM = -2;

/// An element type.
enum DataType : int32_t {
#define CUBEGROUP_DATA_TYPE(name, number, Type, size) name = number,
    CUBEGROUP_FOR_EVERY_DATA_TYPE(CUBEGROUP_DATA_TYPE)
#undef CUBEGROUP_DATA_TYPE
        DT_MAX,
};

/// A layout. cubegroup only passes it on.
enum Format : int32_t {
#define CUBEGROUP_FORMAT(name, number) name = number,
    CUBEGROUP_FOR_EACH_FORMAT(CUBEGROUP_FORMAT)
#undef CUBEGROUP_FORMAT
        FORMAT_END,
    FORMAT_MAX = 0xff,
};

constexpr int32_t GetPrimaryFormat(int32_t format) {
    return format & 0xff;
}

constexpr int32_t GetSubFormat(int32_t format) {
    return (format >> 8) & 0xffff;
}

constexpr bool HasSubFormat(int32_t format) {
    return GetSubFormat(format) > 0;
}

/// "ND".
const char* GetFormatName(Format format);

inline constexpr int kDataTypeSizeBitOffset = 1000;

/// The bytes of an element. For less than a byte, kDataTypeSizeBitOffset plus the bits. -1 if the type has no size.
constexpr int GetSizeByDataType(DataType type) {
    constexpr std::pair<DataType, int> kBits[] = {
#define CUBEGROUP_DATA_TYPE(name, number, Type, bytes) {name, 8 * (bytes)},
#define CUBEGROUP_OTHER_DATA_TYPE(name, number, Type, bits) {name, bits},
        CUBEGROUP_FOR_EACH_DATA_TYPE(CUBEGROUP_DATA_TYPE) CUBEGROUP_FOR_EACH_OTHER_DATA_TYPE(CUBEGROUP_OTHER_DATA_TYPE)
#undef CUBEGROUP_DATA_TYPE
#undef CUBEGROUP_OTHER_DATA_TYPE
    };
    for (const auto& [known, bits] : kBits) {
        if (known == type && bits > 0) {
            return bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
        }
    }
    return -1;
}

/// The bytes of `count` elements; -1 if the type has no size, or the count is negative or vast.
int64_t GetSizeInBytes(int64_t count, DataType type);

class AscendString {
public:
    AscendString() = default;
    AscendString(const char* text) : text_(text != nullptr ? text : "") {}

    const char* GetString() const { return text_.c_str(); }
    size_t GetLength() const { return text_.size(); }
    bool operator==(const AscendString& other) const { return text_ == other.text_; }
    bool operator!=(const AscendString& other) const { return text_ != other.text_; }
    bool operator<(const AscendString& other) const { return text_ < other.text_; }

private:
    std::string text_;
};

/// Sizes and names, such as "DT_FLOAT" and "ND".
struct TypeUtils {
    static bool GetDataTypeLength(DataType type, uint32_t& length) {
        length = static_cast<uint32_t>(std::max(GetSizeByDataType(type), 0));
        return length > 0;
    }
    static AscendString DataTypeToAscendString(DataType type) { return DataTypeName(type); }
    static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
    static std::string DataTypeToSerialString(DataType type) { return DataTypeName(type); }
    static std::string FormatToSerialString(Format format) { return GetFormatName(format); }

private:
    static const char* DataTypeName(DataType type);
};

/// The graph's older kind of shape, which the tiling functions of the high-level calls take.
class Shape {
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t>& extents) : extents_(extents) {}

    size_t GetDimNum() const { return extents_.size(); }
    int64_t GetDim(size_t axis) const { return axis < extents_.size() ? extents_[axis] : 0; }
    std::vector<int64_t> GetDims() const { return extents_; }
    graphStatus SetDim(size_t axis, int64_t extent);
    /// 0 if it has no extents, and -1 if one is unknown.
    int64_t GetShapeSize() const;

private:
    std::vector<int64_t> extents_;
};

/// A node of a graph. Functions that take one are for the graph compiler, and are never called here.
class Operator;

}  // namespace ge

namespace gert {

/// The extents of a tensor.
class Shape {
public:
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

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
    void SetScalar() { extents_.clear(); }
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

    bool operator==(const Shape& other) const { return extents_ == other.extents_; }
    bool operator!=(const Shape& other) const { return extents_ != other.extents_; }

    /// For cubegroup's own use.
    const std::vector<int64_t>& Extents() const { return extents_; }

private:
    std::vector<int64_t> extents_;
};

/// The distances between a view's elements, for each axis.
class Stride : public Shape {
public:
    using Shape::Shape;
    int64_t GetStride(size_t axis) const { return GetDim(axis); }
};

/// A shape as the user gave it, and as it is stored. They differ for a private format, or for a strided view.
class StorageShape {
public:
    StorageShape() = default;
    explicit StorageShape(Shape shape) : storage_(std::move(shape)) {}
    StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
        : storage_(storage), origin_(Shape(origin)) {}

    const Shape& GetOriginShape() const { return origin_ ? *origin_ : storage_; }
    const Shape& GetShape() const { return GetOriginShape(); }
    const Shape& GetStorageShape() const { return storage_; }
    Shape& MutableStorageShape() { return storage_; }
    Shape& MutableOriginShape() { return origin_ ? *origin_ : origin_.emplace(storage_); }
    Shape& MutableShape() { return MutableOriginShape(); }

    bool operator==(const StorageShape& other) const {
        return storage_ == other.storage_ && GetOriginShape() == other.GetOriginShape();
    }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape storage_;
    std::optional<Shape> origin_;
};

class StorageFormat {
public:
    explicit StorageFormat(ge::Format format) : format_(format) {}
    ge::Format GetOriginFormat() const { return format_; }
    ge::Format GetStorageFormat() const { return format_; }

private:
    ge::Format format_;
};

/// Where a tensor's data is.
enum TensorPlacement : uint8_t { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

struct TensorPlacementUtils {
    static bool IsOnHost(TensorPlacement placement) { return placement == kOnHost || placement == kFollowing; }
    static bool IsOnDevice(TensorPlacement placement) { return placement == kOnDeviceHbm || placement == kOnDeviceP2p; }
};

/// A tensor's bytes.
class TensorData {
public:
    TensorData(const void* data, size_t bytes, TensorPlacement placement)
        : data_(data), bytes_(bytes), placement_(placement) {}

    void* GetAddr() const { return const_cast<void*>(data_); }
    size_t GetSize() const { return bytes_; }
    TensorPlacement GetPlacement() const { return placement_; }

private:
    const void* data_;
    size_t bytes_;
    TensorPlacement placement_;
};

/// An input or an output, as host code sees it.
class Tensor {
public:
    Tensor() = default;
    Tensor(Shape shape, ge::DataType type, ge::Format format, const void* data, TensorPlacement placement = kOnHost)
        : shape_(std::move(shape)), type_(type), format_(format), placement_(placement), data_(data) {}

    const StorageShape& GetShape() const { return shape_; }
    StorageShape& GetShape() { return shape_; }
    const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
    const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    /// In bytes.
    size_t GetSize() const { return static_cast<size_t>(ge::GetSizeInBytes(GetShapeSize(), type_)); }

    ge::DataType GetDataType() const { return type_; }
    void SetDataType(ge::DataType type) { type_ = type; }
    ge::Format GetStorageFormat() const { return format_; }
    ge::Format GetOriginFormat() const { return format_; }
    StorageFormat GetFormat() const { return StorageFormat(format_); }
    void SetStorageFormat(ge::Format format) { format_ = format; }
    TensorPlacement GetPlacement() const { return placement_; }

    /// In elements. There are no strides unless the kernel is given a view as it is.
    const Stride& GetStride() const { return stride_; }
    Stride& MutableStride() { return stride_; }

    TensorData GetTensorData() const { return {data_, GetSize(), placement_}; }
    const void* GetAddr() const { return data_; }
    template <class T>
    const T* GetData() const {
        return static_cast<const T*>(data_);
    }

private:
    StorageShape shape_;
    Stride stride_;
    ge::DataType type_ = ge::DT_UNDEFINED;
    ge::Format format_ = ge::FORMAT_ND;
    TensorPlacement placement_ = kOnHost;
    const void* data_ = nullptr;
};

/// What is known of a tensor without its data.
using CompileTimeTensorDesc = Tensor;

}  // namespace gert
