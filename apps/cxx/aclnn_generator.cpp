#include "cxx/aclnn_generator.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cxx/operator_host.h"

namespace cubegroup::apps {
namespace {

using Passing = ops::OpParamDef::Passing;

std::string LowerCamelCase(const std::string& name) {
    std::string camel;
    bool beginsWord = false;
    for (const char letter : name) {
        if (letter != '_') {
            camel += beginsWord ? static_cast<char>(std::toupper(static_cast<unsigned char>(letter))) : letter;
        }
        beginsWord = letter == '_';
    }
    return camel;
}

/// For an input whose values the host functions read; null if no kind of array holds its types.
const char* ArrayTypeOf(const ops::OpParamDef& input) {
    const auto allAre = [&](std::initializer_list<ge::DataType> types) {
        return !input.types.empty() && std::all_of(input.types.begin(), input.types.end(), [&](ge::DataType type) {
            return std::count(types.begin(), types.end(), type) > 0;
        });
    };
    if (input.passing != Passing::Array) {
        return nullptr;
    }
    if (allAre({ge::DT_FLOAT})) {
        return "const aclFloatArray*";
    }
    if (allAre({ge::DT_BOOL})) {
        return "const aclBoolArray*";
    }
    const bool holdsIntegers = allAre({ge::DT_INT8, ge::DT_INT16, ge::DT_INT32, ge::DT_INT64, ge::DT_UINT8,
                                       ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64});
    return holdsIntegers ? "const aclIntArray*" : nullptr;
}

/// One aclnn...GetWorkspaceSize.
class PreparingFunction {
public:
    /// It leaves out what a later version adds.
    PreparingFunction(const detail::ChipOperator& op, uint32_t version, bool takesArrays)
        : op_(op), version_(version), takesArrays_(takesArrays) {
        for (size_t index = 0; index < op.inputCount; ++index) {
            AddInput(op.tensors[index]);
        }
        for (const ops::OpAttrDef& attribute : op.attributes) {
            AddAttribute(attribute);
        }
        for (size_t index = op.inputCount; index < op.tensors.size(); ++index) {
            const ops::OpParamDef& output = op.tensors[index];
            const std::optional<size_t> input = op.InputSharedWith(index);
            tensors_.push_back(input ? tensors_[*input]
                                     : Parameter(output.version, TensorTypeOf(output), output.name + "_out"));
        }
    }

    std::string Declaration(const std::string& name) const {
        return fmt::format("aclnnStatus {}GetWorkspaceSize({}uint64_t* workspaceSize, aclOpExecutor** executor)", name,
                           parameters_);
    }

    std::string Body() const {
        return fmt::format(
            "return cubegroup::detail::PrepareAclnnCall(\"{}\", {{{}}}, {{{}}}, workspaceSize, executor);", op_.type,
            fmt::join(tensors_, ", "), fmt::join(attributes_, ", "));
    }

private:
    static const char* TensorTypeOf(const ops::OpParamDef& tensor) {
        return tensor.option == ops::DYNAMIC ? "const aclTensorList*" : "const aclTensor*";
    }

    /// Returns the argument that passes it on.
    std::string Parameter(uint32_t version, const char* type, const std::string& name) {
        if (version > version_ || type == nullptr) {
            return "cubegroup::detail::AclnnArgument()";
        }
        parameters_ += fmt::format("{} {}, ", type, LowerCamelCase(name));
        return LowerCamelCase(name);
    }

    void AddInput(const ops::OpParamDef& input) {
        const char* type = TensorTypeOf(input);
        if (input.passing == Passing::Scalar) {
            type = "const aclScalar*";
        } else if (input.passing == Passing::ScalarList) {
            type = "const aclScalarList*";
        } else if (takesArrays_ && ArrayTypeOf(input) != nullptr) {
            type = ArrayTypeOf(input);
        }
        tensors_.push_back(
            Parameter(input.version, type, input.name + (input.option == ops::OPTIONAL ? "_optional" : "")));
    }

    /// aclnn has no type for a list of lists, which therefore keeps its default.
    void AddAttribute(const ops::OpAttrDef& attribute) {
        static constexpr std::array<const char*, std::variant_size_v<gert::RuntimeAttrs::Value>> kTypes{
            "int64_t",
            "double",
            "bool",
            "const char*",
            "const aclIntArray*",
            "const aclFloatArray*",
            "const aclBoolArray*",
            nullptr};
        attributes_.push_back(Parameter(attribute.version, kTypes.at(attribute.value.index()), attribute.name));
    }

    const detail::ChipOperator& op_;
    uint32_t version_;
    bool takesArrays_;
    std::string parameters_;
    std::vector<std::string> tensors_;
    std::vector<std::string> attributes_;
};

uint32_t LatestVersion(const detail::ChipOperator& op) {
    uint32_t latest = 0;
    for (const ops::OpParamDef& tensor : op.tensors) {
        latest = std::max(latest, tensor.version);
    }
    for (const ops::OpAttrDef& attribute : op.attributes) {
        latest = std::max(latest, attribute.version);
    }
    return latest;
}

/// Leaves a file that has this content alone, so that nothing is rebuilt for it.
void UpdateFile(const std::filesystem::path& path, const std::string& content) {
    if (!std::filesystem::exists(path) || ReadWholeFile(path) != content) {
        WriteWholeFile(path, content);
    }
}

void WriteFunctionsOf(const detail::ChipOperator& op, const std::filesystem::path& folder) {
    std::string declarations;
    std::string definitions;
    const auto add = [&](const std::string& declaration, const std::string& body) {
        declarations += fmt::format("__attribute__((visibility(\"default\"))) {};\n", declaration);
        definitions += fmt::format("\n{} {{\n    {}\n}}\n", declaration, body);
    };
    for (uint32_t version = 0; version <= LatestVersion(op); ++version) {
        const std::string name = "aclnn" + op.type + (version > 0 ? fmt::format("V{}", version) : "");
        const PreparingFunction usual(op, version, true);
        add(usual.Declaration(name), usual.Body());
        if (std::any_of(op.tensors.begin(), op.tensors.end(), ArrayTypeOf)) {
            const PreparingFunction withTensors(op, version, false);
            add(withTensors.Declaration(name + "Tensor"), withTensors.Body());
        }
        add(fmt::format(
                "aclnnStatus {}(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)",
                name),
            fmt::format(
                "return cubegroup::detail::LaunchAclnnCall(\"{}\", workspace, workspaceSize, executor, stream);",
                op.type));
    }
    const std::string stem = "aclnn_" + detail::SnakeCase(op.type);
    const std::string note = fmt::format("// Generated by cubegroup-c++ from the definition of {}.\n", op.type);
    UpdateFile(
        folder / (stem + ".h"),
        fmt::format("{}#pragma once\n\n#include \"aclnn/acl_meta.h\"\n\nextern \"C\" {{\n{}}}\n", note, declarations));
    UpdateFile(folder / (stem + ".cpp"), fmt::format("{}#include \"{}.h\"\n{}", note, stem, definitions));
}

}  // namespace

void GenerateAclnn(const Invocation& invocation, const std::filesystem::path& folder) {
    ScratchFolder scratch;
    std::error_code failure;  // Writing into it says why.
    std::filesystem::create_directories(folder, failure);
    std::string list;
    for (const Invocation::Input& input : invocation.inputs) {
        if (!input.isSource) {
            continue;
        }
        for (const detail::ChipOperator& op : LoadOperatorsIn(input.text, invocation, scratch)) {
            WriteFunctionsOf(op, folder);
            list += fmt::format("{}|{}|{}\n", op.type, op.kernelFile, std::filesystem::absolute(input.text).string());
        }
    }
    if (list.empty()) {
        throw UsageError("--op-generate needs a source with OP_ADD in it");
    }
    UpdateFile(folder / "operators.txt", list);
}

}  // namespace cubegroup::apps
