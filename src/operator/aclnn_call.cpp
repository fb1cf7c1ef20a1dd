// The two steps of an aclnn call. The first checks the arguments and tiles, and the second launches.
#include <algorithm>

#include "host/stream_capture.h"
#include "operator/aclnn_objects.h"
#include "operator/element_values.h"
#include "operator/operator_run.h"

namespace cubegroup::detail {
namespace {

using ArgumentKind = AclnnArgument::Kind;
using Strides = ops::OpParamDef::Strides;

/// What the caller gave for one tensor of the definition: views of GM, numbers on the host, or neither.
struct CallOperand {
    std::vector<std::shared_ptr<TensorView>> views;
    std::optional<HostNumbers> numbers;
    bool isScalar = false;
    std::vector<std::byte> converted;  ///< The numbers, in the combination's type.
};

CallOperand OperandOf(const AclnnArgument& argument) {
    AclnnObjects& objects = AclnnObjects::Get();
    CallOperand operand;
    if (argument.object == nullptr) {
        return operand;
    }
    if (argument.kind == ArgumentKind::Tensor) {
        operand.views.push_back(objects.tensors.Get(argument.object));
    } else if (argument.kind == ArgumentKind::TensorList) {
        const auto members = objects.tensorLists.Get(argument.object);
        for (const aclTensor* member : *members) {
            operand.views.push_back(objects.tensors.Get(member));
        }
    } else if (argument.kind == ArgumentKind::ScalarList) {
        const auto members = objects.scalarLists.Get(argument.object);
        operand.numbers = HostNumbers{ge::DT_FLOAT, {}};
        for (const aclScalar* member : *members) {
            const HostNumbers scalar = *objects.numbers.Get(member);
            operand.numbers->type = scalar.type;
            operand.numbers->values.push_back(scalar.values.at(0));
        }
    } else {
        operand.numbers = *objects.numbers.Get(argument.object);
        operand.isScalar = argument.kind == ArgumentKind::Scalar;
    }
    return operand;
}

template <class T>
gert::TypedContinuousVector<T> ListAttribute(const AclnnArgument& argument) {
    const HostNumbers numbers = *AclnnObjects::Get().numbers.Get(argument.object);
    std::vector<T> values(numbers.values.size());
    std::transform(numbers.values.begin(), numbers.values.end(), values.begin(),
                   [](long double value) { return static_cast<T>(value); });
    return gert::TypedContinuousVector<T>(std::move(values));
}

gert::RuntimeAttrs::Value AttributeValue(const ops::OpAttrDef& attribute, const AclnnArgument& argument) {
    switch (argument.kind) {
        case ArgumentKind::Absent: return attribute.value;
        case ArgumentKind::Integer: return argument.integer;
        case ArgumentKind::Bool: return argument.integer != 0;
        case ArgumentKind::Number: return static_cast<float>(argument.number);
        default: break;
    }
    if (argument.object == nullptr && attribute.required) {
        throw AclFailure(ACLNN_ERR_PARAM_NULLPTR, fmt::format("the attribute '{}' is null", attribute.name));
    }
    switch (argument.object != nullptr ? argument.kind : ArgumentKind::Absent) {
        case ArgumentKind::Text: return std::string(static_cast<const char*>(argument.object));
        case ArgumentKind::IntArray: return ListAttribute<int64_t>(argument);
        case ArgumentKind::FloatArray: return ListAttribute<float>(argument);
        case ArgumentKind::BoolArray: return ListAttribute<uint8_t>(argument);
        default: return attribute.value;
    }
}

/// A format that only names the axes, and leaves the elements in their order.
bool IsPlainFormat(ge::Format format) {
    static constexpr std::array kPlain{ge::FORMAT_ND, ge::FORMAT_NCHW, ge::FORMAT_NHWC,  ge::FORMAT_HWCN,
                                       ge::FORMAT_NC, ge::FORMAT_NCL,  ge::FORMAT_NCDHW, ge::FORMAT_NDHWC};
    return std::find(kPlain.begin(), kPlain.end(), format) != kPlain.end();
}

class Executor {
public:
    Executor(const ChipOperator& op, std::vector<CallOperand> operands, gert::RuntimeAttrs attributes)
        : run_(op, std::move(attributes)), operands_(std::move(operands)) {}

    const ChipOperator& Operator() const { return run_.Operator(); }
    size_t WorkspaceBytes() const { return run_.WorkspaceBytes(); }
    bool IsRepeatable() const { return isRepeatable_; }
    void MakeRepeatable() { isRepeatable_ = true; }

    void Prepare() {
        for (size_t index = 0; index < operands_.size(); ++index) {
            CheckOperand(Operator().tensors[index], operands_[index]);
        }
        const size_t combination = ChooseCombination();
        for (size_t index = 0; index < operands_.size(); ++index) {
            if (CallOperand& operand = operands_[index]; operand.numbers) {
                operand.numbers->type = Operator().combinations[combination][index].type;
                operand.converted = StoreElements(operand.numbers->type, operand.numbers->values);
            }
        }
        if (HasWork()) {
            run_.SetTensors(Tensors());
            try {
                run_.Tile(combination);
            } catch (const UsageError& error) {
                throw AclFailure(ACLNN_ERR_INNER_TILING_ERROR, error.what());
            }
        }
    }

    aclError Launch(std::byte* workspace, aclrtStream stream) {
        if (!HasWork()) {
            return ACL_SUCCESS;
        }
        TemporaryGm gm;
        OperatorTensors tensors = Tensors();
        std::map<const TensorView*, std::byte*> denseCopies;
        for (size_t index = 0; index < operands_.size(); ++index) {
            MoveToDenseGm(index, gm, denseCopies, tensors[index]);
        }
        const aclError status = run_.Launch(tensors, workspace, LaunchConfig(0, 0, stream));
        for (size_t index = Operator().inputCount; index < operands_.size() && status == ACL_SUCCESS; ++index) {
            for (size_t member = 0; member < operands_[index].views.size(); ++member) {
                TensorView& view = *operands_[index].views[member];
                if (denseCopies.contains(&view)) {
                    view.Scatter(denseCopies[&view]);
                }
                if (Operator().tensors[index].kernelGivesShape) {
                    view.shape = view.storageShape = tensors[index][member].GetStorageShape();
                    view.strides = ContiguousStrides(view.shape);
                }
            }
        }
        return status;
    }

private:
    static void CheckOperand(const ops::OpParamDef& definition, const CallOperand& operand) {
        if (definition.option == ops::REQUIRED && operand.views.empty() && !operand.numbers) {
            throw AclFailure(ACLNN_ERR_PARAM_NULLPTR,
                             fmt::format("'{}' is null, and is not optional", definition.name));
        }
        for (const auto& view : operand.views) {
            if (definition.strides == Strides::Refused && !view->IsContiguous()) {
                throw UsageError(fmt::format(
                    "'{}' is not contiguous, and its definition has neither AutoContiguous nor IgnoreContiguous",
                    definition.name));
            }
        }
    }

    bool HasWork() const {
        bool hasOutputs = false;
        for (size_t index = Operator().inputCount; index < operands_.size(); ++index) {
            for (const auto& view : operands_[index].views) {
                if (view->shape.GetShapeSize() > 0) {
                    return true;
                }
                hasOutputs = true;
            }
        }
        return !hasOutputs || Operator().launchesForEmptyOutputs;
    }

    bool Fits(const Combination& combination, size_t index, bool exactly) const {
        const ops::OpParamDef& definition = Operator().tensors[index];
        const TensorType wanted = combination[index];
        if (const std::optional<HostNumbers>& numbers = operands_[index].numbers) {
            if (definition.passing == ops::OpParamDef::Passing::Array && !exactly) {
                return true;
            }
            if (!definition.scalarTypeSource.empty()) {
                return wanted.type == combination[Operator().InputNamed(definition.scalarTypeSource)].type;
            }
            return wanted.type == (definition.scalarType != ge::DT_UNDEFINED ? definition.scalarType : numbers->type);
        }
        return std::all_of(operands_[index].views.begin(), operands_[index].views.end(), [&](const auto& view) {
            return view->type == wanted.type &&
                   (view->format == wanted.format ||
                    (!exactly && IsPlainFormat(view->format) && IsPlainFormat(wanted.format)));
        });
    }

    size_t ChooseCombination() const {
        const std::vector<Combination>& combinations = Operator().combinations;
        for (const bool exactly : {true, Operator().matchesFormatsStrictly}) {
            for (size_t candidate = 0; candidate < combinations.size(); ++candidate) {
                size_t index = 0;
                while (index < operands_.size() && Fits(combinations[candidate], index, exactly)) {
                    ++index;
                }
                if (index == operands_.size()) {
                    return candidate;
                }
            }
        }
        throw UsageError(fmt::format("the OpDef has no combination of data types for ({})",
                                     DescribeTypes(Tensors(), operands_.size())));
    }

    static gert::Tensor TensorOf(const ops::OpParamDef& definition, const TensorView& view) {
        gert::Tensor tensor(view.shape, view.type, view.format, view.FirstElement(), gert::kOnDeviceHbm);
        const bool isPassedAsView = definition.strides == Strides::PassedOn && !view.IsContiguous();
        if (isPassedAsView || !IsPlainFormat(view.format)) {
            tensor.GetShape().MutableOriginShape() = view.shape;
            tensor.GetShape().MutableStorageShape() = view.storageShape;
        }
        for (size_t axis = 0; isPassedAsView && axis < view.strides.size(); ++axis) {
            tensor.MutableStride().AppendDim(view.strides[axis]);
        }
        return tensor;
    }

    OperatorTensors Tensors() const {
        OperatorTensors tensors(operands_.size());
        for (size_t index = 0; index < operands_.size(); ++index) {
            const CallOperand& operand = operands_[index];
            for (const auto& view : operand.views) {
                tensors[index].push_back(TensorOf(Operator().tensors[index], *view));
            }
            if (operand.numbers) {
                const gert::Shape shape =
                    operand.isScalar ? gert::Shape() : gert::Shape{std::ssize(operand.numbers->values)};
                tensors[index].emplace_back(shape, operand.numbers->type, ge::FORMAT_ND, operand.converted.data());
            }
        }
        return tensors;
    }

    /// Gives numbers a place in GM, and a strided view a dense copy unless the kernel takes it as it is.
    void MoveToDenseGm(size_t index, TemporaryGm& gm, std::map<const TensorView*, std::byte*>& denseCopies,
                       std::vector<gert::Tensor>& tensors) const {
        const ops::OpParamDef& definition = Operator().tensors[index];
        const CallOperand& operand = operands_[index];
        if (operand.numbers) {
            tensors[0] = MovedTo(tensors[0], gm.Allocate(operand.converted.size(), operand.converted.data()));
        }
        for (size_t member = 0; member < operand.views.size(); ++member) {
            const TensorView& view = *operand.views[member];
            view.RequireInGm(definition.name);
            if (view.IsContiguous() || definition.strides == Strides::PassedOn) {
                continue;
            }
            if (!denseCopies.contains(&view)) {
                denseCopies[&view] = gm.Allocate(tensors[member].GetSize());
                view.Gather(denseCopies[&view]);
            }
            tensors[member] = MovedTo(tensors[member], denseCopies[&view]);
        }
    }

    OperatorRun run_;
    std::vector<CallOperand> operands_;
    bool isRepeatable_ = false;
};

HandleTable<aclOpExecutor, Executor>& Executors() {
    static auto* const executors =
        new HandleTable<aclOpExecutor, Executor>("executor, which serves one launch unless it is repeatable,");
    return *executors;
}

aclnnStatus MoveTensor(const char* name, aclOpExecutor* executor, const aclTensor* tensor, void* address) {
    return AclnnCall(name, [&] {
        Executors().Get(executor);
        AclnnObjects::Get().tensors.Get(tensor)->storage = static_cast<std::byte*>(address);
    });
}

}  // namespace

aclnnStatus PrepareAclnnCall(const char* type, std::initializer_list<AclnnArgument> tensors,
                             std::initializer_list<AclnnArgument> attributes, uint64_t* workspaceSize,
                             aclOpExecutor** executor) {
    return AclnnCall(fmt::format("aclnn{}GetWorkspaceSize", type).c_str(), [&] {
        uint64_t& bytes = ResultAt(workspaceSize);
        aclOpExecutor*& handle = ResultAt(executor);
        handle = nullptr;
        ChipOperator op = FindOperator(type);
        if (tensors.size() != op.tensors.size() || attributes.size() != op.attributes.size()) {
            throw UsageError("the function was generated from another definition of the operator; generate it again");
        }
        std::vector<CallOperand> operands;
        for (const AclnnArgument& argument : tensors) {
            if (const std::optional<size_t> input = op.InputSharedWith(operands.size())) {
                op.tensors[operands.size()].strides = op.tensors[*input].strides;
            }
            operands.push_back(OperandOf(argument));
        }
        std::vector<gert::RuntimeAttrs::Value> values;
        for (const AclnnArgument& argument : attributes) {
            values.push_back(AttributeValue(op.attributes[values.size()], argument));
        }
        Executor prepared(op, std::move(operands), gert::RuntimeAttrs(std::move(values)));
        prepared.Prepare();
        bytes = prepared.WorkspaceBytes();
        handle = Executors().Add(std::move(prepared));
    });
}

aclnnStatus LaunchAclnnCall(const char* type, void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream) {
    return AclnnCall(fmt::format("aclnn{}", type).c_str(), [&] {
        RequireStream(stream);
        const std::shared_ptr<Executor> prepared = Executors().Get(executor);
        if (prepared->Operator().type != type) {
            throw UsageError(fmt::format("the executor is for {}", prepared->Operator().type));
        }
        const size_t needed = prepared->WorkspaceBytes();
        if (needed > 0 && (workspace == nullptr || workspaceSize < needed)) {
            throw UsageError(fmt::format("the workspace has {} bytes, and the operator needs {}",
                                         workspace != nullptr ? workspaceSize : 0, needed));
        }
        if (!prepared->IsRepeatable()) {
            Executors().Remove(executor);
        }
        const auto launch = [prepared, workspace](aclrtStream runner) -> aclError {
            return prepared->Launch(static_cast<std::byte*>(workspace), runner);
        };
        if (IsCaptured(stream)) {
            CaptureTask(stream, type, launch);
            return ACL_SUCCESS;
        }
        return launch(stream);
    });
}

}  // namespace cubegroup::detail

using namespace cubegroup::detail;

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
    return AclnnCall("aclSetAclOpExecutorRepeatable", [&] { Executors().Get(executor)->MakeRepeatable(); });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
    return AclnnCall("aclDestroyAclOpExecutor", [&] {
        Executors().Get(executor);
        Executors().Remove(executor);
    });
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor, void* addr) {
    return MoveTensor("aclSetInputTensorAddr", executor, tensor, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor, void* addr) {
    return MoveTensor("aclSetOutputTensorAddr", executor, tensor, addr);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor, void* addr) {
    return MoveTensor("aclSetTensorAddr", executor, tensor, addr);
}
