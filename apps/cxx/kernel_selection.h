// The types, keys and template arguments of an operator that a command line asks to be built.
#pragma once

#include <map>
#include <set>

#include "common/toolchain.h"
#include "cxx/kernel_survey.h"

namespace cubegroup::apps {

class KernelSelection {
public:
    /// From --op-types=, --tiling_key= and --kernel-template-input=. Throws UsageError.
    explicit KernelSelection(const Command& options);

    /// These throw UsageError if an option names a tensor or a parameter that is not there.
    bool Allows(const detail::ChipOperator& op, const detail::Combination& combination) const;
    bool Allows(const TemplateInstance& instance) const;

    /// Empty for all.
    const std::set<uint64_t>& Keys() const { return keys_; }

private:
    using Choices = std::map<std::string, std::set<std::string>>;

    Choices types_;
    Choices templateArguments_;
    std::set<uint64_t> keys_;
};

}  // namespace cubegroup::apps
