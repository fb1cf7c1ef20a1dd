// The type of a kernel that states none, from the code that it reaches.
#pragma once

#include <string>

#include "rewrite/declarations.h"

namespace cubegroup::apps {

struct InferredType {
    const char* type;  ///< A KERNEL_TYPE_ name.
    /// If that is not certain, why not, and the token that is the cause.
    std::string doubt{};
    size_t doubtAt = Tokens::kNone;
};

/// Cube-only if the code comes to a cube-only REGIST_MATMUL_OBJ and no test of the core, mixed if it comes to any other
/// work for an AIC, and else vector-only.
InferredType InferKernelType(const Tokens& tokens, const Declarations& declarations,
                             const std::vector<TokenRange>& roots);

/// Whether the cube's text of some code has anything but a `return` that the vector's text lacks.
bool HasCodeOnlyForCube(const Tokens& cube, const std::vector<TokenRange>& cubeCode, const Tokens& vector,
                        const std::vector<TokenRange>& vectorCode);

}  // namespace cubegroup::apps
