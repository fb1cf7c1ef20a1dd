// The compilations that an operator's kernel needs.
//
// The vendor compiles it for each combination of data types and each tiling key. Here combinations that give the same
// text share a compilation, and so do keys, unless the text depends on the key.
#pragma once

#include <functional>

#include "cxx/operator_host.h"

namespace cubegroup::apps {

struct KernelVariant {
    /// A generated file that instantiates and registers the kernel. The options include the kernel's source before it.
    std::string source;
    Command options;
    std::vector<size_t> combinations;
};

/// Gives a source's text after the preprocessor, with these options beside the command line's.
using PreprocessWith = std::function<std::string(const Command& options)>;

/// Only those that --op-types, --tiling_key and --kernel-template-input allow. Throws UsageError.
std::vector<KernelVariant> PlanKernelVariants(const std::string& source, const OperatorHost& host,
                                              const Command& selectionOptions, const PreprocessWith& preprocess,
                                              ScratchFolder& scratch);

}  // namespace cubegroup::apps
