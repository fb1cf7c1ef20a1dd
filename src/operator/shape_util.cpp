#include "cubegroup/operator/shape_util.h"

#include "cubegroup/operator/log.h"

namespace Ops::Base {
namespace {

/// An unknown extent may turn out to be 1, or the other's.
std::optional<int64_t> BroadcastExtent(int64_t first, int64_t second) {
    if (first == second || second == 1) {
        return first;
    }
    if (first == 1 || first == ge::UNKNOWN_DIM) {
        return second;
    }
    return second == ge::UNKNOWN_DIM ? std::optional(first) : std::nullopt;
}

}  // namespace

void SetUnknownRank(gert::Shape& shape) {
    shape = {ge::UNKNOWN_DIM_NUM};
}

bool IsUnknownRank(const gert::Shape& shape) {
    return shape == gert::Shape{ge::UNKNOWN_DIM_NUM};
}

void SetUnknownShape(int64_t rank, gert::Shape& shape) {
    shape = gert::Shape(std::vector(static_cast<size_t>(std::max<int64_t>(rank, 0)), ge::UNKNOWN_DIM));
}

bool IsUnknownShape(const gert::Shape& shape) {
    return std::count(shape.Extents().begin(), shape.Extents().end(), ge::UNKNOWN_DIM) > 0;
}

bool BroadcastShape(const std::vector<const gert::Shape*>& inputs, gert::Shape* output) {
    if (inputs.empty() || output == nullptr || std::count(inputs.begin(), inputs.end(), nullptr) > 0) {
        return false;
    }
    std::vector<int64_t> reversed;
    for (const gert::Shape* input : inputs) {
        if (IsUnknownRank(*input)) {
            SetUnknownRank(*output);
            return true;
        }
        const size_t rank = input->GetDimNum();
        reversed.resize(std::max(reversed.size(), rank), 1);
        for (size_t fromEnd = 0; fromEnd < rank; ++fromEnd) {
            const std::optional<int64_t> extent = BroadcastExtent(reversed[fromEnd], input->GetDim(rank - 1 - fromEnd));
            if (!extent) {
                OP_LOGE("BroadcastShape", "the shapes %s do not broadcast", ToString(inputs).c_str());
                return false;
            }
            reversed[fromEnd] = *extent;
        }
    }
    *output = gert::Shape(std::vector(reversed.rbegin(), reversed.rend()));
    return true;
}

bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* output) {
    return BroadcastShape({first, second}, output);
}

ge::graphStatus ReduceAxes(const gert::Shape& input, const std::vector<int64_t>& axes, bool keepsAxes,
                           gert::Shape& output) {
    const auto rank = static_cast<int64_t>(input.GetDimNum());
    std::vector<bool> isReduced(input.GetDimNum());
    for (const int64_t axis : axes) {
        if (!CheckAxisBounds(rank, axis)) {
            OP_LOGE("Reduce", "the shape %s has no axis %" PRId64, ToString(input).c_str(), axis);
            return ge::GRAPH_FAILED;
        }
        isReduced[static_cast<size_t>(axis < 0 ? axis + rank : axis)] = true;
    }
    gert::Shape reduced;
    for (size_t axis = 0; axis < isReduced.size(); ++axis) {
        if (!isReduced[axis] || keepsAxes) {
            reduced.AppendDim(isReduced[axis] ? 1 : input.GetDim(axis));
        }
    }
    output = reduced;
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
    const gert::Shape* input = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, input);
    for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
        if (gert::Shape* output = context->GetOutputShape(index)) {
            *output = *input;
        }
    }
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
    return InferShape4Broadcast(context, 2);
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputCount) {
    std::vector<const gert::Shape*> inputs(inputCount);
    for (size_t index = 0; index < inputCount; ++index) {
        inputs[index] = context->GetInputShape(index);
    }
    return BroadcastShape(inputs, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
    const gert::Shape* input = context->GetInputShape(0);
    gert::Shape* output = context->GetOutputShape(0);
    const bool* keepsAxes = context->GetAttrs()->GetBool(0);
    gert::Shape axes;
    if (input == nullptr || output == nullptr || keepsAxes == nullptr || !GetConstIntToShape(context, 1, axes)) {
        OP_LOGE(context, "InferShape4Reduce needs an input, a tensor of axes, an output and a bool attribute");
        return ge::GRAPH_FAILED;
    }
    return ReduceAxes(*input, axes.Extents(), *keepsAxes, *output);
}

bool IntegersToShape(const gert::Tensor* tensor, gert::Shape& shape) {
    switch (tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED) {
        case ge::DT_INT32: return GetValueToShape<int32_t>(tensor, shape);
        case ge::DT_UINT32: return GetValueToShape<uint32_t>(tensor, shape);
        case ge::DT_INT64:
        case ge::DT_UINT64: return GetValueToShape<int64_t>(tensor, shape);
        default: return false;
    }
}

}  // namespace Ops::Base
