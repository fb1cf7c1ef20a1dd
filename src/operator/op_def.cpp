#include "cubegroup/operator/op_def.h"

namespace ops {
namespace {

template <class Entry>
Entry& EntryNamed(std::deque<Entry>& entries, const char* name) {
    for (Entry& entry : entries) {
        if (entry.name == name) {
            return entry;
        }
    }
    return entries.emplace_back(Entry{.name = name});
}

}  // namespace

OpParamDef& OpParamDef::DataType(std::vector<ge::DataType> list) {
    return Set(types, std::move(list)).Set(typesAreFree, false);
}

OpParamDef& OpParamDef::DataTypeList(std::vector<ge::DataType> list) {
    return Set(types, std::move(list)).Set(typesAreFree, true);
}

OpParamDef& OpParamDef::Format(std::vector<ge::Format> list) {
    return Set(formats, std::move(list)).Set(formatsAreFree, false);
}

OpParamDef& OpParamDef::FormatList(std::vector<ge::Format> list) {
    return Set(formats, std::move(list)).Set(formatsAreFree, true);
}

OpParamDef& OpParamDef::Follow(const char* input, FollowType what) {
    followed[what] = input;
    return *this;
}

OpParamDef& OpParamDef::InitValue(uint64_t value) {
    return InitValue(ScalarVar(ScalarType::UINT64, value));
}

OpParamDef& OpParamDef::InitValue(const ScalarVar& value) {
    return InitValue(std::vector<ScalarVar>(1, value));
}

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) {
    return Set(initialValues, values);
}

OpAttrDef& OpAttrDef::Int() {
    return Set(int64_t{0}, false);
}

OpAttrDef& OpAttrDef::Int(int64_t given) {
    return Set(given, true);
}

OpAttrDef& OpAttrDef::Float() {
    return Set(0.0F, false);
}

OpAttrDef& OpAttrDef::Float(float given) {
    return Set(given, true);
}

OpAttrDef& OpAttrDef::Bool() {
    return Set(false, false);
}

OpAttrDef& OpAttrDef::Bool(bool given) {
    return Set(given, true);
}

OpAttrDef& OpAttrDef::String(const char* given) {
    return Set(std::string(given != nullptr ? given : ""), given != nullptr);
}

OpAttrDef& OpAttrDef::ListInt() {
    return Set(gert::TypedContinuousVector<int64_t>({}), false);
}

OpAttrDef& OpAttrDef::ListInt(std::vector<int64_t> given) {
    return Set(gert::TypedContinuousVector(std::move(given)), true);
}

OpAttrDef& OpAttrDef::ListFloat() {
    return Set(gert::TypedContinuousVector<float>({}), false);
}

OpAttrDef& OpAttrDef::ListFloat(std::vector<float> given) {
    return Set(gert::TypedContinuousVector(std::move(given)), true);
}

OpAttrDef& OpAttrDef::ListBool() {
    return Set(gert::TypedContinuousVector<uint8_t>({}), false);
}

OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& given) {
    return Set(gert::TypedContinuousVector(std::vector<uint8_t>(given.begin(), given.end())), true);
}

OpAttrDef& OpAttrDef::ListListInt() {
    return Set(gert::ContinuousVectorVector(std::vector<std::vector<int64_t>>()), false);
}

OpAttrDef& OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>>& given) {
    return Set(gert::ContinuousVectorVector(given), true);
}

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const std::string& key, const std::string& value) {
    settings[key] = value;
    return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, const OpAICoreConfig& config) {
    configs.emplace_back(soc, config);
    return *this;
}

OpAICoreConfig::OpAICoreConfig() = default;
OpAICoreConfig::OpAICoreConfig(const char* /*soc*/) {}
OpAICoreConfig::OpAICoreConfig(const OpAICoreConfig& other) = default;
OpAICoreConfig& OpAICoreConfig::operator=(const OpAICoreConfig& other) = default;
OpAICoreConfig::~OpAICoreConfig() = default;

OpDef::OpDef(const char* type) : definition_{type} {}
OpDef::OpDef(const OpDef& other) = default;
OpDef& OpDef::operator=(const OpDef& other) = default;
OpDef::~OpDef() = default;

OpParamDef& OpDef::Input(const char* name) {
    return EntryNamed(definition_.inputs, name);
}

OpParamDef& OpDef::Output(const char* name) {
    return EntryNamed(definition_.outputs, name);
}

OpAttrDef& OpDef::Attr(const char* name) {
    return EntryNamed(definition_.attributes, name);
}

OpParamDef& OpAICoreConfig::Input(const char* name) {
    return EntryNamed(inputs, name);
}

OpParamDef& OpAICoreConfig::Output(const char* name) {
    return EntryNamed(outputs, name);
}

OpAttrDef& OpAttrDef::Set(gert::RuntimeAttrs::Value given, bool isDefault) {
    value = std::move(given);
    hasDefault = isDefault;
    return *this;
}

}  // namespace ops
