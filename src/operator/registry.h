// The operators that the process has registered, and what follows from a definition.
#pragma once

#include <map>
#include <string>

#include "cubegroup/operator/op_def.h"

namespace cubegroup::detail {

std::map<std::string, OperatorDefinition>& RegisteredOperators();

/// "add_custom" for "AddCustom", as the vendor names a kernel after its operator.
std::string SnakeCase(std::string_view type);

std::string KernelNameOf(const OperatorDefinition& definition);

/// The number of combinations of data types. Throws UsageError if the lists' lengths differ.
size_t CombinationCount(const OperatorDefinition& definition);

/// A tensor's type and format in a combination. A list of one serves them all.
ge::DataType TypeIn(const ops::OpParamDef& tensor, size_t combination);
ge::Format FormatIn(const ops::OpParamDef& tensor, size_t combination);

/// "half".
const char* CppNameOf(ge::DataType type);

}  // namespace cubegroup::detail
