// The steps of one run of an operator, which RunOperator and the aclnn functions share. Each throws UsageError.
#pragma once

#include <memory>

#include "operator/chip_operator.h"
#include "operator/registry.h"

namespace cubegroup::detail {

/// For each tensor of a definition, inputs first: one tensor, the members of a list, or none if it is left out.
using OperatorTensors = std::vector<std::vector<gert::Tensor>>;

/// GM that lasts as long as this does.
class TemporaryGm {
public:
    std::byte* Allocate(size_t bytes, const void* content = nullptr);
    /// A checked build treats it as memory from aclrtMalloc, which holds nothing yet.
    std::byte* AllocateWorkspace(size_t bytes);

private:
    std::byte* Keep(void* gm);

    std::vector<std::unique_ptr<void, void (*)(void*)>> allocations_;
};

/// The same tensor at another address.
gert::Tensor MovedTo(const gert::Tensor& tensor, const void* data);

class OperatorRun {
public:
    OperatorRun(ChipOperator op, gert::RuntimeAttrs attributes);

    const ChipOperator& Operator() const { return op_; }
    OperatorNode& Node() { return *node_; }

    /// Shows the tensors to the host functions.
    void SetTensors(const OperatorTensors& tensors);

    /// Runs the parse step and the tiling function, and finds the kernel for the key.
    void Tile(size_t combination);

    size_t WorkspaceBytes() const;
    bool KernelAsksForUserWorkspace() const { return kernel_.asksForUserWorkspace; }

    /// The tensors and the workspace are in GM. An output whose shape the kernel gives gets that shape. Returns the
    /// launch's aclError.
    int Launch(OperatorTensors& tensors, std::byte* workspace, LaunchConfig config);

private:
    void CheckTiling() const;
    void FindKernel();
    void SetInitialValues(const OperatorTensors& tensors) const;
    void ReadOutputShapes(const uint64_t* words, OperatorTensors& tensors) const;

    ChipOperator op_;
    std::unique_ptr<OperatorNode> node_;
    size_t combination_ = 0;
    RegisteredKernel kernel_;
};

/// "half, float".
std::string DescribeTypes(const OperatorTensors& tensors, size_t count);

}  // namespace cubegroup::detail
