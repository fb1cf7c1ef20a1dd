// An operator's definition: its tensors, its attributes and its host functions.
//
// The lists of data types run in parallel: entry i of each is one combination, for which the kernel is compiled.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "cubegroup/operator/contexts.h"

namespace ops {

/// Whether a tensor or an attribute must be given.
enum Option : uint8_t { IGNORE = 0, OPTIONAL, REQUIRED };

/// An input or an output.
struct OpParamDef {
    OpParamDef& ParamType(Option option) {
        required = option == REQUIRED;
        return *this;
    }
    OpParamDef& DataType(std::vector<ge::DataType> list) {
        types = std::move(list);
        return *this;
    }
    OpParamDef& Format(std::vector<ge::Format> list) {
        formats = std::move(list);
        return *this;
    }
    OpParamDef& FormatList(std::vector<ge::Format> list) { return Format(std::move(list)); }

    /// Here shapes are always known, tensors are contiguous, and the host can read every input.
    OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*list*/) { return *this; }
    OpParamDef& AutoContiguous() { return *this; }
    OpParamDef& ValueDepend(Option /*option*/) { return *this; }

    // For cubegroup's own use.
    std::string name;
    bool required = true;
    std::vector<ge::DataType> types{};
    std::vector<ge::Format> formats{};
};

/// An attribute. The call that gives its type may also give its default.
struct OpAttrDef {
    OpAttrDef& AttrType(Option option) {
        required = option == REQUIRED;
        return *this;
    }
    OpAttrDef& Int(std::optional<int64_t> given = {}) { return Set(given.value_or(0), given.has_value()); }
    OpAttrDef& Float(std::optional<float> given = {}) { return Set(given.value_or(0), given.has_value()); }
    OpAttrDef& Bool(std::optional<bool> given = {}) { return Set(given.value_or(false), given.has_value()); }
    OpAttrDef& String(const char* given = nullptr) {
        return Set(std::string(given != nullptr ? given : ""), given != nullptr);
    }
    OpAttrDef& ListInt(std::vector<int64_t> given = {}) {
        return Set(gert::TypedContinuousVector(std::move(given)), false);
    }
    OpAttrDef& ListFloat(std::vector<float> given = {}) {
        return Set(gert::TypedContinuousVector(std::move(given)), false);
    }

    // For cubegroup's own use.
    OpAttrDef& Set(gert::RuntimeAttrs::Value given, bool isDefault) {
        value = std::move(given);
        hasDefault = isDefault;
        return *this;
    }
    std::string name;
    bool required = true;
    bool hasDefault = false;
    gert::RuntimeAttrs::Value value{};
};

/// Settings for the vendor's build and graph compiler. Only "opInterface.value", the kernel's name, counts here.
struct OpAICoreConfig {
    OpAICoreConfig& DynamicCompileStaticFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicFormatFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicRankSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicShapeSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& NeedCheckSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& PrecisionReduceFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& ExtendCfgInfo(const std::string& key, const std::string& value) {
        kernel = key == "opInterface.value" ? value : kernel;
        return *this;
    }

    // For cubegroup's own use.
    std::string kernel;
};

/// The operator's implementation on the cores. It runs whichever chips it lists.
struct OpAICoreDef {
    OpAICoreDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*)) {
        tiling = function;
        return *this;
    }
    OpAICoreDef& AddConfig(const char* /*soc*/, const OpAICoreConfig& config = {}) {
        kernel = config.kernel.empty() ? kernel : config.kernel;
        return *this;
    }

    // For cubegroup's own use.
    ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
    std::string kernel;
};

}  // namespace ops

namespace cubegroup::detail {

struct OperatorDefinition {
    std::string type;
    std::deque<ops::OpParamDef> inputs{};
    std::deque<ops::OpParamDef> outputs{};
    std::deque<ops::OpAttrDef> attributes{};
    ops::OpAICoreDef core{};
    ge::graphStatus (*inferShape)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*inferDataType)(gert::InferDataTypeContext*) = nullptr;
};

bool AddOperator(const OperatorDefinition& definition);

}  // namespace cubegroup::detail

namespace ops {

/// The base of an operator's class, whose constructor describes it.
class OpDef {
public:
    explicit OpDef(const char* type) : definition_{type} {}

    /// Each makes the entry at its first mention.
    OpParamDef& Input(const char* name) { return Named(definition_.inputs, name); }
    OpParamDef& Output(const char* name) { return Named(definition_.outputs, name); }
    OpAttrDef& Attr(const char* name) { return Named(definition_.attributes, name); }
    OpAICoreDef& AICore() { return definition_.core; }

    OpDef& SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) {
        definition_.inferShape = function;
        return *this;
    }
    OpDef& SetInferDataType(ge::graphStatus (*function)(gert::InferDataTypeContext*)) {
        definition_.inferDataType = function;
        return *this;
    }

    /// For cubegroup's own use.
    const cubegroup::detail::OperatorDefinition& Definition() const { return definition_; }

private:
    template <class Entry>
    static Entry& Named(std::deque<Entry>& entries, const char* name) {
        for (Entry& entry : entries) {
            if (entry.name == name) {
                return entry;
            }
        }
        return entries.emplace_back(Entry{.name = name});
    }

    cubegroup::detail::OperatorDefinition definition_;
};

}  // namespace ops

/// Registers an operator's class under its own name.
#define OP_ADD(Type, ...)                                      \
    [[maybe_unused]] static const bool kCubegroupAdded##Type = \
        ::cubegroup::detail::AddOperator(Type(#Type).Definition())
