#pragma once

#include <optional>

#include "core/core.h"
#include "cubegroup/core/kernel_type.h"

namespace cubegroup::detail {

/// The cores for `blocks` blocks, on a Device with the given counts. A mixed kernel's may be more than it has.
LaunchShape ShapeOf(KernelMetaType type, int blocks, int aics, int aivs);

/// A question to a kernel about its type.
struct TypeProbe {
    uint64_t tilingKey = 0;
    std::optional<KernelMetaType> type{};
    bool stated = false;  ///< And not inferred.
};

/// While a host thread points this somewhere, a kernel that it calls only answers.
extern thread_local TypeProbe* gTypeProbe;

/// In a core's process, the name of the last kernel from cubegroup-c++ that it has entered.
extern const char* gKernelName;

}  // namespace cubegroup::detail
