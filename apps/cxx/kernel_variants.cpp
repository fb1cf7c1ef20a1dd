#include "cxx/kernel_variants.h"

#include <fmt/format.h>

#include <algorithm>

#include "cxx/kernel_selection.h"
#include "operator/data_type_names.h"

namespace cubegroup::apps {
namespace {

/// One function that a variant registers.
struct VariantEntry {
    std::string function;
    std::set<uint64_t> keys;
    bool takesAnyKey = false;
    std::string kernelType = "-1";

    bool operator==(const VariantEntry&) const = default;
};

/// The entries that need each set of macros.
using EntriesByMacros = std::map<Command, std::vector<VariantEntry>>;

/// Gives the kernel its tiling structs, its prelude, and the macros that `#if ORIG_DTYPE_X ==` and `#if FORMAT_X ==`
/// compare with.
std::string InjectedHeader(const OperatorHost& host) {
    std::string text =
        "#include \"cubegroup/core/kernel_tiling_data.h\"\n#include \"cubegroup/operator/kernel_entry.h\"\n"
        "#ifndef CUBEGROUP_WITHOUT_HOST_STRUCTS\n" +
        host.structs + "#endif\n#include \"cubegroup/operator/kernel_prelude.h\"\n";
    for (const detail::DataTypeNames& names : detail::kDataTypeNames) {
        text += fmt::format("#define {} {}\n", names.enumerator, static_cast<int>(names.type));
    }
    std::set formats{ge::FORMAT_NCHW, ge::FORMAT_NHWC, ge::FORMAT_ND, ge::FORMAT_FRACTAL_NZ};
    for (const ops::OpParamDef& tensor : host.definition.tensors) {
        formats.insert(tensor.formats.begin(), tensor.formats.end());
    }
    for (const ge::Format format : formats) {
        text += fmt::format("#define FORMAT_{} {}\n", ge::GetFormatName(format), static_cast<int>(format));
    }
    return text;
}

Command TypeMacros(const detail::ChipOperator& op, const detail::Combination& combination) {
    Command macros;
    for (size_t index = 0; index < op.tensors.size(); ++index) {
        if (op.InputSharedWith(index)) {
            continue;
        }
        std::string name = op.tensors[index].name;
        std::transform(name.begin(), name.end(), name.begin(),
                       [](unsigned char letter) { return std::toupper(letter); });
        const auto [type, format] = combination[index];
        macros.push_back(fmt::format("-DDTYPE_{}={}", name, detail::NamesOf(type).cpp));
        macros.push_back(fmt::format("-DORIG_DTYPE_{}={}", name, static_cast<int>(type)));
        macros.push_back(fmt::format("-DFORMAT_{}={}", name, static_cast<int>(format)));
    }
    return macros;
}

std::string KernelTypeName(std::optional<uint64_t> selected) {
    switch (selected.value_or(ASCENDC_TPL_AICORE)) {
        case ASCENDC_TPL_VECTORCORE:
        case ASCENDC_TPL_AIV_ONLY: return "KERNEL_TYPE_AIV_ONLY";
        case ASCENDC_TPL_AIC_ONLY: return "KERNEL_TYPE_AIC_ONLY";
        case ASCENDC_TPL_MIX_AIV_1_0: return "KERNEL_TYPE_MIX_AIV_1_0";
        case ASCENDC_TPL_MIX_AIC_1_0: return "KERNEL_TYPE_MIX_AIC_1_0";
        case ASCENDC_TPL_MIX_AIC_1_1: return "KERNEL_TYPE_MIX_AIC_1_1";
        case ASCENDC_TPL_MIX_AIC_1_2: return "KERNEL_TYPE_MIX_AIC_1_2";
        default: return "-1";
    }
}

Command StructMacro(const std::string& name) {
    return name.empty() ? Command{} : Command{"-DCUBEGROUP_TILING_STRUCT=" + name};
}

Command KeyMacros(uint64_t key) {
    return {"-DCUBEGROUP_ONE_TILING_KEY", fmt::format("-DTILING_KEY_VAR={}UL", key)};
}

class VariantPlanner {
public:
    VariantPlanner(std::string source, const OperatorHost& host, const Command& selectionOptions,
                   ScratchFolder& scratch)
        : source_(std::move(source)), host_(host), selection_(selectionOptions), scratch_(scratch) {
        const std::string header = scratch.NewPath("cubegroup_operator.h");
        WriteWholeFile(header, InjectedHeader(host));
        commonOptions_ = {"-DCUBEGROUP_OPERATOR_KERNEL", "-include", header};
    }

    void AddCombination(size_t index, const PreprocessWith& preprocess) {
        const detail::Combination& combination = host_.definition.combinations[index];
        if (!selection_.Allows(host_.definition, combination)) {
            return;
        }
        const Command typeMacros = TypeMacros(host_.definition, combination);
        if (!survey_ || MayDependOnTypes()) {
            text_ = std::make_shared<std::string>(
                preprocess(typeMacros + commonOptions_ + Command{"-DCUBEGROUP_KERNEL_SURVEY", "-DTILING_KEY_VAR=0"}));
            survey_.emplace(*text_, host_.definition.kernel);
        }
        // The survey does not see the text behind a test of the key.
        const bool sharesText = !MayDependOnTypes() || !survey_->Mentions("TILING_KEY_VAR");
        for (auto& [macros, entries] : survey_->IsTemplate() ? TemplateEntries(combination) : PlainEntries()) {
            Planned planned{
                text_, macros + HostStructMacros() + HostHeaderOptions(), typeMacros, std::move(entries), {}};
            const auto same = std::find_if(planned_.begin(), planned_.end(), [&](const Planned& known) {
                return sharesText && known.macros == planned.macros && known.entries == planned.entries &&
                       *known.text == *planned.text;
            });
            (same != planned_.end() ? *same : planned_.emplace_back(std::move(planned))).combinations.push_back(index);
        }
    }

    std::vector<KernelVariant> Variants() {
        if (planned_.empty()) {
            throw UsageError(
                fmt::format("no kernel of {} is left to build; see --op-types, --tiling_key, --kernel-template-input "
                            "and ASCENDC_TPL_SEL",
                            host_.definition.type));
        }
        std::vector<KernelVariant> variants;
        for (const Planned& planned : planned_) {
            const std::string file = scratch_.NewPath(std::filesystem::path(source_).filename());
            WriteWholeFile(file, Registrations(planned));
            variants.push_back({file,
                                planned.typeMacros + planned.macros + commonOptions_ + Command{"-include", source_},
                                planned.combinations});
        }
        return variants;
    }

private:
    struct Planned {
        std::shared_ptr<std::string> text;
        Command macros;
        Command typeMacros;
        std::vector<VariantEntry> entries;
        std::vector<size_t> combinations;
    };

    bool MayDependOnTypes() const {
        return survey_->Mentions("DTYPE_") || survey_->Mentions("FORMAT_") || host_.definition.definitionHasTiling;
    }

    /// A kernel that registers a plain struct may give it the name of the host's.
    Command HostStructMacros() const {
        const bool hidesThem =
            survey_->RegistersOwnStruct() && host_.keyedStructs.empty() && !host_.definition.definitionHasTiling;
        return hidesThem ? Command{"-DCUBEGROUP_WITHOUT_HOST_STRUCTS"} : Command{};
    }

    /// A header that the kernel shares with the tiling may include the host's API. That must be read before DT_FLOAT
    /// and its kin become macros.
    Command HostHeaderOptions() const {
        const bool includesHostApi = text_->find("cubegroup/operator/graph_types.h") != std::string::npos;
        return includesHostApi ? Command{"-include", "register/op_def_registry.h"} : Command{};
    }

    EntriesByMacros TemplateEntries(const detail::Combination& combination) const {
        EntriesByMacros entries;
        for (const TemplateInstance& instance : survey_->Instances(combination, host_.definition.inputCount)) {
            if (!selection_.Allows(instance)) {
                continue;
            }
            Command macros = instance.isDeterministic ? Command{"-DDETERMINISTIC_MODE=1"} : Command{};
            if (survey_->ReadsRegisteredStruct()) {
                macros = macros + StructMacro(instance.tilingStruct.empty() ? StructFor(instance.key, instance.values)
                                                                            : instance.tilingStruct);
            }
            if (survey_->Mentions("TILING_KEY_VAR")) {
                macros = macros + KeyMacros(instance.key);
            }
            const std::string function =
                fmt::format("{}<{}>", host_.definition.kernel, fmt::join(instance.arguments, ", "));
            entries[macros].push_back({function, {instance.key}, false, KernelTypeName(instance.kernelType)});
        }
        return entries;
    }

    EntriesByMacros PlainEntries() const {
        const std::set<uint64_t>& keys = selection_.Keys().empty() ? survey_->TestedKeys() : selection_.Keys();
        const bool structDependsOnKey =
            survey_->ReadsRegisteredStruct() && (survey_->HasKeyedStructs() || !host_.keyedStructs.empty());
        const bool textDependsOnKey = structDependsOnKey || survey_->Mentions("TILING_KEY_VAR");
        if (keys.empty() || (selection_.Keys().empty() && !textDependsOnKey)) {
            return {{{}, {{survey_->PlainFunction(), keys, true}}}};
        }
        EntriesByMacros entries;
        for (const uint64_t key : keys) {
            if (survey_->TestedKeys().empty() || survey_->TestedKeys().contains(key)) {
                entries[KeyMacros(key) + StructMacro(structDependsOnKey ? StructFor(key, {}) : "")].push_back(
                    {survey_->PlainFunction(), {key}});
            }
        }
        return entries;
    }

    std::string StructFor(uint64_t key, const NamedValues& values) const {
        return host_.keyedStructs.contains(key) ? host_.keyedStructs.at(key) : survey_->StructFor(key, values);
    }

    std::string Registrations(const Planned& planned) const {
        std::string text = "[[maybe_unused]] static const bool kCubegroupOperatorKernels[] = {\n";
        for (const VariantEntry& entry : planned.entries) {
            text += fmt::format(
                "::cubegroup::detail::NoteOperatorKernel({{\"{}\", [](const ::cubegroup::detail::StubCall& "
                "cubegroupCall) {{ "
                "return ::cubegroup::detail::LaunchOperatorKernel({}, cubegroupCall); }}, {{{}}}, {{{}{}}}, {}, {}, "
                "{}}}),\n",
                host_.definition.kernel, entry.function, fmt::join(planned.combinations, ", "),
                fmt::join(entry.keys, "UL, "), entry.keys.empty() ? "" : "UL", entry.takesAnyKey, entry.kernelType,
                survey_->Mentions("GetUserWorkspace"));
        }
        return text + "};\n";
    }

    std::string source_;
    const OperatorHost& host_;
    KernelSelection selection_;
    ScratchFolder& scratch_;
    Command commonOptions_;
    std::shared_ptr<std::string> text_;
    std::optional<KernelSurvey> survey_;
    std::vector<Planned> planned_;
};

}  // namespace

std::vector<KernelVariant> PlanKernelVariants(const std::string& source, const OperatorHost& host,
                                              const Command& selectionOptions, const PreprocessWith& preprocess,
                                              ScratchFolder& scratch) {
    VariantPlanner planner(source, host, selectionOptions, scratch);
    for (size_t combination = 0; combination < host.definition.combinations.size(); ++combination) {
        planner.AddCombination(combination, preprocess);
    }
    return planner.Variants();
}

}  // namespace cubegroup::apps
