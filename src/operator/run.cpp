#include "cubegroup/operator/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "host/default_device.h"
#include "host/kernel_registry.h"
#include "operator/registry.h"

namespace cubegroup {
namespace {

using detail::OperatorDefinition;
using detail::OperatorNode;

const OperatorDefinition& DefinitionOf(const std::string& type) {
    const auto found = detail::RegisteredOperators().find(type);
    if (found == detail::RegisteredOperators().end()) {
        throw UsageError(fmt::format(
            "no operator is called '{}': its op_host file, with OP_ADD({}), must be in the program", type, type));
    }
    return found->second;
}

void CheckInputs(const OperatorDefinition& definition, const std::vector<HostTensor>& inputs) {
    if (inputs.size() > definition.inputs.size()) {
        throw UsageError(
            fmt::format("{} has {} inputs, not {}", definition.type, definition.inputs.size(), inputs.size()));
    }
    for (size_t index = 0; index < definition.inputs.size(); ++index) {
        const std::string& name = definition.inputs[index].name;
        if (index >= inputs.size() || inputs[index].type == ge::DT_UNDEFINED) {
            if (definition.inputs[index].required) {
                throw UsageError(fmt::format("{} needs its input '{}'", definition.type, name));
            }
        } else if (const HostTensor& input = inputs[index];
                   input.shape.GetShapeSize() != std::ssize(input.bytes) / ge::GetSizeByDataType(input.type)) {
            throw UsageError(fmt::format("the input '{}' has {} elements, and its shape says {}", name,
                                         std::ssize(input.bytes) / ge::GetSizeByDataType(input.type),
                                         input.shape.GetShapeSize()));
        }
    }
}

gert::RuntimeAttrs::Value AsAttributeType(const ops::OpAttrDef& attribute, const OperatorOptions::Attribute& given) {
    const bool wantsFloat = std::holds_alternative<float>(attribute.value);
    gert::RuntimeAttrs::Value value = std::visit(
        [&]<class T>(const T& plain) -> gert::RuntimeAttrs::Value {
            if constexpr (std::is_same_v<T, double>) {
                return static_cast<float>(plain);
            } else if constexpr (std::is_same_v<T, int64_t>) {
                return wantsFloat ? gert::RuntimeAttrs::Value(static_cast<float>(plain)) : plain;
            } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::string>) {
                return plain;
            } else {
                return gert::TypedContinuousVector(plain);
            }
        },
        given);
    if (value.index() != attribute.value.index()) {
        static constexpr std::array kNames{"an integer", "a number",           "a bool",
                                           "a string",   "a list of integers", "a list of floats"};
        throw UsageError(
            fmt::format("the attribute '{}' must be {}", attribute.name, kNames.at(attribute.value.index())));
    }
    return value;
}

gert::RuntimeAttrs AttributesOf(const OperatorDefinition& definition,
                                std::map<std::string, OperatorOptions::Attribute> given) {
    std::vector<gert::RuntimeAttrs::Value> values;
    for (const ops::OpAttrDef& attribute : definition.attributes) {
        const auto found = given.extract(attribute.name);
        if (!found && attribute.required && !attribute.hasDefault) {
            throw UsageError(fmt::format("{} needs its attribute '{}'", definition.type, attribute.name));
        }
        values.push_back(found ? AsAttributeType(attribute, found.mapped()) : attribute.value);
    }
    if (!given.empty()) {
        throw UsageError(fmt::format("{} has no attribute '{}'", definition.type, given.begin()->first));
    }
    return gert::RuntimeAttrs(std::move(values));
}

/// Gives the node the combination's tensors. False unless they have its types.
bool TryCombination(const OperatorDefinition& definition, const std::vector<HostTensor>& inputs, size_t combination,
                    OperatorNode& node) {
    node.inputs.assign(definition.inputs.size(), std::nullopt);
    for (size_t index = 0; index < inputs.size(); ++index) {
        if (const HostTensor& input = inputs[index]; input.type != ge::DT_UNDEFINED) {
            if (input.type != detail::TypeIn(definition.inputs[index], combination)) {
                return false;
            }
            node.inputs[index].emplace(input.shape, input.type, detail::FormatIn(definition.inputs[index], combination),
                                       input.bytes.data());
        }
    }
    node.outputs.clear();
    for (const ops::OpParamDef& output : definition.outputs) {
        node.outputs.emplace_back(
            gert::Tensor({}, detail::TypeIn(output, combination), detail::FormatIn(output, combination), nullptr));
    }
    if (gert::InferDataTypeContext context(node);
        definition.inferDataType != nullptr && definition.inferDataType(&context) != ge::GRAPH_SUCCESS) {
        throw UsageError(fmt::format("the InferDataType function of {} failed", definition.type));
    }
    return std::equal(node.outputs.begin(), node.outputs.end(), definition.outputs.begin(),
                      [&](const auto& tensor, const auto& output) {
                          return tensor->GetDataType() == detail::TypeIn(output, combination);
                      });
}

size_t ChooseCombination(const OperatorDefinition& definition, const std::vector<HostTensor>& inputs,
                         OperatorNode& node) {
    for (size_t combination = 0; combination < detail::CombinationCount(definition); ++combination) {
        if (TryCombination(definition, inputs, combination, node)) {
            return combination;
        }
    }
    std::vector<const char*> names;
    std::transform(inputs.begin(), inputs.end(), std::back_inserter(names),
                   [](auto& input) { return detail::CppNameOf(input.type); });
    throw UsageError(fmt::format("the OpDef of {} has no combination of data types for the inputs ({})",
                                 definition.type, fmt::join(names, ", ")));
}

void ShapeOutputs(const OperatorDefinition& definition, const std::vector<gert::Shape>& given, OperatorNode& node) {
    gert::InferShapeContext context(node);
    if (given.size() == node.outputs.size()) {
        for (size_t index = 0; index < given.size(); ++index) {
            *context.GetOutputShape(index) = given[index];
        }
    } else if (!given.empty() || definition.inferShape == nullptr) {
        throw UsageError(fmt::format("{} needs an InferShape function, or outputShapes with {} shapes", definition.type,
                                     node.outputs.size()));
    } else if (definition.inferShape(&context) != ge::GRAPH_SUCCESS) {
        throw UsageError(fmt::format("the InferShape function of {} failed", definition.type));
    }
    for (const std::optional<gert::Tensor>& output : node.outputs) {
        if (output->GetShapeSize() < 0 || output->GetShapeSize() > INT64_MAX / 8) {
            throw UsageError(fmt::format("an output of {} has a negative or vast extent", definition.type));
        }
    }
}

void RunTilingFunction(const OperatorDefinition& definition, OperatorNode& node) {
    gert::TilingContext context(node);
    const char* problem = nullptr;
    if (definition.core.tiling == nullptr) {
        problem = "is missing: call AICore().SetTiling";
    } else if (definition.core.tiling(&context) != ge::GRAPH_SUCCESS) {
        problem = "failed";
    } else if (node.blocks == 0) {
        problem = "did not call SetBlockDim with a positive number";
    } else if (const auto* saved = static_cast<const char*>(node.tiling.GetData());
               node.tiling.GetDataSize() == 0 &&
               std::any_of(saved, saved + node.tiling.GetCapacity(), [](char byte) { return byte != 0; })) {
        problem = "saved tiling data, and did not call SetDataSize";
    } else if (node.tiling.GetDataSize() > node.tiling.GetCapacity()) {
        problem = "set a data size beyond the buffer's capacity";
    }
    if (problem != nullptr) {
        throw UsageError(fmt::format("the tiling function of {} {}", definition.type, problem));
    }
}

/// The kernel's arguments, each a new allocation or null.
class KernelArguments {
public:
    void AddNull() { arguments_.push_back({detail::StubArgument::Kind::Pointer}); }

    const std::byte* Add(size_t bytes, const void* content = nullptr, bool isWorkspace = false) {
        void* gm = detail::AllocateDefaultGm(bytes, isWorkspace);
        allocations_.emplace_back(gm, [](void* start) { detail::DefaultDevice().Memory()->Free(start); });
        if (content != nullptr) {
            std::memcpy(gm, content, bytes);
        }
        arguments_.push_back({detail::StubArgument::Kind::Pointer, gm});
        return static_cast<std::byte*>(gm);
    }

    const std::vector<detail::StubArgument>& List() const { return arguments_; }

private:
    std::vector<std::unique_ptr<void, void (*)(void*)>> allocations_;
    std::vector<detail::StubArgument> arguments_;
};

}  // namespace

void HostTensor::RequireType(ge::DataType wanted) const {
    if (wanted != type) {
        throw UsageError(
            fmt::format("the tensor holds {}, not {}", detail::CppNameOf(type), detail::CppNameOf(wanted)));
    }
}

OperatorResult RunOperator(const std::string& type, const std::vector<HostTensor>& inputs,
                           const OperatorOptions& options) {
    const OperatorDefinition& definition = DefinitionOf(type);
    CheckInputs(definition, inputs);
    OperatorNode node;
    node.type = type;
    node.platform = platform_ascendc::PlatformAscendC(nullptr).Chip();
    node.attributes = AttributesOf(definition, options.attributes);
    const size_t combination = ChooseCombination(definition, inputs, node);
    const std::string kernel = detail::KernelNameOf(definition);
    const detail::KernelStub stub = detail::FindKernelStub(kernel, combination);
    if (stub == nullptr) {
        throw UsageError(
            fmt::format("{} has no kernel: the program needs its op_kernel file, with `__global__ void {}(...)`, "
                        "compiled by cubegroup-c++",
                        type, kernel));
    }
    ShapeOutputs(definition, options.outputShapes, node);
    RunTilingFunction(definition, node);

    const auto* tiling = static_cast<const std::byte*>(node.tiling.GetData());
    OperatorResult result{{},
                          node.blocks,
                          node.tilingKey,
                          {tiling, tiling + node.tiling.GetDataSize()},
                          std::accumulate(std::begin(node.workspaceBytes), std::end(node.workspaceBytes), size_t{0})};
    KernelArguments arguments;
    for (const std::optional<gert::Tensor>& input : node.inputs) {
        input ? static_cast<void>(arguments.Add(input->GetSize(), input->GetData<void>())) : arguments.AddNull();
    }
    std::vector<const std::byte*> outputs;
    for (const std::optional<gert::Tensor>& output : node.outputs) {
        outputs.push_back(arguments.Add(output->GetSize()));
    }
    arguments.Add(result.workspaceBytes, nullptr, true);
    arguments.Add(result.tiling.size(), tiling);

    detail::LaunchConfig config(node.blocks);
    config.tilingKey = node.tilingKey;
    config.throws = true;
    stub({kernel.c_str(), config, arguments.List().data(), arguments.List().size()});

    for (size_t index = 0; index < outputs.size(); ++index) {
        HostTensor& output = result.outputs.emplace_back();
        output.type = node.outputs[index]->GetDataType();
        output.shape = node.outputs[index]->GetStorageShape();
        output.bytes.assign(outputs[index], outputs[index] + node.outputs[index]->GetSize());
    }
    return result;
}

}  // namespace cubegroup
