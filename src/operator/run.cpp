#include "cubegroup/operator/run.h"

#include <fmt/format.h>

#include "host/host_errors.h"
#include "operator/data_type_names.h"
#include "operator/operator_run.h"

namespace cubegroup {
namespace {

using detail::ChipOperator;
using detail::OperatorRun;
using detail::OperatorTensors;

/// Stands for the format of an input that states none, until a combination gives it one.
constexpr ge::Format kAnyFormat = ge::FORMAT_ALL;

gert::Tensor ViewOfInput(const std::string& name, const HostTensor& input) {
    const int64_t bytes = ge::GetSizeInBytes(input.shape.GetShapeSize(), input.type);
    if (bytes != std::ssize(input.bytes)) {
        const int64_t bitsEach = ge::GetSizeInBytes(8, input.type);
        throw UsageError(fmt::format("the input '{}' has {} elements, and its shape says {}", name,
                                     8 * std::ssize(input.bytes) / bitsEach, input.shape.GetShapeSize()));
    }
    return {input.shape, input.type, input.format.value_or(kAnyFormat), input.bytes.data()};
}

std::vector<gert::Tensor> MembersOfInput(const ChipOperator& op, const ops::OpParamDef& definition,
                                         const HostTensor& input) {
    if (!input.members.empty() && definition.option != ops::DYNAMIC) {
        throw UsageError(fmt::format("the input '{}' of {} is one tensor, not a list", definition.name, op.type));
    }
    std::vector<gert::Tensor> members;
    for (const HostTensor& member : input.members) {
        members.push_back(ViewOfInput(definition.name, member));
    }
    if (input.type != ge::DT_UNDEFINED) {
        members.push_back(ViewOfInput(definition.name, input));
    }
    if (members.empty() && definition.option == ops::REQUIRED) {
        throw UsageError(fmt::format("{} needs its input '{}'", op.type, definition.name));
    }
    return members;
}

size_t CountOfOutput(const ChipOperator& op, const ops::OpParamDef& output, const OperatorOptions& options) {
    if (output.option != ops::DYNAMIC) {
        return 1;
    }
    if (!options.outputCounts.contains(output.name)) {
        throw UsageError(
            fmt::format("the output '{}' of {} is a list, so outputCounts must give its length", output.name, op.type));
    }
    return options.outputCounts.at(output.name);
}

/// The inputs, and outputs that have no type or shape yet.
OperatorTensors GivenTensors(const ChipOperator& op, const std::vector<HostTensor>& inputs,
                             const OperatorOptions& options) {
    if (inputs.size() > op.inputCount) {
        throw UsageError(fmt::format("{} has {} inputs, not {}", op.type, op.inputCount, inputs.size()));
    }
    const size_t outputCount = op.tensors.size() - op.inputCount;
    if (!options.outputTypes.empty() && options.outputTypes.size() != outputCount) {
        throw UsageError(
            fmt::format("{} has {} outputs, and outputTypes has {}", op.type, outputCount, options.outputTypes.size()));
    }
    const HostTensor absent;
    OperatorTensors tensors;
    for (size_t index = 0; index < op.inputCount; ++index) {
        tensors.push_back(MembersOfInput(op, op.tensors[index], index < inputs.size() ? inputs[index] : absent));
    }
    for (size_t index = 0; index < outputCount; ++index) {
        const ge::DataType type = options.outputTypes.empty() ? ge::DT_UNDEFINED : options.outputTypes[index];
        tensors.emplace_back(CountOfOutput(op, op.tensors[op.inputCount + index], options),
                             gert::Tensor({}, type, kAnyFormat, nullptr));
    }
    return tensors;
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
            } else if constexpr (std::is_same_v<T, std::vector<bool>>) {
                return gert::TypedContinuousVector(std::vector<uint8_t>(plain.begin(), plain.end()));
            } else if constexpr (std::is_same_v<T, std::vector<std::vector<int64_t>>>) {
                return gert::ContinuousVectorVector(plain);
            } else {
                return gert::TypedContinuousVector(plain);
            }
        },
        given);
    if (value.index() != attribute.value.index()) {
        static constexpr std::array kNames{"an integer",      "a number",           "a bool",
                                           "a string",        "a list of integers", "a list of floats",
                                           "a list of bools", "a list of lists"};
        throw UsageError(
            fmt::format("the attribute '{}' must be {}", attribute.name, kNames.at(attribute.value.index())));
    }
    return value;
}

gert::RuntimeAttrs AttributesOf(const ChipOperator& op, std::map<std::string, OperatorOptions::Attribute> given) {
    std::vector<gert::RuntimeAttrs::Value> values;
    for (const ops::OpAttrDef& attribute : op.attributes) {
        const auto found = given.extract(attribute.name);
        if (!found && attribute.required && !attribute.hasDefault) {
            throw UsageError(fmt::format("{} needs its attribute '{}'", op.type, attribute.name));
        }
        values.push_back(found ? AsAttributeType(attribute, found.mapped()) : attribute.value);
    }
    if (!given.empty()) {
        throw UsageError(fmt::format("{} has no attribute '{}'", op.type, given.begin()->first));
    }
    return gert::RuntimeAttrs(std::move(values));
}

/// Fills in what the tensors leave open. False if they state something else than the combination has.
bool Adopt(const detail::Combination& combination, OperatorTensors& tensors) {
    for (size_t index = 0; index < tensors.size(); ++index) {
        const auto [type, format] = combination[index];
        for (gert::Tensor& tensor : tensors[index]) {
            if ((tensor.GetDataType() != type && tensor.GetDataType() != ge::DT_UNDEFINED) ||
                (tensor.GetStorageFormat() != format && tensor.GetStorageFormat() != kAnyFormat)) {
                return false;
            }
            tensor.SetDataType(type);
            tensor.SetStorageFormat(format);
        }
    }
    return true;
}

/// The node's outputs, as its host functions have left them.
void TakeOutputs(OperatorRun& run, OperatorTensors& tensors) {
    const size_t first = run.Operator().inputCount;
    for (size_t index = first; index < tensors.size(); ++index) {
        for (size_t member = 0; member < tensors[index].size(); ++member) {
            tensors[index][member] = *run.Node().outputs.Member(index - first, member);
        }
    }
}

void InferTypes(OperatorRun& run, OperatorTensors& tensors) {
    const ChipOperator& op = run.Operator();
    run.SetTensors(tensors);
    if (gert::InferDataTypeContext context(run.Node());
        op.functions.inferDataType != nullptr && op.functions.inferDataType(&context) != ge::GRAPH_SUCCESS) {
        throw UsageError(fmt::format("the InferDataType function of {} failed", op.type));
    }
    TakeOutputs(run, tensors);
    // aclnn never calls that function, so it may be wrong about an output that is also an input.
    for (size_t index = op.inputCount; index < tensors.size(); ++index) {
        if (const std::optional<size_t> input = op.InputSharedWith(index); input && !tensors[*input].empty()) {
            for (gert::Tensor& output : tensors[index]) {
                output.SetDataType(tensors[*input].front().GetDataType());
            }
        }
    }
}

size_t ChooseCombination(OperatorRun& run, bool infersTypes, OperatorTensors& tensors) {
    const ChipOperator& op = run.Operator();
    for (size_t index = 0; index < op.combinations.size(); ++index) {
        OperatorTensors trial = tensors;
        if (!Adopt(op.combinations[index], trial)) {
            continue;
        }
        if (infersTypes) {
            InferTypes(run, trial);
        }
        if (Adopt(op.combinations[index], trial)) {
            tensors = std::move(trial);
            return index;
        }
    }
    for (std::vector<gert::Tensor>& members : tensors) {
        if (!members.empty() && members[0].GetStorageFormat() == kAnyFormat) {
            members[0].SetStorageFormat(ge::FORMAT_ND);
        }
    }
    throw UsageError(fmt::format("the OpDef of {} has no combination of data types for the inputs ({})", op.type,
                                 detail::DescribeTypes(tensors, op.inputCount)));
}

/// False unless each output follows an input's shape, or is an input.
bool FollowShapes(const ChipOperator& op, OperatorTensors& tensors) {
    for (size_t index = op.inputCount; index < tensors.size(); ++index) {
        const std::string* followed = detail::FollowedInput(op.tensors[index], ops::FollowType::SHAPE);
        const std::optional<size_t> input = followed != nullptr ? op.InputNamed(*followed) : op.InputSharedWith(index);
        if (!input || tensors[*input].size() != tensors[index].size()) {
            return false;
        }
        for (size_t member = 0; member < tensors[index].size(); ++member) {
            tensors[index][member].GetShape() = tensors[*input][member].GetShape();
        }
    }
    return true;
}

/// An output whose shape the kernel gives has the greatest shape of its range until then.
void BoundComputedShapes(OperatorRun& run) {
    const ChipOperator& op = run.Operator();
    gert::InferShapeRangeContext context(run.Node());
    for (size_t index = op.inputCount; index < op.tensors.size(); ++index) {
        if (!op.tensors[index].kernelGivesShape || op.functions.inferShapeRange == nullptr) {
            continue;
        }
        if (op.functions.inferShapeRange(&context) != ge::GRAPH_SUCCESS) {
            throw UsageError(fmt::format("the InferShapeRange function of {} failed", op.type));
        }
        const size_t place = run.Node().outputs.Entry(index - op.inputCount)->GetInstanceStart();
        run.Node().outputs.At(place)->GetShape() = gert::StorageShape(*context.GetOutputShapeRange(place)->GetMax());
    }
}

void ShapeOutputs(OperatorRun& run, const std::vector<gert::Shape>& given, OperatorTensors& tensors) {
    const ChipOperator& op = run.Operator();
    std::vector<gert::Tensor*> outputs;
    for (size_t index = op.inputCount; index < tensors.size(); ++index) {
        for (gert::Tensor& output : tensors[index]) {
            outputs.push_back(&output);
        }
    }
    if (given.size() == outputs.size()) {
        for (size_t index = 0; index < given.size(); ++index) {
            outputs[index]->GetShape() = gert::StorageShape(given[index]);
        }
    } else if (given.empty() && op.functions.inferShape != nullptr) {
        run.SetTensors(tensors);
        if (gert::InferShapeContext context(run.Node()); op.functions.inferShape(&context) != ge::GRAPH_SUCCESS) {
            throw UsageError(fmt::format("the InferShape function of {} failed", op.type));
        }
        BoundComputedShapes(run);
        TakeOutputs(run, tensors);
    } else if (!given.empty() || !FollowShapes(op, tensors)) {
        throw UsageError(
            fmt::format("{} needs an InferShape function, or outputShapes with {} shapes", op.type, outputs.size()));
    }
    for (const gert::Tensor* output : outputs) {
        const std::vector<int64_t>& extents = output->GetStorageShape().Extents();
        if (ge::GetSizeInBytes(output->GetShapeSize(), output->GetDataType()) < 0 ||
            std::any_of(extents.begin(), extents.end(), [](int64_t extent) { return extent < 0; })) {
            throw UsageError(fmt::format("an output of {} has a negative or vast extent", op.type));
        }
    }
}

void MoveToGm(const ChipOperator& op, detail::TemporaryGm& gm, OperatorTensors& tensors) {
    for (size_t index = 0; index < tensors.size(); ++index) {
        const std::optional<size_t> shared = op.InputSharedWith(index);
        for (size_t member = 0; member < tensors[index].size(); ++member) {
            gert::Tensor& tensor = tensors[index][member];
            const bool isInPlace =
                shared && member < tensors[*shared].size() && tensors[*shared][member].GetSize() == tensor.GetSize();
            tensor = detail::MovedTo(tensor, isInPlace ? tensors[*shared][member].GetAddr()
                                                       : gm.Allocate(tensor.GetSize(), tensor.GetAddr()));
        }
    }
}

HostTensor CopyToHost(const gert::Tensor& tensor) {
    HostTensor copy;
    copy.type = tensor.GetDataType();
    copy.shape = tensor.GetStorageShape();
    copy.bytes.assign(tensor.GetData<std::byte>(), tensor.GetData<std::byte>() + tensor.GetSize());
    return copy;
}

/// The first release gave a kernel the whole workspace, so one that it could run may use all that it asked for.
size_t SpareWorkspaceBytes(const OperatorRun& run) {
    const bool mayUseAll = run.Operator().definitionHasTiling && !run.KernelAsksForUserWorkspace();
    return mayUseAll && run.WorkspaceBytes() > detail::kSystemWorkspaceBytes ? detail::kSystemWorkspaceBytes : 0;
}

void WarnIfSpareIsUsed(const OperatorRun& run, const std::byte* spare) {
    constexpr size_t kWatchedBytes = 4096;
    if (std::any_of(spare, spare + kWatchedBytes, [](std::byte byte) { return byte != std::byte{0}; })) {
        detail::WarnOfHostCall(
            fmt::format("the kernel of {} wrote past its workspace; the first 16 MiB that the tiling function asks for "
                        "are the system's",
                        run.Operator().type));
    }
}

}  // namespace

void HostTensor::RequireType(ge::DataType wanted) const {
    if (wanted != type) {
        throw UsageError(fmt::format("the tensor holds {}, not {}", detail::NameOf(type), detail::NameOf(wanted)));
    }
}

OperatorResult RunOperator(const std::string& type, const std::vector<HostTensor>& inputs,
                           const OperatorOptions& options) {
    const ChipOperator op = detail::FindOperator(type);
    OperatorTensors tensors = GivenTensors(op, inputs, options);
    OperatorRun run(op, AttributesOf(op, options.attributes));
    const size_t combination = ChooseCombination(run, options.outputTypes.empty(), tensors);
    ShapeOutputs(run, options.outputShapes, tensors);
    run.SetTensors(tensors);
    run.Tile(combination);

    detail::TemporaryGm gm;
    MoveToGm(op, gm, tensors);
    const size_t spareBytes = SpareWorkspaceBytes(run);
    std::byte* workspace = gm.AllocateWorkspace(run.WorkspaceBytes() + spareBytes);
    detail::LaunchConfig config(0);
    config.throws = true;
    run.Launch(tensors, workspace, config);
    if (spareBytes > 0) {
        WarnIfSpareIsUsed(run, workspace + run.WorkspaceBytes());
    }

    const detail::OperatorNode& node = run.Node();
    const auto* tiling = static_cast<const std::byte*>(node.tiling.GetData());
    OperatorResult result{
        {}, node.blocks, node.tilingKey, {tiling, tiling + node.tiling.GetDataSize()}, run.WorkspaceBytes()};
    for (size_t index = op.inputCount; index < tensors.size(); ++index) {
        std::vector<HostTensor> members;
        std::transform(tensors[index].begin(), tensors[index].end(), std::back_inserter(members), CopyToHost);
        result.outputs.push_back(op.tensors[index].option == ops::DYNAMIC ? HostTensor::List(std::move(members))
                                                                          : std::move(members[0]));
    }
    return result;
}

}  // namespace cubegroup
