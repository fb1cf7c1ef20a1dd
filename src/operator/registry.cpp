#include "operator/registry.h"

#include "cubegroup/core/kernel_tiling_data.h"

namespace cubegroup::detail {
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

std::map<std::string, OperatorDefinition>& RegisteredOperators() {
    static auto* const operators = new std::map<std::string, OperatorDefinition>;
    return *operators;
}

std::map<std::string, std::vector<RegisteredKernel>>& RegisteredKernels() {
    static auto* const kernels = new std::map<std::string, std::vector<RegisteredKernel>>;
    return *kernels;
}

std::map<std::string, std::string>& ProbedRegistrations() {
    static auto* const registrations = new std::map<std::string, std::string>;
    return *registrations;
}

OperatorFunctions& RegisteredFunctionsOf(const char* type) {
    static auto* const functions = new std::map<std::string, OperatorFunctions>;
    return (*functions)[type];
}

bool AddOperator(const OperatorDefinition& definition) {
    RegisteredOperators().insert_or_assign(definition.type, definition);
    return true;
}

bool NoteOperatorKernel(const OperatorKernelEntry& entry) {
    const std::optional type = entry.type < 0 ? std::nullopt : std::optional(static_cast<KernelMetaType>(entry.type));
    RegisteredKernels()[entry.kernel].push_back(
        {entry.stub, entry.combinations, entry.keys, entry.takesAnyKey, type, entry.asksForUserWorkspace});
    return true;
}

bool NoteProbedRegistration(const char* op, const char* type) {
    ProbedRegistrations()[op] = type;
    return true;
}

}  // namespace cubegroup::detail

namespace ops {

OpParamDef& OpDef::Input(const char* name) {
    return cubegroup::detail::EntryNamed(definition_.inputs, name);
}

OpParamDef& OpDef::Output(const char* name) {
    return cubegroup::detail::EntryNamed(definition_.outputs, name);
}

OpAttrDef& OpDef::Attr(const char* name) {
    return cubegroup::detail::EntryNamed(definition_.attributes, name);
}

OpParamDef& OpAICoreConfig::Input(const char* name) {
    return cubegroup::detail::EntryNamed(inputs, name);
}

OpParamDef& OpAICoreConfig::Output(const char* name) {
    return cubegroup::detail::EntryNamed(outputs, name);
}

OpAttrDef& OpAttrDef::Set(gert::RuntimeAttrs::Value given, bool isDefault) {
    value = std::move(given);
    hasDefault = isDefault;
    return *this;
}

}  // namespace ops
