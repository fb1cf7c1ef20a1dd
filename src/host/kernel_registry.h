// The kernels that cubegroup-c++ has compiled into this process.
#pragma once

#include <string_view>

#include "cubegroup/host/launch.h"

namespace cubegroup::detail {

bool IsWrappedKernel(std::string_view name);

/// The kernel as compiled for one of its operator's combinations of data types; null if there is none.
KernelStub FindKernelStub(std::string_view name, size_t combination);

}  // namespace cubegroup::detail
