// What an operator's tiling and inference functions are given. A getter returns null for an index that has no tensor.
//
// A plain getter counts tensors, so each member of a list has an index. An optional tensor keeps its index when it is
// left out. The getters named Required, Optional and Dynamic count the entries of the definition.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "cubegroup/host/platform.h"
#include "cubegroup/operator/attributes.h"
#include "cubegroup/operator/graph_types.h"

namespace gert {

/// The buffer that becomes the kernel's `tiling` argument.
class TilingData {
public:
    static constexpr size_t kCapacity = size_t{64} << 10;

    TilingData() { decoy_.fill(kUntouched); }

    void* GetData() { return words_.data(); }
    const void* GetData() const { return words_.data(); }
    size_t GetCapacity() const { return kCapacity; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }

    template <class T>
    ge::graphStatus Append(const T* values, size_t count) {
        if (size_ > kCapacity || count > (kCapacity - size_) / sizeof(T)) {
            return ge::GRAPH_FAILED;
        }
        std::memcpy(static_cast<char*>(GetData()) + size_, values, count * sizeof(T));
        size_ += count * sizeof(T);
        return ge::GRAPH_SUCCESS;
    }
    template <class T>
    ge::graphStatus Append(const T& value) {
        return Append(&value, 1);
    }

    /// For cubegroup's own use: how many bytes were saved onto this object itself, in mistake for GetData().
    size_t BytesSavedOntoObject() const;

private:
    static constexpr uint64_t kUntouched = 0xa5c3a5c3a5c3a5c3;

    /// First, so that such a save harms nothing.
    std::array<uint64_t, kCapacity / sizeof(uint64_t)> decoy_;
    std::vector<uint64_t> words_ = std::vector<uint64_t>(kCapacity / sizeof(uint64_t));
    size_t size_ = 0;
};

/// The tensors that one entry of the definition stands for.
class AnchorInstanceInfo {
public:
    AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}
    size_t GetInstanceStart() const { return start_; }
    size_t GetInstanceNum() const { return count_; }

private:
    size_t start_;
    size_t count_;
};

}  // namespace gert

namespace cubegroup::detail {

/// The inputs or the outputs of one run.
struct NodeTensors {
    /// Adds the tensors of the definition's next entry.
    void AddEntry(const std::vector<gert::Tensor>& members);

    gert::Tensor* At(size_t index) { return index < tensors.size() && tensors[index] ? &*tensors[index] : nullptr; }
    const gert::AnchorInstanceInfo* Entry(size_t entry) const {
        return entry < entries.size() ? &entries[entry] : nullptr;
    }
    gert::Tensor* Member(size_t entry, size_t member) {
        const gert::AnchorInstanceInfo* info = Entry(entry);
        return info != nullptr && member < info->GetInstanceNum() ? At(info->GetInstanceStart() + member) : nullptr;
    }

    std::vector<std::optional<gert::Tensor>> tensors;
    std::vector<gert::AnchorInstanceInfo> entries;
};

/// One run of an operator. The contexts are views of it.
struct OperatorNode {
    std::string type;
    NodeTensors inputs;
    NodeTensors outputs;
    gert::RuntimeAttrs attributes;
    fe::PlatFormInfos platform;
    std::shared_ptr<void> compileInfo;
    gert::TilingData tiling;
    uint32_t blocks = 0;
    uint64_t tilingKey = 0;
    uint32_t scheduleMode = 0;
    uint32_t localMemoryBytes = 0;
    bool needsInitialValues = false;
    size_t workspaceCount = 0;
    size_t workspaceBytes[16] = {};
};

}  // namespace cubegroup::detail

namespace gert {

/// What is known of a run before it has shapes.
class ComputeNodeInfo {
public:
    explicit ComputeNodeInfo(cubegroup::detail::OperatorNode& node) : node_(node) {}

    const char* GetNodeName() const { return node_.type.c_str(); }
    const char* GetNodeType() const { return node_.type.c_str(); }
    const RuntimeAttrs* GetAttrs() const { return &node_.attributes; }
    size_t GetInputsNum() const { return node_.inputs.tensors.size(); }
    size_t GetOutputsNum() const { return node_.outputs.tensors.size(); }
    size_t GetIrInputsNum() const { return node_.inputs.entries.size(); }
    size_t GetIrOutputsNum() const { return node_.outputs.entries.size(); }
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t entry) const { return node_.inputs.Entry(entry); }
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t entry) const { return node_.outputs.Entry(entry); }
    const Tensor* GetInputTdInfo(size_t index) const { return node_.inputs.At(index); }
    const Tensor* GetOutputTdInfo(size_t index) const { return node_.outputs.At(index); }

protected:
    cubegroup::detail::OperatorNode& Node() const { return node_; }

private:
    cubegroup::detail::OperatorNode& node_;
};

/// What all contexts have.
class ExtendedKernelContext : public ComputeNodeInfo {
public:
    using ComputeNodeInfo::ComputeNodeInfo;

    const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
    size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t entry) const { return GetInputInstanceInfo(entry); }
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t entry) const { return GetOutputInstanceInfo(entry); }

    const Tensor* GetInputTensor(size_t index) const { return Node().inputs.At(index); }
    const Tensor* GetDynamicInputTensor(size_t entry, size_t member) const {
        return Node().inputs.Member(entry, member);
    }
    const Tensor* GetRequiredInputTensor(size_t entry) const { return GetDynamicInputTensor(entry, 0); }
    const Tensor* GetOptionalInputTensor(size_t entry) const { return GetDynamicInputTensor(entry, 0); }

    const Tensor* GetInputDesc(size_t index) const { return GetInputTensor(index); }
    const Tensor* GetDynamicInputDesc(size_t entry, size_t member) const {
        return GetDynamicInputTensor(entry, member);
    }
    const Tensor* GetRequiredInputDesc(size_t entry) const { return GetDynamicInputTensor(entry, 0); }
    const Tensor* GetOptionalInputDesc(size_t entry) const { return GetDynamicInputTensor(entry, 0); }
    const Tensor* GetOutputDesc(size_t index) const { return Node().outputs.At(index); }
};

/// For the step before tiling, which notes facts about the chip in a struct of the operator's own.
class TilingParseContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    fe::PlatFormInfos* GetPlatformInfo() const { return &Node().platform; }
    /// An Ascend C operator has no such text.
    const char* GetCompiledJson() const { return "{}"; }
    template <class T>
    T* GetCompiledInfo() const {
        return static_cast<T*>(Node().compileInfo.get());
    }
};

/// For the tiling function.
class TilingContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const StorageShape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
    const StorageShape* GetDynamicInputShape(size_t entry, size_t member) const {
        return ShapeOf(GetDynamicInputTensor(entry, member));
    }
    const StorageShape* GetRequiredInputShape(size_t entry) const { return GetDynamicInputShape(entry, 0); }
    const StorageShape* GetOptionalInputShape(size_t entry) const { return GetDynamicInputShape(entry, 0); }
    const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(GetOutputDesc(index)); }

    /// For a strided tensor that IgnoreContiguous lets through. The kernel's pointer is at its first element.
    bool InputIsView(size_t index) const { return GetInputStride(index) != nullptr; }
    bool DynamicInputIsView(size_t entry, size_t member) const {
        return GetDynamicInputStride(entry, member) != nullptr;
    }
    bool RequiredInputIsView(size_t entry) const { return DynamicInputIsView(entry, 0); }
    bool OptionalInputIsView(size_t entry) const { return DynamicInputIsView(entry, 0); }
    bool OutputIsView(size_t index) const { return GetOutputStride(index) != nullptr; }
    const Stride* GetInputStride(size_t index) const { return StrideOf(GetInputTensor(index)); }
    const Stride* GetDynamicInputStride(size_t entry, size_t member) const {
        return StrideOf(GetDynamicInputTensor(entry, member));
    }
    const Stride* GetRequiredInputStride(size_t entry) const { return GetDynamicInputStride(entry, 0); }
    const Stride* GetOptionalInputStride(size_t entry) const { return GetDynamicInputStride(entry, 0); }
    const Stride* GetOutputStride(size_t index) const { return StrideOf(GetOutputDesc(index)); }

    fe::PlatFormInfos* GetPlatformInfo() const { return &Node().platform; }
    /// What the parse step noted; null if the operator has none.
    template <class T = void>
    const T* GetCompileInfo() const {
        return static_cast<const T*>(Node().compileInfo.get());
    }
    /// 1 if aclrtCtxSetSysParamOpt has asked for deterministic results.
    int32_t GetDeterministic() const;
    int32_t GetDeterministicLevel() const { return GetDeterministic(); }

    ge::graphStatus SetBlockDim(uint32_t blocks) { return Set(Node().blocks, blocks); }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
    uint32_t GetBlockDim() const { return Node().blocks; }
    uint32_t GetSimdNumBlocks() const { return Node().blocks; }

    ge::graphStatus SetTilingKey(uint64_t key) { return Set(Node().tilingKey, key); }
    uint64_t GetTilingKey() const { return Node().tilingKey; }

    /// Asks that the outputs get the values that InitValue states.
    ge::graphStatus SetNeedAtomic(bool needed) { return Set(Node().needsInitialValues, needed); }
    bool NeedAtomic() const { return Node().needsInitialValues; }

    /// Asks that all the kernel's cores start together, as they always do here.
    ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(Node().scheduleMode, mode); }
    uint32_t GetScheduleMode() const { return Node().scheduleMode; }

    /// The UB that a SIMT kernel keeps from its cache, which cubegroup does not model.
    ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return Set(Node().localMemoryBytes, bytes); }
    ge::graphStatus SetDynUBufSize(uint32_t bytes) { return SetLocalMemorySize(bytes); }
    uint32_t GetLocalMemorySize() const { return Node().localMemoryBytes; }

    TilingData* GetRawTilingData() const { return &Node().tiling; }

    /// The tiling data as a plain struct, which is zero at first. Null if it is too large.
    template <class T>
    T* GetTilingData() const {
        if (sizeof(T) > TilingData::kCapacity) {
            return nullptr;
        }
        Node().tiling.SetDataSize(sizeof(T));
        return static_cast<T*>(Node().tiling.GetData());
    }

    /// Places for the sizes of `count` workspaces, which the kernel gets as one.
    size_t* GetWorkspaceSizes(size_t count) const {
        if (count > std::size(Node().workspaceBytes)) {
            return nullptr;
        }
        Node().workspaceCount = count;
        return Node().workspaceBytes;
    }
    size_t GetWorkspaceNum() const { return Node().workspaceCount; }

private:
    template <class T>
    static ge::graphStatus Set(T& setting, T value) {
        setting = value;
        return ge::GRAPH_SUCCESS;
    }
    static const StorageShape* ShapeOf(const Tensor* tensor) {
        return tensor != nullptr ? &tensor->GetShape() : nullptr;
    }
    static const Stride* StrideOf(const Tensor* tensor) {
        return tensor != nullptr && tensor->GetStride().GetDimNum() > 0 ? &tensor->GetStride() : nullptr;
    }
};

/// For the function that sets the outputs' shapes.
class InferShapeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const Shape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
    const Shape* GetDynamicInputShape(size_t entry, size_t member) const {
        return ShapeOf(GetDynamicInputTensor(entry, member));
    }
    const Shape* GetRequiredInputShape(size_t entry) const { return GetDynamicInputShape(entry, 0); }
    const Shape* GetOptionalInputShape(size_t entry) const { return GetDynamicInputShape(entry, 0); }
    Shape* GetOutputShape(size_t index) const {
        Tensor* output = Node().outputs.At(index);
        return output != nullptr ? &output->GetShape().MutableStorageShape() : nullptr;
    }

private:
    static const Shape* ShapeOf(const Tensor* tensor) {
        return tensor != nullptr ? &tensor->GetOriginShape() : nullptr;
    }
};

/// For the function that sets the outputs' types.
class InferDataTypeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ge::DataType GetInputDataType(size_t index) const { return TypeOf(GetInputTensor(index)); }
    ge::DataType GetDynamicInputDataType(size_t entry, size_t member) const {
        return TypeOf(GetDynamicInputTensor(entry, member));
    }
    ge::DataType GetRequiredInputDataType(size_t entry) const { return GetDynamicInputDataType(entry, 0); }
    ge::DataType GetOptionalInputDataType(size_t entry) const { return GetDynamicInputDataType(entry, 0); }
    ge::DataType GetOutputDataType(size_t index) const { return TypeOf(GetOutputDesc(index)); }

    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
        Tensor* output = Node().outputs.At(index);
        if (output == nullptr) {
            return ge::GRAPH_FAILED;
        }
        output->SetDataType(type);
        return ge::GRAPH_SUCCESS;
    }

private:
    static ge::DataType TypeOf(const Tensor* tensor) {
        return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED;
    }
};

/// The least and the greatest that something may be.
template <class T>
class Range {
public:
    Range(T* min = nullptr, T* max = nullptr) : min_(min), max_(max) {}
    T* GetMin() const { return min_; }
    T* GetMax() const { return max_; }
    void SetMin(T* min) { min_ = min; }
    void SetMax(T* max) { max_ = max; }

private:
    T* min_;
    T* max_;
};

/// For the function that bounds an output's shape, where only the kernel learns the shape itself.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
    /// Each input's range is its one shape.
    explicit InferShapeRangeContext(cubegroup::detail::OperatorNode& node);
    InferShapeRangeContext(const InferShapeRangeContext&) = delete;
    InferShapeRangeContext& operator=(const InferShapeRangeContext&) = delete;

    const Range<Shape>* GetInputShapeRange(size_t index) const {
        return GetInputTensor(index) != nullptr ? &inputs_[index] : nullptr;
    }
    const Range<Shape>* GetDynamicInputShapeRange(size_t entry, size_t member) const {
        return GetDynamicInputTensor(entry, member) != nullptr
                   ? &inputs_[GetInputInstanceInfo(entry)->GetInstanceStart() + member]
                   : nullptr;
    }
    const Range<Shape>* GetRequiredInputShapeRange(size_t entry) const { return GetDynamicInputShapeRange(entry, 0); }
    const Range<Shape>* GetOptionalInputShapeRange(size_t entry) const { return GetDynamicInputShapeRange(entry, 0); }
    Range<Shape>* GetOutputShapeRange(size_t index) { return index < outputs_.size() ? &outputs_[index] : nullptr; }

private:
    std::vector<Shape> shapes_;
    std::vector<Range<Shape>> inputs_;
    std::vector<Range<Shape>> outputs_;
};

}  // namespace gert
