// Runs an operator project's operator, as the vendor's framework would. docs/operators.md shows its use.
#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cubegroup/base/half.h"
#include "cubegroup/operator/graph_types.h"
#include "cubegroup/report/report.h"

namespace cubegroup {

namespace detail {

template <class T>
inline constexpr ge::DataType kDataTypeOf = ge::DT_UNDEFINED;
#define CUBEGROUP_DATA_TYPE(name, number, Type, bytes) \
    template <>                                        \
    inline constexpr ge::DataType kDataTypeOf<Type> = ge::name;
CUBEGROUP_FOR_EACH_DATA_TYPE(CUBEGROUP_DATA_TYPE)
#undef CUBEGROUP_DATA_TYPE

}  // namespace detail

/// A dense tensor in the host's memory.
struct HostTensor {
    /// An optional input that is left out.
    HostTensor() = default;

    /// Without a shape, it has one dimension.
    template <class T>
    HostTensor(const std::vector<T>& values, const std::optional<gert::Shape>& extents = {})
        : type(detail::kDataTypeOf<T>),
          shape(extents.value_or(gert::Shape{std::ssize(values)})),
          bytes(reinterpret_cast<const std::byte*>(values.data()),
                reinterpret_cast<const std::byte*>(values.data() + values.size())) {
        static_assert(detail::kDataTypeOf<T> != ge::DT_UNDEFINED,
                      "the elements must be half, bfloat16_t, float, double or integers");
    }

    /// The tensors of a DYNAMIC input.
    static HostTensor List(std::vector<HostTensor> tensors) {
        HostTensor list;
        list.members = std::move(tensors);
        return list;
    }

    /// A copy of the elements. Throws UsageError if they are not of type T.
    template <class T>
    std::vector<T> As() const {
        RequireType(detail::kDataTypeOf<T>);
        const auto* first = reinterpret_cast<const T*>(bytes.data());
        const size_t count = bytes.size() / sizeof(T);
        return {first, first + count};
    }

    ge::DataType type = ge::DT_UNDEFINED;
    gert::Shape shape;
    std::vector<std::byte> bytes;
    /// If it is stated, it takes part in the choice of a combination.
    std::optional<ge::Format> format;
    /// For a list, which has nothing else.
    std::vector<HostTensor> members;

private:
    void RequireType(ge::DataType wanted) const;
};

/// What a run may be given beside its inputs.
struct OperatorOptions {
    using Attribute = std::variant<int64_t, double, bool, std::string, std::vector<int64_t>, std::vector<float>,
                                   std::vector<bool>, std::vector<std::vector<int64_t>>>;

    std::map<std::string, Attribute> attributes{};
    /// For an operator that has no InferShape function. Each member of a list has its own.
    std::vector<gert::Shape> outputShapes{};
    /// For an operator whose inputs leave them open: one for each output of the definition.
    std::vector<ge::DataType> outputTypes{};
    /// The number of tensors in each DYNAMIC output, by its name.
    std::map<std::string, size_t> outputCounts{};
};

/// The outputs, and what the tiling function chose.
struct OperatorResult {
    std::vector<HostTensor> outputs;
    uint32_t blocks = 0;
    uint64_t tilingKey = 0;
    std::vector<std::byte> tiling;
    size_t workspaceBytes = 0;
};

/// Runs the operator that `OP_ADD(type)` registered, on the default Device. The inputs are in the order of its
/// definition. Throws UsageError, ResourceError and KernelFault.
OperatorResult RunOperator(const std::string& type, const std::vector<HostTensor>& inputs,
                           const OperatorOptions& options = {});

}  // namespace cubegroup
