#include "cxx/operator_kernel.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cxx/object_file.h"
#include "operator/registry.h"
#include "rewrite/scanner.h"

namespace cubegroup::apps {
namespace {

/// What a file names, before it is preprocessed.
struct SourceNames {
    explicit SourceNames(const std::string& path) {
        const std::string text = std::filesystem::is_regular_file(path) ? ReadWholeFile(path) : "";
        const Tokens tokens(text);
        for (size_t index = 0; index < tokens.Size(); ++index) {
            if (tokens[index] == "OP_ADD" && tokens[index + 1] == "(") {
                operators.emplace_back(tokens[index + 2].text);
            } else if (tokens[index] == "\"opInterface.value\"") {
                statedKernels.emplace(tokens[index + 2].text);
            } else if (tokens[index] == "__global__") {
                size_t open = index;
                for (; open < tokens.Size() && (tokens[open] != "(" || tokens[open - 1].text.starts_with("__"));
                     ++open) {
                }
                if (tokens[tokens.After(open)] == "{") {
                    kernels.emplace(tokens[open - 1].text);
                }
            }
        }
    }

    std::vector<std::string> operators;
    std::set<std::string> statedKernels;  ///< In quotes.
    std::set<std::string> kernels;
};

std::vector<std::string> CandidateHosts(const std::string& source, const Invocation& invocation) {
    std::vector<std::string> hosts = invocation.opHosts;
    for (const std::string& host : hosts) {
        if (SourceNames(host).operators.empty()) {
            throw UsageError(fmt::format("--op-host {} is not a file with OP_ADD in it", host));
        }
    }
    for (const Invocation::Input& input : invocation.inputs) {
        if (input.isSource && input.text != source) {
            hosts.push_back(input.text);
        }
    }
    std::error_code absent;
    for (const auto& entry :
         std::filesystem::directory_iterator(std::filesystem::absolute(source).parent_path() / "../op_host", absent)) {
        if (entry.path().extension() == ".cpp" || entry.path().extension() == ".cc") {
            hosts.push_back(entry.path().lexically_normal());
        }
    }
    return hosts;
}

/// Brings the tiling structs into the global namespace, and defines the macros that `#if ORIG_DTYPE_X ==` compares
/// with.
std::string InjectedHeader(const OperatorKernel& kernel) {
    std::string includes;
    std::string declarations;
    for (const detail::ProbedStruct& defined : kernel.structs) {
        if (!std::filesystem::equivalent(defined.file, kernel.hostFile)) {
            const std::string line = fmt::format("#include \"{}\"\n", std::filesystem::absolute(defined.file).string());
            includes += includes.find(line) == std::string::npos ? line : "";
            declarations +=
                defined.name.find("::") != std::string::npos ? fmt::format("using {};\n", defined.name) : "";
        }
    }
#define CUBEGROUP_DATA_TYPE(name, number, Type, bytes) "#define " #name " " #number "\n"
    return includes + declarations + CUBEGROUP_FOR_EACH_DATA_TYPE(CUBEGROUP_DATA_TYPE) "#define FORMAT_NCHW 0\n#define FORMAT_NHWC 1\n#define FORMAT_ND 2\n#define FORMAT_FRACTAL_NZ 29\n";
#undef CUBEGROUP_DATA_TYPE
}

Command TypeMacros(const detail::OperatorDefinition& definition, size_t combination) {
    Command macros;
    for (const auto* tensors : {&definition.inputs, &definition.outputs}) {
        for (const ops::OpParamDef& tensor : *tensors) {
            std::string name = tensor.name;
            std::transform(name.begin(), name.end(), name.begin(),
                           [](unsigned char letter) { return std::toupper(letter); });
            const ge::DataType type = detail::TypeIn(tensor, combination);
            macros = macros + Command{fmt::format("-DDTYPE_{}={}", name, detail::CppNameOf(type)),
                                      fmt::format("-DORIG_DTYPE_{}={}", name, static_cast<int>(type)),
                                      fmt::format("-DFORMAT_{}={}", name,
                                                  static_cast<int>(detail::FormatIn(tensor, combination)))};
        }
    }
    return macros;
}

}  // namespace

std::optional<OperatorKernel> FindOperatorOf(const std::string& source, const Invocation& invocation,
                                             ScratchFolder& scratch) {
    const SourceNames own(source);
    if (own.kernels.empty() || !own.operators.empty()) {
        return std::nullopt;
    }
    for (const std::string& host : CandidateHosts(source, invocation)) {
        const SourceNames names(host);
        const auto isOurs = [&](const std::string& type) { return own.kernels.contains(detail::SnakeCase(type)); };
        const auto isStated = [&](const std::string& kernel) {
            return names.statedKernels.contains('"' + kernel + '"');
        };
        if (std::none_of(names.operators.begin(), names.operators.end(), isOurs) &&
            std::none_of(own.kernels.begin(), own.kernels.end(), isStated)) {
            continue;
        }
        LoadProbe(invocation.compiler + invocation.preprocessorOptions + Command{host}, scratch);
        std::vector<detail::ProbedStruct> structs = detail::TakeProbedStructs();
        for (const auto& [type, definition] : detail::RegisteredOperators()) {
            if (own.kernels.contains(detail::KernelNameOf(definition))) {
                return OperatorKernel{host, definition, std::move(structs)};
            }
        }
    }
    return std::nullopt;
}

std::vector<Unit> TranslateOperatorKernel(const std::string& source, const OperatorKernel& kernel,
                                                 Translator& translator, ScratchFolder& scratch) {
    const std::string header = scratch.NewPath("operator_tiling.h");
    WriteWholeFile(header, InjectedHeader(kernel));
    std::vector<Unit> units;
    for (size_t combination = 0; combination < detail::CombinationCount(kernel.definition); ++combination) {
        Preprocessed text = translator.Preprocess(
            source, TypeMacros(kernel.definition, combination) + Command{"-include", header}, kernel.hostFile);
        const auto same = std::find_if(units.begin(), units.end(),
                                       [&](const Unit& known) { return known.preprocessed.HasSameText(text); });
        Unit& unit = same != units.end() ? *same : units.emplace_back(Unit{std::move(text)});
        unit.combinations.push_back(combination);
    }
    return units;
}

void CompileIntoOneObject(const std::vector<Unit>& units, const std::string& object, const Translator& translator,
                          ScratchFolder& scratch) {
    const ObjectTools tools(translator, scratch);
    Command parts;
    for (const Unit& unit : units) {
        const std::string& part = parts.emplace_back(scratch.NewPath("kernel.o"));
        CompileUnit(unit, part, translator, scratch);
        if (parts.size() > 1) {
            tools.Edit(part, {"--keep-global-symbol=cubegroup_none"});
        }
    }
    tools.Join(parts, object);
}

}  // namespace cubegroup::apps
