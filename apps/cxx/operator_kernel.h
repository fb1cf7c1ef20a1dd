// Compiles the variants of an operator project's kernel.
#pragma once

#include "cxx/compilation.h"
#include "cxx/operator_host.h"

namespace cubegroup::apps {

/// A unit for each variant.
std::vector<Unit> TranslateOperatorKernel(const std::string& source, const OperatorHost& host, Translator& translator,
                                          ScratchFolder& scratch);

/// The units define the same names in different ways, so only the first keeps its symbols; the others register theirs.
void CompileIntoOneObject(const std::vector<Unit>& units, const std::string& object, const Translator& translator,
                          ScratchFolder& scratch);

}  // namespace cubegroup::apps
