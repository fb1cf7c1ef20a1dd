// An operator's definition as it applies to one chip. The build of its kernel and each run of it both start from this,
// so they number its combinations alike.
#pragma once

#include <string>
#include <vector>

#include "cubegroup/operator/op_def.h"

namespace cubegroup::detail {

/// "add_custom" for "AddCustom", as the vendor names a kernel after its operator.
std::string SnakeCase(std::string_view type);

struct TensorType {
    ge::DataType type = ge::DT_UNDEFINED;
    ge::Format format = ge::FORMAT_ND;
};

/// The types of all the tensors: the inputs, and then the outputs.
using Combination = std::vector<TensorType>;

struct ChipOperator {
    /// Throws UsageError if the lists of types do not go together.
    ChipOperator(const OperatorDefinition& definition, Arch arch);

    bool IsOutput(size_t tensor) const { return tensor >= inputCount; }
    /// The input of this name. Throws UsageError if there is none.
    size_t InputNamed(const std::string& name) const;
    /// For an output, the input that has its name, and so its memory.
    std::optional<size_t> InputSharedWith(size_t tensor) const;

    std::string type;
    std::string kernel;
    std::string kernelFile;  ///< Without its suffix.
    /// The chips that AddConfig names, if this chip is not among them.
    std::vector<std::string> otherChips;
    std::vector<ops::OpParamDef> tensors;
    size_t inputCount;
    std::vector<ops::OpAttrDef> attributes;
    std::vector<Combination> combinations;
    OperatorFunctions functions;
    bool definitionHasTiling;
    bool launchesForEmptyOutputs;
    bool matchesFormatsStrictly;
};

/// The registered operator, for the default Device's chip. Warns once if it is for other chips. Throws UsageError.
ChipOperator FindOperator(const std::string& type);

/// The input from which a tensor takes its type, its format or its shape; null if none.
const std::string* FollowedInput(const ops::OpParamDef& tensor, ops::FollowType what);

}  // namespace cubegroup::detail
