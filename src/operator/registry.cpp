#include "operator/registry.h"

#include "cubegroup/core/kernel_tiling_data.h"

namespace cubegroup::detail {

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

gert::OpImplRegisterV2& gert::OpImplRegisterV2::InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
        for (size_t output = 0; output < context->GetComputeNodeOutputNum(); ++output) {
            context->SetOutputDataType(output, context->GetInputDataType(0));
        }
        return ge::GRAPH_SUCCESS;
    });
}
