// How the kernels that cubegroup-c++ builds for an operator make themselves known.
#pragma once

#include <initializer_list>

#include "cubegroup/host/launch.h"

namespace cubegroup::detail {

/// One instantiation of an operator's kernel.
struct OperatorKernelEntry {
    const char* kernel;
    KernelStub stub;
    /// The combinations of data types that it was compiled for.
    std::initializer_list<size_t> combinations;
    /// The tiling keys that it is for, or that it tests.
    std::initializer_list<uint64_t> keys;
    bool takesAnyKey;
    int type;  ///< The KernelMetaType that a tiling template selects, or -1.
    bool asksForUserWorkspace;
};

bool NoteOperatorKernel(const OperatorKernelEntry& entry);

template <class... Params>
int LaunchOperatorKernel(void (*kernel)(Params...), const StubCall& call) {
    return LaunchStubArguments(kernel, call, std::index_sequence_for<Params...>{});
}

}  // namespace cubegroup::detail
