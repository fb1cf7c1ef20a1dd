// What a kernel's build needs from its operator's host files: the definition, and the tiling structs. It learns them by
// compiling those files and loading them.
#pragma once

#include <map>

#include "cxx/invocation.h"
#include "operator/chip_operator.h"

namespace cubegroup::apps {

struct OperatorHost {
    std::string file;  ///< The one with OP_ADD.
    detail::ChipOperator definition;
    /// C++ that gives a kernel the tiling structs, in the global namespace.
    std::string structs{};
    /// The struct that `REGISTER_TILING_DATA_CLASS(Op_key, ...)` gives each key.
    std::map<uint64_t, std::string> keyedStructs{};
};

/// The operator whose kernel the source defines, if any. Throws StepFailed and UsageError.
std::optional<OperatorHost> FindOperatorOf(const std::string& source, const Invocation& invocation,
                                           ScratchFolder& scratch);

/// The operators that a file adds. Throws as above.
std::vector<detail::ChipOperator> LoadOperatorsIn(const std::string& file, const Invocation& invocation,
                                                  ScratchFolder& scratch);

}  // namespace cubegroup::apps
