#include "cxx/kernel_survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/toolchain.h"
#include "operator/data_type_names.h"

namespace cubegroup::apps {
namespace {

constexpr std::string_view kTemplatePrefix = "ASCENDC_TPL_";
constexpr size_t kMostInstances = 100000;

using ArgumentRange = std::pair<size_t, size_t>;

/// The arguments in the brackets that open at `open`. Empty ones are left out.
std::vector<ArgumentRange> ArgumentsAt(const Tokens& tokens, size_t open) {
    std::vector<ArgumentRange> arguments;
    const size_t close = tokens.Partner(open) != Tokens::kNone ? tokens.Partner(open) : open;
    for (size_t first = open + 1, last = first; first < close; first = ++last) {
        while (last < close && tokens[last] != ",") {
            last = tokens.After(last);
        }
        if (last > first) {
            arguments.emplace_back(first, last);
        }
    }
    return arguments;
}

/// The text of adjacent string literals.
std::string StringIn(const Tokens& tokens, ArgumentRange range) {
    std::string text;
    for (size_t index = range.first; index < range.second; ++index) {
        text += tokens[index].text.substr(1, tokens[index].text.size() - 2);
    }
    return text;
}

/// Replaces ASCENDC_TPL_INPUT or ASCENDC_TPL_OUTPUT by that tensor's data type or format.
uint64_t ResolveTensor(uint64_t value, bool isFormat, const detail::Combination& types, size_t inputCount) {
    if (value < ASCENDC_TPL_INPUT_BIAS) {
        return value;
    }
    const uint64_t tensor = value >= ASCENDC_TPL_OUTPUT_BIAS ? value - ASCENDC_TPL_OUTPUT_BIAS + inputCount
                                                             : value - ASCENDC_TPL_INPUT_BIAS;
    if (tensor >= types.size()) {
        throw UsageError("ASCENDC_TPL_INPUT or ASCENDC_TPL_OUTPUT names a tensor that the operator does not have");
    }
    return isFormat ? static_cast<uint64_t>(types[tensor].format) : static_cast<uint64_t>(types[tensor].type);
}

/// Replaces each instance by one for each of a parameter's values.
void ChooseEach(const std::string& kind, const std::string& name, const std::vector<uint64_t>& values,
                std::vector<TemplateInstance>& instances) {
    if (instances.size() * values.size() > kMostInstances) {
        throw UsageError(fmt::format("an ASCENDC_TPL_ARGS_SEL has more than {} combinations", kMostInstances));
    }
    std::vector<TemplateInstance> chosen;
    for (const TemplateInstance& instance : instances) {
        for (const uint64_t value : values) {
            TemplateInstance& extended = chosen.emplace_back(instance);
            extended.values[name] = value;
            extended.arguments.push_back(kind == "DATATYPE" ? detail::NamesOf(static_cast<ge::DataType>(value)).cpp
                                                            : std::to_string(value));
            if (kind == "KERNEL_TYPE") {
                extended.kernelType = value;
            }
        }
    }
    instances = std::move(chosen);
}

}  // namespace

KernelSurvey::KernelSurvey(const std::string& text, std::string kernel) : kernel_(std::move(kernel)) {
    const Tokens tokens(text);
    std::set<std::string_view> files;
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index].IsName()) {
            ReadToken(tokens, index);
        }
    }
    if (hasUnreadableKey_) {
        testedKeys_.clear();
    }
    // A file of macros alone gives no token, so the line markers are read.
    for (size_t marker = text.find("\n# 1 \""); marker != std::string::npos;
         marker = text.find("\n# 1 \"", marker + 1)) {
        const size_t first = text.find('"', marker) + 1;
        const size_t quote = text.find('"', first);
        const std::string_view file = std::string_view(text).substr(first, quote - first);
        const bool isOurs =
            file.find("include/cubegroup/") != std::string::npos || file.ends_with("/cubegroup_operator.h");
        if (text.compare(quote, 5, "\" 1 3") != 0 && !isOurs && files.insert(file).second &&
            std::filesystem::is_regular_file(file)) {
            sources_ += ReadWholeFile(std::string(file));
        }
    }
}

void KernelSurvey::ReadKernelHead(const Tokens& tokens, size_t qualifier) {
    size_t first = qualifier;
    while (first > 0 && !tokens[first].IsOneOf({"template", ";", "}"})) {
        --first;
    }
    size_t name = qualifier;
    while (name < tokens.Size() && tokens[name] != kernel_ && !tokens[name].IsOneOf({";", "{"})) {
        ++name;
    }
    if (tokens[name] != kernel_) {
        return;
    }
    if (tokens[first] == "template") {
        hasTemplate_ = true;
    } else {
        plainParameterCount_ = ArgumentsAt(tokens, name + 1).size();
    }
}

std::string KernelSurvey::PlainFunction() const {
    if (!hasTemplate_ || !plainParameterCount_) {
        return kernel_;
    }
    const std::vector<std::string> parameters(*plainParameterCount_, "uint8_t*");
    return fmt::format("static_cast<void (*)({})>({})", fmt::join(parameters, ", "), kernel_);
}

void KernelSurvey::ReadToken(const Tokens& tokens, size_t index) {
    const Token& token = tokens[index];
    if (token == "__global__") {
        ReadKernelHead(tokens, index);
    } else if (token == "CubegroupReadsRegisteredStruct") {
        readsRegisteredStruct_ = true;
    } else if (token == "CubegroupDefaultTiling" && tokens[index + 1] == "=") {
        registersOwnStruct_ = true;
    } else if (token == "CubegroupTemplateParameters") {
        parameters_ = ReadEntries(tokens, index + 1);
    } else if (token == "ASCENDC_TPL_ARGS_SEL") {
        selections_.push_back(ReadEntries(tokens, index + 1));
    } else if (token == "RegistersKeyedTiling" && tokens[index + 2].kind == Token::Kind::Literal) {
        const std::vector<ArgumentRange> arguments = ArgumentsAt(tokens, index + 1);
        keyedStructs_.emplace_back(StringIn(tokens, arguments.at(0)), StringIn(tokens, arguments.at(1)));
    } else if (token == "CubegroupTestsKey") {
        try {
            testedKeys_.insert(Evaluate(tokens, index + 1, tokens.After(index + 1)));
        } catch (const UsageError&) {
            hasUnreadableKey_ = true;  // The compiler can still test it, at run time.
        }
    }
}

std::vector<KernelSurvey::Entry> KernelSurvey::ReadEntries(const Tokens& tokens, size_t open) {
    std::vector<Entry> entries;
    for (size_t index = open + 1; index + 1 < tokens.After(open); index = tokens.After(index)) {
        const std::string_view macro = tokens[index].text;
        if (!macro.starts_with(kTemplatePrefix) || tokens[index + 1] != "(") {
            continue;
        }
        Entry& entry = entries.emplace_back();
        entry.kind = macro.substr(kTemplatePrefix.size(), macro.rfind('_') - kTemplatePrefix.size());
        bool awaitsName = macro != "ASCENDC_TPL_KERNEL_TYPE_SEL" && entry.kind != "DETERMINISTIC";
        for (const auto& [first, last] : ArgumentsAt(tokens, index + 1)) {
            if (std::exchange(awaitsName, false)) {
                entry.name = tokens.Text(first, last);
            } else if (entry.kind != "TILING_STRUCT") {
                entry.values.push_back(Evaluate(tokens, first, last));
            }
        }
        if (entry.values.empty() && entry.kind != "TILING_STRUCT") {
            throw UsageError(fmt::format("{}({}) has no values", macro, entry.name));
        }
    }
    return entries;
}

void KernelSurvey::AddInstances(const std::vector<Entry>& selection, const detail::Combination& types,
                                size_t inputCount, std::vector<TemplateInstance>& instances) const {
    TemplateInstance common;
    std::vector<const Entry*> lists;
    for (const Entry& entry : selection) {
        if (entry.kind == "TILING_STRUCT") {
            common.tilingStruct = entry.name;
        } else if (entry.kind == "KERNEL_TYPE") {
            common.kernelType = entry.values.front();
        } else if (entry.kind == "DETERMINISTIC") {
            common.isDeterministic = entry.values.front() != 0;
        } else {
            lists.push_back(&entry);
        }
    }
    if (lists.size() != parameters_.size()) {
        throw UsageError(fmt::format("an ASCENDC_TPL_ARGS_SEL has {} parameters, and ASCENDC_TPL_ARGS_DECL has {}",
                                     lists.size(), parameters_.size()));
    }
    std::vector<TemplateInstance> chosen{common};
    for (size_t place = 0; place < parameters_.size(); ++place) {
        const Entry& parameter = parameters_[place];
        const auto named =
            std::find_if(lists.begin(), lists.end(), [&](const Entry* list) { return list->name == parameter.name; });
        std::vector<uint64_t> values = (named != lists.end() ? *named : lists[place])->values;
        if (parameter.kind == "UINT") {
            values = detail::ExpandUnsignedValues(parameter.name.c_str(), values);
        } else {
            for (uint64_t& value : values) {
                value = ResolveTensor(value, parameter.kind == "FORMAT", types, inputCount);
            }
        }
        ChooseEach(parameter.kind, parameter.name, values, chosen);
    }
    instances.insert(instances.end(), chosen.begin(), chosen.end());
}

std::vector<TemplateInstance> KernelSurvey::Instances(const detail::Combination& types, size_t inputCount) const {
    if (parameters_.empty()) {
        throw UsageError("an operator's kernel that is a template needs ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL");
    }
    std::vector<detail::TemplateParameter> declared;
    for (const Entry& entry : parameters_) {
        detail::TemplateParameter& parameter = declared.emplace_back();
        parameter.name = entry.name.c_str();
        parameter.isUnsigned = entry.kind == "UINT";
        parameter.values = entry.values;
        parameter.bits = entry.kind == "BOOL" ? 1 : 8;
        if (parameter.isUnsigned) {
            parameter.bits = static_cast<int>(entry.values.front());
            parameter.values.erase(parameter.values.begin());
        }
    }
    std::vector<TemplateInstance> instances;
    for (const std::vector<Entry>& selection : selections_) {
        AddInstances(selection, types, inputCount, instances);
    }
    std::set<uint64_t> keys;
    std::vector<TemplateInstance> distinct;
    for (TemplateInstance& instance : instances) {
        std::vector<detail::TemplateValue> arguments;
        arguments.reserve(parameters_.size());
        for (const Entry& parameter : parameters_) {
            arguments.emplace_back(instance.values.at(parameter.name));
        }
        instance.key = detail::EncodeTilingKey(declared, arguments);
        if (keys.insert(instance.key).second) {
            distinct.push_back(std::move(instance));
        }
    }
    return distinct;
}

std::string KernelSurvey::StructFor(uint64_t key, NamedValues values) const {
    values["TILING_KEY_VAR"] = key;
    std::string found;
    for (const auto& [expression, name] : keyedStructs_) {
        if (Evaluate(expression, values) == 0) {
            continue;
        }
        if (!found.empty() && found != name) {
            throw UsageError(
                fmt::format("REGISTER_TILING_FOR_TILINGKEY gives the key {} both {} and {}", key, found, name));
        }
        found = name;
    }
    return found;
}

}  // namespace cubegroup::apps
