// What the process has registered: operators, their host functions and their kernels.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cubegroup/operator/kernel_entry.h"
#include "cubegroup/operator/op_def.h"

namespace cubegroup::detail {

std::map<std::string, OperatorDefinition>& RegisteredOperators();

/// An OperatorKernelEntry that owns its lists.
struct RegisteredKernel {
    KernelStub stub = nullptr;
    std::vector<size_t> combinations{};
    std::vector<uint64_t> keys{};
    bool takesAnyKey = true;
    std::optional<KernelMetaType> type{};
    bool asksForUserWorkspace = true;
};

/// The instantiations of each kernel, by its name.
std::map<std::string, std::vector<RegisteredKernel>>& RegisteredKernels();

/// In code that a command has loaded, the struct that REGISTER_TILING_DATA_CLASS gives each name.
std::map<std::string, std::string>& ProbedRegistrations();

}  // namespace cubegroup::detail
