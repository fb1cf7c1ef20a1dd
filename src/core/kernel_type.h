#pragma once

#include <optional>

#include "core/current_core.h"
#include "cubegroup/core/kernel_type.h"

namespace cubegroup::detail {

/// The cores for `blocks` blocks, on a Device with the given counts. A mixed kernel's may be more than it has.
LaunchShape ShapeOf(KernelMetaType type, int blocks, int aics, int aivs);

/// While a host thread points this somewhere, a kernel that it calls only puts its type there.
extern thread_local std::optional<KernelMetaType>* gProbedType;

/// Whether the type that was put there was stated, and not inferred.
extern thread_local bool gProbedTypeIsStated;

}  // namespace cubegroup::detail
