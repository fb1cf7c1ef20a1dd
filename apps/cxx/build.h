#pragma once

#include "cxx/invocation.h"

namespace cubegroup::apps {

/// Takes the inputs to the invocation's goal. Throws StepFailed and UsageError.
void Build(const Invocation& invocation);

}  // namespace cubegroup::apps
