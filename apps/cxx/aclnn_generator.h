// Writes the aclnn functions of operators, from their definitions.
#pragma once

#include "cxx/invocation.h"

namespace cubegroup::apps {

/// For each OP_ADD in the sources, writes aclnn_<op>.h and aclnn_<op>.cpp into the folder. It also lists the operators
/// in operators.txt, for CMake: the type, the kernel's file and the defining file, between bars. Throws StepFailed and
/// UsageError.
void GenerateAclnn(const Invocation& invocation, const std::filesystem::path& folder);

}  // namespace cubegroup::apps
