// A strided view of GM, as an aclTensor describes it.
#pragma once

#include <cstddef>
#include <vector>

#include "cubegroup/operator/graph_types.h"

namespace cubegroup::detail {

struct TensorView {
    bool IsContiguous() const;
    std::byte* FirstElement() const;

    /// Throws UsageError unless every element is in the one allocation of GM that `storage` is in.
    void RequireInGm(const std::string& name) const;

    /// Copy between the view and its elements in order.
    void Gather(std::byte* dense) const;
    void Scatter(const std::byte* dense) const;

    ge::DataType type = ge::DT_UNDEFINED;
    ge::Format format = ge::FORMAT_ND;
    gert::Shape shape;
    gert::Shape storageShape;
    std::vector<int64_t> strides;  ///< In elements, as is the offset.
    int64_t offset = 0;
    std::byte* storage = nullptr;
};

std::vector<int64_t> ContiguousStrides(const gert::Shape& shape);

}  // namespace cubegroup::detail
