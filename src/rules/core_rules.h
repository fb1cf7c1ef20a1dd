// The rules of a checked build that hold within one core. Each is an observer, in a file of its own.
#pragma once

#include <memory>

#include "core/observer.h"

namespace cubegroup::detail {

std::unique_ptr<Observer> MakeAlignmentRule();
std::unique_ptr<Observer> MakeTransferAdvice();

/// Adds them all to the core's observers.
void AttachCoreRules();

}  // namespace cubegroup::detail
