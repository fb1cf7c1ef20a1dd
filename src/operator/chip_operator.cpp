#include "operator/chip_operator.h"

#include <fmt/format.h>

#include <cctype>
#include <mutex>
#include <set>

#include "base/names.h"
#include "cubegroup/base/error.h"
#include "host/host_errors.h"
#include "operator/registry.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kMostCombinations = 65536;

/// The config of the chip, or else of another chip with its architecture.
const ops::OpAICoreConfig* ConfigFor(const ops::OpAICoreDef& core, Arch arch) {
    static constexpr std::array kChips2201{"ascend910b", "ascend910_93"};
    static constexpr std::array kChips3510{"ascend950", "ascend910_95"};
    for (const char* chip : arch == Arch::Ascend950 ? kChips3510 : kChips2201) {
        for (const auto& [soc, config] : core.configs) {
            if (Lowered(soc).starts_with(chip)) {
                return &config;
            }
        }
    }
    return nullptr;
}

std::string SettingOf(const ops::OpAICoreConfig* config, const char* key, const std::string& otherwise) {
    return config != nullptr && config->settings.contains(key) ? config->settings.at(key) : otherwise;
}

void AppendTensors(const std::deque<ops::OpParamDef>& own, const std::deque<ops::OpParamDef>& onChip,
                   std::vector<ops::OpParamDef>& tensors) {
    for (const ops::OpParamDef& tensor : own) {
        const auto replacement =
            std::find_if(onChip.begin(), onChip.end(), [&](const auto& other) { return other.name == tensor.name; });
        tensors.push_back(replacement != onChip.end() ? *replacement : tensor);
    }
}

/// The length of the lists that run in parallel. A list of one serves them all.
size_t ParallelLength(const ChipOperator& op) {
    size_t length = 1;
    for (const ops::OpParamDef& tensor : op.tensors) {
        if (FollowedInput(tensor, ops::FollowType::DTYPE) != nullptr) {
            continue;
        }
        const size_t own = tensor.typesAreFree ? std::min<size_t>(tensor.types.size(), 1) : tensor.types.size();
        if (own == 0 || (own > 1 && length > 1 && own != length)) {
            throw UsageError(fmt::format("the OpDef of {} gives '{}' {} data types, where it needs {}", op.type,
                                         tensor.name, own, length));
        }
        length = std::max(length, own);
    }
    return length;
}

template <class T>
T EntryOrLast(const std::vector<T>& list, size_t index, T otherwise) {
    return list.empty() ? otherwise : list[std::min(index, list.size() - 1)];
}

/// Replaces each combination by one for each choice.
template <class T>
void Multiply(ChipOperator& op, size_t tensor, T TensorType::*field, const std::vector<T>& choices) {
    if (op.combinations.size() * choices.size() > kMostCombinations) {
        throw UsageError(
            fmt::format("the OpDef of {} has more than {} combinations of types", op.type, kMostCombinations));
    }
    std::vector<Combination> multiplied;
    for (const Combination& combination : op.combinations) {
        for (const T choice : choices) {
            multiplied.emplace_back(combination)[tensor].*field = choice;
        }
    }
    op.combinations = std::move(multiplied);
}

void ApplyFollows(const ChipOperator& op, Combination& combination) {
    for (size_t index = 0; index < op.tensors.size(); ++index) {
        if (const std::string* input = FollowedInput(op.tensors[index], ops::FollowType::DTYPE)) {
            combination[index].type = combination[op.InputNamed(*input)].type;
        }
        if (const std::string* input = FollowedInput(op.tensors[index], ops::FollowType::FORMAT)) {
            combination[index].format = combination[op.InputNamed(*input)].format;
        }
    }
}

void ListCombinations(ChipOperator& op) {
    op.combinations.resize(ParallelLength(op));
    for (size_t index = 0; index < op.combinations.size(); ++index) {
        for (const ops::OpParamDef& tensor : op.tensors) {
            op.combinations[index].push_back({EntryOrLast(tensor.types, index, ge::DT_UNDEFINED),
                                              EntryOrLast(tensor.formats, index, ge::FORMAT_ND)});
        }
    }
    for (size_t index = 0; index < op.tensors.size(); ++index) {
        const ops::OpParamDef& tensor = op.tensors[index];
        if (tensor.typesAreFree && !tensor.types.empty()) {
            Multiply(op, index, &TensorType::type, tensor.types);
        }
        if (tensor.formatsAreFree && !tensor.formats.empty()) {
            Multiply(op, index, &TensorType::format, tensor.formats);
        }
    }
    for (Combination& combination : op.combinations) {
        ApplyFollows(op, combination);
    }
}

OperatorFunctions FunctionsOf(const OperatorDefinition& definition) {
    OperatorFunctions functions = RegisteredFunctionsOf(definition.type.c_str());
    const auto prefer = [](auto& slot, auto own) {
        if (own != nullptr) {
            slot = own;
        }
    };
    prefer(functions.tiling, definition.core.tiling);
    prefer(functions.inferShape, definition.functions.inferShape);
    prefer(functions.inferShapeRange, definition.functions.inferShapeRange);
    prefer(functions.inferDataType, definition.functions.inferDataType);
    return functions;
}

}  // namespace

std::string SnakeCase(std::string_view type) {
    const auto isUpper = [type](size_t index) { return std::isupper(static_cast<unsigned char>(type[index])) != 0; };
    std::string name;
    for (size_t index = 0; index < type.size(); ++index) {
        // A word begins at a capital after a small letter or a digit, and at the last of several capitals.
        const bool beginsWord =
            index > 0 && isUpper(index) && type[index - 1] != '_' &&
            (!isUpper(index - 1) ||
             (index + 1 < type.size() && std::islower(static_cast<unsigned char>(type[index + 1])) != 0));
        if (beginsWord) {
            name += '_';
        }
        name += static_cast<char>(std::tolower(static_cast<unsigned char>(type[index])));
    }
    return name;
}

const std::string* FollowedInput(const ops::OpParamDef& tensor, ops::FollowType what) {
    const auto found = tensor.followed.find(tensor.followed.contains(what) ? what : ops::FollowType::ALL);
    return found != tensor.followed.end() ? &found->second : nullptr;
}

ChipOperator::ChipOperator(const OperatorDefinition& definition, Arch arch)
    : type(definition.type),
      inputCount(definition.inputs.size()),
      attributes(definition.attributes.begin(), definition.attributes.end()),
      functions(FunctionsOf(definition)),
      definitionHasTiling(definition.core.tiling != nullptr),
      launchesForEmptyOutputs(definition.core.launchesForEmptyOutputs),
      matchesFormatsStrictly(definition.matchesFormatsStrictly) {
    const ops::OpAICoreConfig* config = ConfigFor(definition.core, arch);
    if (config == nullptr) {
        for (const auto& [soc, other] : definition.core.configs) {
            otherChips.push_back(soc);
            config = &other;
        }
    }
    kernel = SettingOf(config, "opInterface.value", SnakeCase(type));
    kernelFile = SettingOf(config, "opFile.value", SnakeCase(type));
    const ops::OpAICoreConfig none;
    AppendTensors(definition.inputs, (config != nullptr ? *config : none).inputs, tensors);
    AppendTensors(definition.outputs, (config != nullptr ? *config : none).outputs, tensors);
    ListCombinations(*this);
}

size_t ChipOperator::InputNamed(const std::string& name) const {
    for (size_t index = 0; index < inputCount; ++index) {
        if (tensors[index].name == name) {
            return index;
        }
    }
    throw UsageError(fmt::format("the OpDef of {} refers to an input '{}', and has none", type, name));
}

std::optional<size_t> ChipOperator::InputSharedWith(size_t tensor) const {
    for (size_t index = 0; index < inputCount && IsOutput(tensor); ++index) {
        if (tensors[index].name == tensors[tensor].name) {
            return index;
        }
    }
    return std::nullopt;
}

ChipOperator FindOperator(const std::string& type) {
    static std::mutex mutex;
    static std::set<std::string> warned;
    const std::lock_guard lock(mutex);
    const auto found = RegisteredOperators().find(type);
    if (found == RegisteredOperators().end()) {
        throw UsageError(fmt::format(
            "no operator is called '{}': its op_host file, with OP_ADD({}), must be in the program", type, type));
    }
    ChipOperator op(found->second, gProgramArch);
    if (!op.otherChips.empty() && warned.insert(type).second) {
        WarnOfHostCall(fmt::format("{} runs on arch {}, and its AddConfig names only {}; a card would not find it",
                                   type, static_cast<int>(gProgramArch), fmt::join(op.otherChips, ", ")));
    }
    return op;
}

}  // namespace cubegroup::detail
