#include "cxx/kernel_selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "operator/data_type_names.h"

namespace cubegroup::apps {
namespace {

std::vector<std::string> PartsOf(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

/// From "x=half,float;y=float".
void AddChoices(const std::string& option, const std::string& text,
                std::map<std::string, std::set<std::string>>& choices) {
    for (const std::string& choice : PartsOf(text, ';')) {
        const std::vector<std::string> sides = PartsOf(choice, '=');
        if (sides.size() != 2) {
            throw UsageError(fmt::format("{} takes NAME=VALUE,VALUE;NAME=VALUE, not '{}'", option, text));
        }
        const std::vector<std::string> values = PartsOf(sides[1], ',');
        choices[sides[0]].insert(values.begin(), values.end());
    }
}

/// A template's argument is given as a type or as a number.
bool Spells(const std::string& text, uint64_t value) {
    const auto* type = std::find_if(std::begin(detail::kDataTypeNames), std::end(detail::kDataTypeNames),
                                    [&](const auto& names) { return text == names.cpp; });
    return value == (type != std::end(detail::kDataTypeNames) ? static_cast<uint64_t>(type->type) : Evaluate(text));
}

}  // namespace

KernelSelection::KernelSelection(const Command& options) {
    for (const std::string& option : options) {
        const std::string name = option.substr(0, option.find('='));
        std::string value = option.substr(std::min(name.size() + 1, option.size()));
        std::erase_if(value, [](char letter) { return letter == '"' || letter == '\'' || letter == ' '; });
        if (name == "--tiling_key") {
            for (const std::string& key : PartsOf(value, ',')) {
                keys_.insert(Evaluate(key));
            }
        } else {
            AddChoices(name, value, name == "--op-types" ? types_ : templateArguments_);
        }
    }
}

bool KernelSelection::Allows(const detail::ChipOperator& op, const detail::Combination& combination) const {
    return std::all_of(types_.begin(), types_.end(), [&](const auto& choice) {
        const auto tensor = std::find_if(op.tensors.begin(), op.tensors.end(),
                                         [&](const auto& known) { return known.name == choice.first; });
        if (tensor == op.tensors.end()) {
            throw UsageError(fmt::format("--op-types: {} has no tensor '{}'", op.type, choice.first));
        }
        const detail::DataTypeNames names =
            detail::NamesOf(combination[static_cast<size_t>(tensor - op.tensors.begin())].type);
        return choice.second.contains(names.cpp) || choice.second.contains(names.enumerator);
    });
}

bool KernelSelection::Allows(const TemplateInstance& instance) const {
    const auto isChosen = [&](const auto& choice) {
        const auto argument = instance.values.find(choice.first);
        if (argument == instance.values.end()) {
            throw UsageError(fmt::format("--kernel-template-input: the kernel has no parameter '{}'", choice.first));
        }
        return std::any_of(choice.second.begin(), choice.second.end(),
                           [&](const std::string& text) { return Spells(text, argument->second); });
    };
    return (keys_.empty() || keys_.contains(instance.key)) &&
           std::all_of(templateArguments_.begin(), templateArguments_.end(), isChosen);
}

}  // namespace cubegroup::apps
