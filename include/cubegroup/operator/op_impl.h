// Registers an operator's host functions apart from its definition: IMPL_OP_OPTILING and IMPL_OP_INFERSHAPE.
#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "cubegroup/operator/contexts.h"

namespace cubegroup::detail {

/// Any of them may be null.
struct OperatorFunctions {
    ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
    ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
    std::shared_ptr<void> (*makeCompileInfo)() = nullptr;
    ge::graphStatus (*inferShape)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*inferShapeRange)(gert::InferShapeRangeContext*) = nullptr;
    ge::graphStatus (*inferDataType)(gert::InferDataTypeContext*) = nullptr;
};

/// Those that are registered for an operator. The first mention makes the entry.
OperatorFunctions& RegisteredFunctionsOf(const char* type);

}  // namespace cubegroup::detail

// Many programs have macros of these names.
#if !defined(SUCCESS) && !defined(FAILED)
namespace ge {
inline constexpr Status SUCCESS = GRAPH_SUCCESS;
inline constexpr Status FAILED = GRAPH_FAILED;
}  // namespace ge
#endif

namespace gert {

/// Where the chip may run a tiling function. Here it always runs on the host.
enum TilingPlacement : uint8_t { TILING_ON_HOST = 0, TILING_ON_AICPU };

class OpImplRegisterV2 {
public:
    using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
    using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);
    using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
    using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);
    using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);

    explicit OpImplRegisterV2(const char* type) : functions_(&cubegroup::detail::RegisteredFunctionsOf(type)) {}

    /// The tiling data may always take TilingData::kCapacity.
    OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t /*mostBytes*/ = 0) {
        return Set(functions_->tiling, function);
    }

    /// `function` fills a CompileInfo, which the tiling function then reads.
    template <class CompileInfo>
    OpImplRegisterV2& TilingParse(TilingParseFunc function) {
        functions_->makeCompileInfo = []() -> std::shared_ptr<void> { return std::make_shared<CompileInfo>(); };
        return Set(functions_->parse, function);
    }

    OpImplRegisterV2& InferShape(InferShapeKernelFunc function) { return Set(functions_->inferShape, function); }
    OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc function) {
        return Set(functions_->inferShapeRange, function);
    }
    OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) {
        return Set(functions_->inferDataType, function);
    }
    OpImplRegisterV2& InferOutDataTypeSameWithFirstInput();

    /// These tell a graph which tensors to bring to the host. Here the host can read every input.
    OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }
    OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> /*inputs*/,
                                                 std::initializer_list<TilingPlacement> /*places*/ = {}) {
        return *this;
    }
    /// OutputShapeDependOnCompute in the definition is what counts here.
    OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t> /*outputs*/) { return *this; }

    /// For graphs, and for the vendor's store of binaries.
    template <class... Default>
    OpImplRegisterV2& PrivateAttr(const char* /*name*/, const Default&... /*value*/) {
        return *this;
    }
    OpImplRegisterV2& HostInputs(std::initializer_list<int32_t> /*inputs*/) { return *this; }
    OpImplRegisterV2& GenSimplifiedKey(ge::graphStatus (* /*function*/)(TilingContext*, char*)) { return *this; }

private:
    template <class Function>
    OpImplRegisterV2& Set(Function& slot, Function function) {
        slot = function;
        return *this;
    }

    cubegroup::detail::OperatorFunctions* functions_;
};

}  // namespace gert

#define CUBEGROUP_REGISTER_FUNCTIONS_AS(type, number) \
    [[maybe_unused]] static const ::gert::OpImplRegisterV2 kCubegroupFunctions##number = ::gert::OpImplRegisterV2(type)
#define CUBEGROUP_REGISTER_FUNCTIONS(type, number) CUBEGROUP_REGISTER_FUNCTIONS_AS(type, number)

/// Each begins a chain of calls, such as `.Tiling(f).TilingParse<Info>(g)`.
#define IMPL_OP(Type) CUBEGROUP_REGISTER_FUNCTIONS(#Type, __COUNTER__)
#define IMPL_OP_OPTILING(Type) CUBEGROUP_REGISTER_FUNCTIONS(#Type, __COUNTER__)
#define IMPL_OP_INFERSHAPE(Type) CUBEGROUP_REGISTER_FUNCTIONS(#Type, __COUNTER__)
#define DEVICE_IMPL_OP_OPTILING(Type) CUBEGROUP_REGISTER_FUNCTIONS(#Type, __COUNTER__)
