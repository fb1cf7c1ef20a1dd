// The toolkit's helpers for shapes, and its InferShape functions for the common kinds of operator.
#pragma once

#include <vector>

#include "cubegroup/operator/contexts.h"

namespace Ops::Base {

/// A graph marks an unknown rank by the shape {-2}, and an unknown extent by -1.
void SetUnknownRank(gert::Shape& shape);
bool IsUnknownRank(const gert::Shape& shape);
void SetUnknownShape(int64_t rank, gert::Shape& shape);
bool IsUnknownShape(const gert::Shape& shape);

/// A negative axis counts from the end.
template <class Rank, class Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
    return static_cast<int64_t>(axis) >= -static_cast<int64_t>(rank) &&
           static_cast<int64_t>(axis) < static_cast<int64_t>(rank);
}

/// By NumPy's rule. False if the shapes do not go together.
bool BroadcastShape(const std::vector<const gert::Shape*>& inputs, gert::Shape* output);
bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* output);

/// The axes are dropped, or kept with an extent of 1. Fails for an axis that the shape does not have.
ge::graphStatus ReduceAxes(const gert::Shape& input, const std::vector<int64_t>& axes, bool keepsAxes,
                           gert::Shape& output);

template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* input, const T* axes, int32_t count, gert::Shape* output) {
    return ReduceAxes(*input, {axes, axes + count}, true, *output);
}

template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* input, const T* axes, int32_t count, gert::Shape* output) {
    return ReduceAxes(*input, {axes, axes + count}, false, *output);
}

template <class T>
ge::graphStatus ReduceDims(const gert::Shape* input, const gert::Tensor* axes, int32_t count, bool keepsAxes,
                           gert::Shape* output) {
    return ReduceAxes(*input, {axes->GetData<T>(), axes->GetData<T>() + count}, keepsAxes, *output);
}

/// Every output gets the first input's shape.
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
/// The output gets the broadcast shape of the first two inputs, or of the first `inputCount`.
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputCount);
/// The second input holds the axes, and the first attribute says whether to keep them.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

/// The elements of a tensor of 32-bit or 64-bit integers, as a shape. False for any other tensor, or for none.
bool IntegersToShape(const gert::Tensor* tensor, gert::Shape& shape);

template <class Context>
bool GetConstIntToShape(const Context* context, int64_t input, gert::Shape& shape) {
    return IntegersToShape(context->GetInputTensor(static_cast<size_t>(input)), shape);
}

template <class Context, class T>
bool GetConstInt(const Context* context, int64_t input, T& value) {
    gert::Shape integers;
    if (!GetConstIntToShape(context, input, integers) || integers.IsScalar()) {
        return false;
    }
    value = static_cast<T>(integers.GetDim(0));
    return true;
}

template <class Element, class T>
bool GetValueToInteger(const gert::Tensor* tensor, T& value) {
    if (tensor->GetData<Element>() == nullptr || tensor->GetShapeSize() < 1) {
        return false;
    }
    value = static_cast<T>(*tensor->GetData<Element>());
    return true;
}

template <class T>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
    const T* values = tensor->GetData<T>();
    if (values == nullptr) {
        return false;
    }
    shape = gert::Shape(std::vector<int64_t>(values, values + tensor->GetShapeSize()));
    return true;
}

}  // namespace Ops::Base
