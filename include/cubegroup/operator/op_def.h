// An operator's definition: its tensors, its attributes, its chips and its host functions.
//
// The lists of DataType and Format run in parallel: entry i of each is one combination, for which the kernel is
// compiled. Each entry of a DataTypeList or a FormatList goes with every combination of the others.
//
// Whatever copies a container is in the library, because a build compiles each definition twice.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cubegroup/operator/op_impl.h"

namespace ops {

/// Whether a tensor or an attribute must be given. DYNAMIC is a list of tensors.
enum Option : uint8_t { IGNORE = 0, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };

enum class FollowType : uint8_t { ALL = 0, DTYPE, FORMAT, SHAPE };
enum class DependScope : uint8_t { ALL = 0, TILING };
enum class FormatCheckOption : uint8_t { DEFAULT = 0, STRICT };
enum class CommentSection : uint8_t { CATEGORY = 0, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType : uint8_t { UINT64 = 0, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

/// The value that an output's elements have before the kernel starts. It is converted to the output's type.
struct ScalarVar {
    template <class Number>
    ScalarVar(ScalarType /*type*/, Number given) : number(static_cast<long double>(given)) {}

    long double number;
};

/// An input or an output.
struct OpParamDef {
    enum class Passing : uint8_t { Tensor, Scalar, ScalarList, Array };
    enum class Strides : uint8_t { Refused, MadeContiguous, PassedOn };

    OpParamDef& ParamType(Option given) { return Set(option, given); }
    OpParamDef& DataType(std::vector<ge::DataType> list);
    OpParamDef& DataTypeList(std::vector<ge::DataType> list);
    OpParamDef& Format(std::vector<ge::Format> list);
    OpParamDef& FormatList(std::vector<ge::Format> list);

    /// Takes the data type, the format or the shape from an input.
    OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL);

    /// What an aclnn function takes for this input, and does with a strided tensor.
    OpParamDef& Scalar() { return Set(passing, Passing::Scalar); }
    OpParamDef& ScalarList() { return Set(passing, Passing::ScalarList); }
    OpParamDef& ValueDepend(Option /*option*/, DependScope /*scope*/ = DependScope::ALL) {
        return passing == Passing::Tensor ? Set(passing, Passing::Array) : *this;
    }
    OpParamDef& To(ge::DataType type) { return Set(scalarType, type); }
    OpParamDef& To(const char* input) { return Set(scalarTypeSource, input); }
    OpParamDef& AutoContiguous() { return Set(strides, Strides::MadeContiguous); }
    OpParamDef& IgnoreContiguous() { return Set(strides, Strides::PassedOn); }
    OpParamDef& Version(uint32_t number) { return Set(version, number); }

    /// One value, or one for each combination.
    OpParamDef& InitValue(uint64_t value);
    OpParamDef& InitValue(const ScalarVar& value);
    OpParamDef& InitValue(const std::vector<ScalarVar>& values);
    OpParamDef& OutputShapeDependOnCompute() { return Set(kernelGivesShape, true); }

    /// For graphs, and for the vendor's store of binaries.
    OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*list*/) { return *this; }
    OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& /*list*/) { return *this; }
    OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*list*/) { return *this; }
    OpParamDef& Comment(const char* /*text*/) { return *this; }

    // For cubegroup's own use.
    template <class Setting, class Value>
    OpParamDef& Set(Setting& setting, Value value) {
        setting = std::move(value);
        return *this;
    }
    std::string name;
    Option option = REQUIRED;
    std::vector<ge::DataType> types{};
    std::vector<ge::Format> formats{};
    bool typesAreFree = false;
    bool formatsAreFree = false;
    std::map<FollowType, std::string> followed{};
    Passing passing = Passing::Tensor;
    Strides strides = Strides::Refused;
    ge::DataType scalarType = ge::DT_UNDEFINED;
    std::string scalarTypeSource{};
    uint32_t version = 0;
    std::vector<ScalarVar> initialValues{};
    bool kernelGivesShape = false;
};

/// An attribute. The call that gives its type may also give its default.
struct OpAttrDef {
    OpAttrDef& AttrType(Option option) {
        required = option == REQUIRED;
        return *this;
    }
    OpAttrDef& Int();
    OpAttrDef& Int(int64_t given);
    OpAttrDef& Float();
    OpAttrDef& Float(float given);
    OpAttrDef& Bool();
    OpAttrDef& Bool(bool given);
    OpAttrDef& String(const char* given = nullptr);
    OpAttrDef& ListInt();
    OpAttrDef& ListInt(std::vector<int64_t> given);
    OpAttrDef& ListFloat();
    OpAttrDef& ListFloat(std::vector<float> given);
    OpAttrDef& ListBool();
    OpAttrDef& ListBool(const std::vector<bool>& given);
    OpAttrDef& ListListInt();
    OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& given);
    OpAttrDef& Version(uint32_t number) {
        version = number;
        return *this;
    }
    OpAttrDef& Comment(const char* /*text*/) { return *this; }

    // For cubegroup's own use.
    OpAttrDef& Set(gert::RuntimeAttrs::Value given, bool isDefault);
    std::string name;
    bool required = true;
    bool hasDefault = false;
    uint32_t version = 0;
    gert::RuntimeAttrs::Value value{};
};

/// What differs on one chip: tensors that replace the operator's own, and the names of the kernel and of its file.
struct OpAICoreConfig {
    OpAICoreConfig();
    explicit OpAICoreConfig(const char* soc);
    OpAICoreConfig(const OpAICoreConfig& other);
    OpAICoreConfig& operator=(const OpAICoreConfig& other);
    ~OpAICoreConfig();

    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
    /// Only "opInterface.value" and "opFile.value" count here.
    OpAICoreConfig& ExtendCfgInfo(const std::string& key, const std::string& value);

    /// For the graph compiler.
    OpAICoreConfig& DynamicCompileStaticFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicFormatFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicRankSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& DynamicShapeSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& NeedCheckSupportFlag(bool /*flag*/) { return *this; }
    OpAICoreConfig& PrecisionReduceFlag(bool /*flag*/) { return *this; }

    // For cubegroup's own use.
    std::deque<OpParamDef> inputs;
    std::deque<OpParamDef> outputs;
    std::map<std::string, std::string> settings;
};

/// The operator's implementation on the cores.
struct OpAICoreDef {
    using GraphFunction = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);

    OpAICoreDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*)) {
        tiling = function;
        return *this;
    }
    /// Names a chip that the operator is for, such as "ascend910b".
    OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = {});
    /// Without this, aclnn launches nothing if every output is empty.
    OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches) {
        launchesForEmptyOutputs = launches;
        return *this;
    }

    /// For the graph compiler.
    OpAICoreDef& SetCheckSupport(GraphFunction /*function*/) { return *this; }
    OpAICoreDef& SetOpSelectFormat(GraphFunction /*function*/) { return *this; }
    OpAICoreDef& SetOpSupportInfo(GraphFunction /*function*/) { return *this; }
    OpAICoreDef& SetOpSpecInfo(GraphFunction /*function*/) { return *this; }
    OpAICoreDef& SetParamGeneralize(ge::graphStatus (* /*function*/)(const ge::Operator&, const ge::AscendString&,
                                                                     ge::AscendString&)) {
        return *this;
    }

    // For cubegroup's own use.
    ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
    std::vector<std::pair<std::string, OpAICoreConfig>> configs;
    bool launchesForEmptyOutputs = false;
};

}  // namespace ops

namespace cubegroup::detail {

struct OperatorDefinition {
    std::string type;
    std::deque<ops::OpParamDef> inputs{};
    std::deque<ops::OpParamDef> outputs{};
    std::deque<ops::OpAttrDef> attributes{};
    ops::OpAICoreDef core{};
    OperatorFunctions functions{};
    bool matchesFormatsStrictly = false;
};

bool AddOperator(const OperatorDefinition& definition);

}  // namespace cubegroup::detail

namespace ops {

/// The base of an operator's class, whose constructor describes it.
class OpDef {
public:
    explicit OpDef(const char* type);
    OpDef(const OpDef& other);
    OpDef& operator=(const OpDef& other);
    ~OpDef();

    /// Each makes the entry at its first mention.
    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
    OpAttrDef& Attr(const char* name);
    OpAICoreDef& AICore() { return definition_.core; }

    OpDef& SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) {
        definition_.functions.inferShape = function;
        return *this;
    }
    OpDef& SetInferShapeRange(ge::graphStatus (*function)(gert::InferShapeRangeContext*)) {
        definition_.functions.inferShapeRange = function;
        return *this;
    }
    OpDef& SetInferDataType(ge::graphStatus (*function)(gert::InferDataTypeContext*)) {
        definition_.functions.inferDataType = function;
        return *this;
    }
    /// With STRICT, aclnn does not take a plain format such as NCHW for ND.
    OpDef& FormatMatchMode(FormatCheckOption option) {
        definition_.matchesFormatsStrictly = option == FormatCheckOption::STRICT;
        return *this;
    }
    /// For graphs.
    OpDef& EnableFallBack() { return *this; }
    OpDef& Comment(CommentSection /*section*/, const char* /*text*/) { return *this; }

    /// For cubegroup's own use.
    const cubegroup::detail::OperatorDefinition& Definition() const { return definition_; }

private:
    cubegroup::detail::OperatorDefinition definition_;
};

}  // namespace ops

/// Registers an operator's class under its own name.
#define OP_ADD(Type, ...)                                      \
    [[maybe_unused]] static const bool kCubegroupAdded##Type = \
        ::cubegroup::detail::AddOperator(Type(#Type).Definition())
