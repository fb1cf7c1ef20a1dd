// What an operator's kernel says about its tiling keys. It is read from the text that the preprocessor gives with
// CUBEGROUP_KERNEL_SURVEY, under which the tiling macros leave their arguments in place.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cubegroup/operator/tiling_template.h"
#include "cxx/constant_expression.h"
#include "operator/chip_operator.h"

namespace cubegroup::apps {

/// One choice of a tiling template's arguments.
struct TemplateInstance {
    uint64_t key = 0;
    NamedValues values{};
    std::vector<std::string> arguments{};  ///< As C++.
    std::string tilingStruct{};            ///< Empty for the default one.
    std::optional<uint64_t> kernelType{};  ///< Such as ASCENDC_TPL_AIV_ONLY.
    bool isDeterministic = false;
};

class KernelSurvey {
public:
    /// The text may be that for the vector cores and then that for the cube cores. Throws UsageError.
    KernelSurvey(const std::string& text, std::string kernel);

    /// A kernel that is both a template and a plain function is the template only if ASCENDC_TPL_ARGS_DECL is there.
    bool IsTemplate() const { return hasTemplate_ && !(plainParameterCount_ && parameters_.empty()); }
    /// C++ for the address of the kernel that is no template.
    std::string PlainFunction() const;
    /// Those that ASCENDC_TPL_SEL lists, where the operator's tensors have these types.
    std::vector<TemplateInstance> Instances(const detail::Combination& types, size_t inputCount) const;

    /// The keys in TILING_KEY_IS. Empty if there are none, or if one is not a constant that the build can read.
    const std::set<uint64_t>& TestedKeys() const { return testedKeys_; }

    /// The struct that REGISTER_TILING_FOR_TILINGKEY gives a key; empty if none.
    std::string StructFor(uint64_t key, NamedValues values = {}) const;
    bool HasKeyedStructs() const { return !keyedStructs_.empty(); }

    /// Whether GET_TILING_DATA, which names no struct, is in the text.
    bool ReadsRegisteredStruct() const { return readsRegisteredStruct_; }
    /// Whether REGISTER_TILING_DEFAULT is in the text.
    bool RegistersOwnStruct() const { return registersOwnStruct_; }
    /// Whether one of the kernel's own files has this text, even where the preprocessor dropped it.
    bool Mentions(std::string_view text) const { return sources_.find(text) != std::string::npos; }

private:
    /// An ASCENDC_TPL_*_DECL or _SEL, such as the kind "UINT".
    struct Entry {
        std::string kind;
        std::string name;
        std::vector<uint64_t> values;
    };

    static std::vector<Entry> ReadEntries(const Tokens& tokens, size_t open);
    void ReadToken(const Tokens& tokens, size_t index);
    void ReadKernelHead(const Tokens& tokens, size_t qualifier);
    void AddInstances(const std::vector<Entry>& selection, const detail::Combination& types, size_t inputCount,
                      std::vector<TemplateInstance>& instances) const;

    std::string kernel_;
    bool hasTemplate_ = false;
    std::optional<size_t> plainParameterCount_;
    bool readsRegisteredStruct_ = false;
    bool registersOwnStruct_ = false;
    bool hasUnreadableKey_ = false;
    std::vector<Entry> parameters_;
    std::vector<std::vector<Entry>> selections_;
    std::set<uint64_t> testedKeys_;
    std::vector<std::pair<std::string, std::string>> keyedStructs_;  ///< An expression and a struct.
    std::string sources_;
};

}  // namespace cubegroup::apps
