// An operator project's kernel. The vendor's build gives it the tiling struct from op_host, and compiles it once for
// each combination of data types in the OpDef, with DTYPE_ macros. So does this.
#pragma once

#include "cubegroup/operator/op_def.h"
#include "cxx/compilation.h"
#include "tiling/probed_structs.h"

namespace cubegroup::apps {

struct OperatorKernel {
    std::string hostFile;
    detail::OperatorDefinition definition;
    std::vector<detail::ProbedStruct> structs;
};

/// If the source defines the kernel of an operator, compiles and loads that operator's host file to learn about it.
std::optional<OperatorKernel> FindOperatorOf(const std::string& source, const Invocation& invocation,
                                             ScratchFolder& scratch);

/// A unit for each combination, or one for all those that give the same text.
std::vector<Unit> TranslateOperatorKernel(const std::string& source, const OperatorKernel& kernel,
                                                 Translator& translator, ScratchFolder& scratch);

/// The units define the same names in different ways, so only the first keeps its symbols; the others register theirs.
void CompileIntoOneObject(const std::vector<Unit>& units, const std::string& object,
                          const Translator& translator, ScratchFolder& scratch);

}  // namespace cubegroup::apps
