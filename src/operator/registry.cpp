#include "operator/registry.h"

#include <fmt/core.h>

#include <cctype>

#include "cubegroup/base/error.h"

namespace cubegroup::detail {

std::map<std::string, OperatorDefinition>& RegisteredOperators() {
    static auto* const operators = new std::map<std::string, OperatorDefinition>;
    return *operators;
}

bool AddOperator(const OperatorDefinition& definition) {
    RegisteredOperators().insert_or_assign(definition.type, definition);
    return true;
}

std::string SnakeCase(std::string_view type) {
    const auto isUpper = [type](size_t index) { return std::isupper(static_cast<unsigned char>(type[index])) != 0; };
    std::string name;
    for (size_t index = 0; index < type.size(); ++index) {
        // A word begins at a capital after a small letter or a digit, and at the last of several capitals.
        const bool beginsWord =
            index > 0 && isUpper(index) && type[index - 1] != '_' &&
            (!isUpper(index - 1) ||
             (index + 1 < type.size() && std::islower(static_cast<unsigned char>(type[index + 1])) != 0));
        name += beginsWord ? "_" : "";
        name += static_cast<char>(std::tolower(static_cast<unsigned char>(type[index])));
    }
    return name;
}

std::string KernelNameOf(const OperatorDefinition& definition) {
    return definition.core.kernel.empty() ? SnakeCase(definition.type) : definition.core.kernel;
}

size_t CombinationCount(const OperatorDefinition& definition) {
    size_t count = 1;
    for (const auto* tensors : {&definition.inputs, &definition.outputs}) {
        for (const ops::OpParamDef& tensor : *tensors) {
            const size_t own = tensor.types.size();
            if (own == 0 || (own > 1 && count > 1 && own != count)) {
                throw UsageError(fmt::format("the OpDef of {} gives '{}' {} data types, where it needs {}",
                                             definition.type, tensor.name, own, count));
            }
            count = std::max(count, own);
        }
    }
    return count;
}

ge::DataType TypeIn(const ops::OpParamDef& tensor, size_t combination) {
    return tensor.types.at(std::min(combination, tensor.types.size() - 1));
}

ge::Format FormatIn(const ops::OpParamDef& tensor, size_t combination) {
    return tensor.formats.empty() ? ge::FORMAT_ND : tensor.formats.at(std::min(combination, tensor.formats.size() - 1));
}

const char* CppNameOf(ge::DataType type) {
    switch (type) {
#define CUBEGROUP_DATA_TYPE(name, number, Type, bytes) \
    case ge::name: return #Type;
        CUBEGROUP_FOR_EACH_DATA_TYPE(CUBEGROUP_DATA_TYPE)
#undef CUBEGROUP_DATA_TYPE
        default: return "void";
    }
}

}  // namespace cubegroup::detail
