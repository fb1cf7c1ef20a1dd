// What an operator's tiling and inference functions are given. A getter returns null for an index that has no tensor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cubegroup/host/platform.h"
#include "cubegroup/operator/graph_types.h"

namespace gert {

/// The value of a list attribute, of any type.
class ContinuousVector {
public:
    virtual ~ContinuousVector() = default;
    virtual size_t GetSize() const = 0;
    const void* GetData() const { return Elements(); }

protected:
    ContinuousVector() = default;
    ContinuousVector(const ContinuousVector&) = default;
    ContinuousVector& operator=(const ContinuousVector&) = default;

private:
    virtual const void* Elements() const = 0;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
public:
    explicit TypedContinuousVector(std::vector<T> values) : values_(std::move(values)) {}
    size_t GetSize() const override { return values_.size(); }
    const T* GetData() const { return values_.data(); }

private:
    const void* Elements() const override { return values_.data(); }

    std::vector<T> values_;
};

/// An operator's attributes, in the order of their definition. A getter returns null for another type.
class RuntimeAttrs {
public:
    using Value =
        std::variant<int64_t, float, bool, std::string, TypedContinuousVector<int64_t>, TypedContinuousVector<float>>;

    explicit RuntimeAttrs(std::vector<Value> values = {}) : values_(std::move(values)) {}

    size_t GetAttrNum() const { return values_.size(); }
    const int64_t* GetInt(size_t index) const { return Get<int64_t>(index); }
    const float* GetFloat(size_t index) const { return Get<float>(index); }
    const bool* GetBool(size_t index) const { return Get<bool>(index); }
    const char* GetStr(size_t index) const {
        return Get<std::string>(index) != nullptr ? Get<std::string>(index)->c_str() : nullptr;
    }
    const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
        return Get<TypedContinuousVector<int64_t>>(index);
    }
    const TypedContinuousVector<float>* GetListFloat(size_t index) const {
        return Get<TypedContinuousVector<float>>(index);
    }

    /// An integer may be read as a narrower one, and `char` reads a string.
    template <class T>
    const T* GetAttrPointer(size_t index) const {
        if constexpr (std::is_same_v<T, char>) {
            return GetStr(index);
        } else if constexpr (std::is_same_v<T, ContinuousVector>) {
            return GetListInt(index) != nullptr ? static_cast<const T*>(GetListInt(index)) : GetListFloat(index);
        } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
            return reinterpret_cast<const T*>(GetInt(index));
        } else {
            return Get<T>(index);
        }
    }

private:
    template <class T>
    const T* Get(size_t index) const {
        return index < values_.size() ? std::get_if<T>(&values_[index]) : nullptr;
    }

    std::vector<Value> values_;
};

/// The buffer that becomes the kernel's `tiling` argument.
class TilingData {
public:
    static constexpr size_t kCapacity = size_t{64} << 10;

    void* GetData() { return words_.data(); }
    const void* GetData() const { return words_.data(); }
    size_t GetCapacity() const { return kCapacity; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }

private:
    std::vector<uint64_t> words_ = std::vector<uint64_t>(kCapacity / sizeof(uint64_t));
    size_t size_ = 0;
};

}  // namespace gert

namespace cubegroup::detail {

/// One run of an operator. The contexts are views of it.
struct OperatorNode {
    std::string type;
    std::vector<std::optional<gert::Tensor>> inputs;
    std::vector<std::optional<gert::Tensor>> outputs;
    gert::RuntimeAttrs attributes;
    fe::PlatFormInfos platform;
    gert::TilingData tiling;
    uint32_t blocks = 0;
    uint64_t tilingKey = 0;
    size_t workspaceBytes[16] = {};
};

class NodeContext {
public:
    explicit NodeContext(OperatorNode& node) : node_(node) {}

    const char* GetNodeName() const { return node_.type.c_str(); }
    const char* GetNodeType() const { return node_.type.c_str(); }
    const gert::RuntimeAttrs* GetAttrs() const { return &node_.attributes; }
    size_t GetComputeNodeInputNum() const { return node_.inputs.size(); }
    size_t GetComputeNodeOutputNum() const { return node_.outputs.size(); }

    const gert::Tensor* GetInputTensor(size_t index) const { return At(node_.inputs, index); }
    const gert::Tensor* GetRequiredInputTensor(size_t index) const { return GetInputTensor(index); }
    const gert::Tensor* GetOptionalInputTensor(size_t index) const { return GetInputTensor(index); }
    const gert::Tensor* GetInputDesc(size_t index) const { return GetInputTensor(index); }
    const gert::Tensor* GetOptionalInputDesc(size_t index) const { return GetInputTensor(index); }
    const gert::Tensor* GetOutputDesc(size_t index) const { return Output(index); }

protected:
    OperatorNode& Node() const { return node_; }
    gert::Tensor* Output(size_t index) const { return At(node_.outputs, index); }

private:
    static gert::Tensor* At(std::vector<std::optional<gert::Tensor>>& tensors, size_t index) {
        return index < tensors.size() && tensors[index] ? &*tensors[index] : nullptr;
    }

    OperatorNode& node_;
};

}  // namespace cubegroup::detail

namespace gert {

/// For the tiling function.
class TilingContext : public cubegroup::detail::NodeContext {
public:
    using NodeContext::NodeContext;

    const StorageShape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
    const StorageShape* GetRequiredInputShape(size_t index) const { return GetInputShape(index); }
    const StorageShape* GetOptionalInputShape(size_t index) const { return GetInputShape(index); }
    const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(Output(index)); }
    fe::PlatFormInfos* GetPlatformInfo() const { return &Node().platform; }

    ge::graphStatus SetBlockDim(uint32_t blocks) {
        Node().blocks = blocks;
        return ge::GRAPH_SUCCESS;
    }
    uint32_t GetBlockDim() const { return Node().blocks; }

    ge::graphStatus SetTilingKey(uint64_t key) {
        Node().tilingKey = key;
        return ge::GRAPH_SUCCESS;
    }
    uint64_t GetTilingKey() const { return Node().tilingKey; }

    /// Asks that all the kernel's cores start together, as they always do here.
    ge::graphStatus SetScheduleMode(uint32_t /*mode*/) { return ge::GRAPH_SUCCESS; }

    TilingData* GetRawTilingData() { return &Node().tiling; }

    /// The tiling data as a plain struct, which is zero at first.
    template <class T>
    T* GetTilingData() {
        static_assert(sizeof(T) <= TilingData::kCapacity, "tiling data has at most 64 KiB");
        Node().tiling.SetDataSize(sizeof(T));
        return static_cast<T*>(Node().tiling.GetData());
    }

    /// Places for the sizes of `count` workspaces, which the kernel gets as one.
    size_t* GetWorkspaceSizes(size_t count) {
        return count <= std::size(Node().workspaceBytes) ? Node().workspaceBytes : nullptr;
    }

private:
    static const StorageShape* ShapeOf(const Tensor* tensor) {
        return tensor != nullptr ? &tensor->GetShape() : nullptr;
    }
};

/// For the function that sets the outputs' shapes.
class InferShapeContext : public cubegroup::detail::NodeContext {
public:
    using NodeContext::NodeContext;

    const Shape* GetInputShape(size_t index) const {
        return GetInputTensor(index) != nullptr ? &GetInputTensor(index)->GetStorageShape() : nullptr;
    }
    const Shape* GetRequiredInputShape(size_t index) const { return GetInputShape(index); }
    const Shape* GetOptionalInputShape(size_t index) const { return GetInputShape(index); }
    Shape* GetOutputShape(size_t index) {
        return Output(index) != nullptr ? &Output(index)->GetShape().MutableStorageShape() : nullptr;
    }
};

/// For the function that sets the outputs' types.
class InferDataTypeContext : public cubegroup::detail::NodeContext {
public:
    using NodeContext::NodeContext;

    ge::DataType GetInputDataType(size_t index) const {
        return GetInputTensor(index) != nullptr ? GetInputTensor(index)->GetDataType() : ge::DT_UNDEFINED;
    }

    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
        if (Output(index) == nullptr) {
            return ge::GRAPH_FAILED;
        }
        Output(index)->SetDataType(type);
        return ge::GRAPH_SUCCESS;
    }
};

}  // namespace gert
