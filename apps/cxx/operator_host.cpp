#include "cxx/operator_host.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cxx/operator_neighbours.h"
#include "operator/registry.h"
#include "rewrite/scanner.h"
#include "tiling/probed_structs.h"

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
            } else if (tokens[index] == "REGISTER_TILING_DATA_CLASS") {
                registrations.emplace_back(tokens[index + 2].text);
            } else if (tokens[index] == "\"opInterface.value\"") {
                statedKernels.emplace(tokens[index + 2].text);
            } else if (tokens[index] == "__global__") {
                NoteKernel(tokens, index);
            }
        }
    }

    void NoteKernel(const Tokens& tokens, size_t qualifier) {
        size_t open = qualifier;
        while (open < tokens.Size() && (tokens[open] != "(" || tokens[open - 1].text.starts_with("__"))) {
            ++open;
        }
        if (tokens[tokens.After(open)] == "{") {
            kernels.emplace(tokens[open - 1].text);
        }
    }

    std::vector<std::string> operators;
    std::vector<std::string> registrations;
    std::set<std::string> statedKernels;  ///< In quotes.
    std::set<std::string> kernels;
};

Arch ArchOf(const Invocation& invocation) {
    const auto selects950 = [](const std::string& option) { return option.ends_with("__NPU_ARCH__=3510"); };
    return std::any_of(invocation.preprocessorOptions.begin(), invocation.preprocessorOptions.end(), selects950)
               ? Arch::Ascend950
               : Arch::Ascend910B;
}

/// The C++ files in a folder, in order. Within op_host the folders beneath count too, but for another architecture's.
std::vector<std::string> HostFilesIn(const std::filesystem::path& folder, Arch arch) {
    const bool descends = std::find(folder.begin(), folder.end(), "op_host") != folder.end();
    std::vector<std::string> files;
    std::error_code absent;
    for (std::filesystem::recursive_directory_iterator entry(folder, absent), end; entry != end;
         entry.increment(absent)) {
        const std::filesystem::path& path = entry->path();
        if (!descends || (path.filename() == "arch35" && arch != Arch::Ascend950)) {
            entry.disable_recursion_pending();
        }
        if (path.extension() == ".cpp" || path.extension() == ".cc" || path.extension() == ".h" ||
            path.extension() == ".hpp") {
            files.push_back(path);
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

std::filesystem::path FolderOf(const std::string& file) {
    return std::filesystem::absolute(file).lexically_normal().parent_path();
}

std::vector<std::string> CandidateHosts(const std::string& source, const Invocation& invocation) {
    Command hosts = invocation.opHosts;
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
    // A kernel may be in a folder beneath op_kernel.
    std::filesystem::path folder = FolderOf(source);
    if (folder.parent_path().filename() == "op_kernel") {
        folder = folder.parent_path();
    }
    return hosts + HostFilesIn(folder.parent_path() / "op_host", ArchOf(invocation));
}

bool IsBeneath(std::string_view folder, const std::string& path) {
    return path.find(fmt::format("/{}/", folder)) != std::string::npos;
}

/// Adds the headers in any op_host or op_kernel folder that the files include, since operators may share a tiling
/// struct.
std::vector<std::string> WithIncludedHeaders(std::vector<std::string> files, const Invocation& invocation) {
    std::vector<std::filesystem::path> folders(1);  // The first is that of the including file.
    const Command& options = invocation.preprocessorOptions;
    for (size_t index = 0; index < options.size(); ++index) {
        if (options[index].starts_with("-I")) {
            folders.emplace_back(options[index] == "-I" ? options.at(index + 1) : options[index].substr(2));
        }
    }
    for (size_t index = 0; index < files.size(); ++index) {
        folders.front() = FolderOf(files[index]);
        for (const std::filesystem::path& included : QuotedIncludesOf(files[index])) {
            const auto folder = std::find_if(folders.begin(), folders.end(),
                                             [&](const auto& tried) { return is_regular_file(tried / included); });
            if (folder == folders.end()) {
                continue;
            }
            const std::string header = absolute(*folder / included).lexically_normal();
            if ((IsBeneath("op_host", header) || IsBeneath("op_kernel", header)) &&
                std::find(files.begin(), files.end(), header) == files.end()) {
                files.push_back(header);
            }
        }
    }
    return files;
}

/// For "Op_12", 12.
std::optional<uint64_t> KeyInRegistration(const std::string& name, const std::string& type) {
    const size_t digits = type.size() + 1;
    const bool isKeyed = name.starts_with(type + "_") && name.size() > digits &&
                         name.find_first_not_of("0123456789", digits) == std::string::npos;
    return isKeyed ? std::optional(std::strtoull(&name[digits], nullptr, 10)) : std::nullopt;
}

/// Loads the files beside the definition, or included from there, that register the operator's tiling structs.
/// A header in op_kernel that the kernel includes is left out, since the kernel has its structs already.
void LoadRegisteringFiles(const OperatorHost& host, const std::string& kernel, const Invocation& invocation,
                          ScratchFolder& scratch) {
    const std::vector<std::string> kernelFiles = WithIncludedHeaders({kernel}, invocation);
    const std::string& type = host.definition.type;
    const auto isOurs = [&](const std::string& name) {
        return name == type || KeyInRegistration(name, type).has_value();
    };
    std::string includes;
    for (const std::string& file :
         WithIncludedHeaders(HostFilesIn(FolderOf(host.file), ArchOf(invocation)), invocation)) {
        if (IsBeneath("op_kernel", file) &&
            std::find(kernelFiles.begin(), kernelFiles.end(), file) != kernelFiles.end()) {
            continue;
        }
        const SourceNames names(file);
        if (names.operators.empty() && std::any_of(names.registrations.begin(), names.registrations.end(), isOurs)) {
            includes += fmt::format("#include \"{}\"\n", file);
        }
    }
    if (!includes.empty()) {
        const std::string source = scratch.NewPath("tiling_structs.cpp");
        WriteWholeFile(source,
                       "#include \"register/op_impl_registry.h\"\n#include \"tiling/tiling_api.h\"\n" + includes);
        LoadProbe(invocation.compiler + invocation.preprocessorOptions + Command{"-I", FolderOf(host.file), source},
                  scratch);
    }
}

std::string WithoutNamespace(std::string_view name) {
    return std::string(name.substr(name.find_last_of(':') + 1));
}

/// Writes structs afresh from their fields, so that a kernel sees nothing else of the host's headers.
class StructWriter {
public:
    explicit StructWriter(std::vector<detail::ProbedStruct> probed) : probed_(std::move(probed)) {}

    /// Includes the headers that have the structs instead. A kernel then also sees their constants.
    void IncludeHeadersOf(const std::string& hostFile) {
        for (const detail::ProbedStruct& defined : probed_) {
            if (std::filesystem::equivalent(defined.file, hostFile)) {
                continue;
            }
            if (written_.insert(defined.file).second) {
                text_ += fmt::format("#include \"{}\"\n", std::filesystem::absolute(defined.file).string());
            }
            if (written_.insert(WithoutNamespace(defined.name)).second &&
                defined.name.find("::") != std::string::npos) {
                text_ += fmt::format("using {};\n", defined.name);
            }
        }
    }

    /// Returns false if the struct is in the text already, or is not known.
    bool Write(const std::string& name) {
        const auto found = std::find_if(probed_.begin(), probed_.end(),
                                        [&](const auto& known) { return WithoutNamespace(known.name) == name; });
        if (found == probed_.end() || !written_.insert(name).second) {
            return false;
        }
        std::string fields;
        for (const TilingField& field : found->fields) {
            fields += Declaration(field);
        }
        text_ += fmt::format("BEGIN_TILING_DATA_DEF({0})\n{1}END_TILING_DATA_DEF\nstatic_assert(sizeof({0}) == {2});\n",
                             name, fields, found->layout.size);
        return true;
    }

    const std::string& Text() const { return text_; }

private:
    std::string Declaration(const TilingField& field) {
        if (!field.members.empty()) {
            const std::string nested = WithoutNamespace(field.typeName);
            Write(nested);
            if (!written_.contains(nested) && nested != "TCubeTiling") {
                text_ += "#include \"cubegroup/high_level/rows/tiling.h\"\n";  // It is a high-level call's.
            }
            return fmt::format("TILING_DATA_FIELD_DEF_STRUCT({}{}, {})\n",
                               written_.contains(nested) ? "" : "optiling::", nested, field.name);
        }
        if (field.isArray) {
            return fmt::format("TILING_DATA_FIELD_DEF_ARR({}, {}, {})\n", field.typeName, field.count, field.name);
        }
        return fmt::format("TILING_DATA_FIELD_DEF({}, {})\n", field.typeName, field.name);
    }

    std::vector<detail::ProbedStruct> probed_;
    std::set<std::string> written_;
    std::string text_;
};

void LearnTilingStructs(OperatorHost& host, const std::string& kernel, const Invocation& invocation,
                        ScratchFolder& scratch) {
    const std::string& type = host.definition.type;
    std::vector<detail::ProbedStruct> probed = detail::TakeProbedStructs();
    const bool includesHeaders = host.definition.definitionHasTiling && !probed.empty();
    if (!includesHeaders) {
        LoadRegisteringFiles(host, kernel, invocation, scratch);
        const std::vector<detail::ProbedStruct> more = detail::TakeProbedStructs();
        probed.insert(probed.end(), more.begin(), more.end());
    }
    StructWriter writer(std::move(probed));
    if (includesHeaders) {
        writer.IncludeHeadersOf(host.file);
    }
    std::string registration;
    for (const auto& [name, structName] : detail::ProbedRegistrations()) {
        if (name == type && writer.Write(structName)) {
            registration =
                fmt::format("namespace optiling {{ REGISTER_TILING_DATA_CLASS({}, ::{}) }}\n", type, structName);
        } else if (const std::optional<uint64_t> key = KeyInRegistration(name, type)) {
            writer.Write(structName);
            host.keyedStructs[*key] = structName;
        }
    }
    host.structs = writer.Text() + registration;
}

}  // namespace

std::vector<detail::ChipOperator> LoadOperatorsIn(const std::string& file, const Invocation& invocation,
                                                  ScratchFolder& scratch) {
    const SourceNames names(file);
    std::vector<detail::ChipOperator> operators;
    if (!names.operators.empty()) {
        detail::TakeProbedStructs();
        LoadProbe(invocation.compiler + invocation.preprocessorOptions + Command{file}, scratch);
    }
    for (const std::string& type : std::set(names.operators.begin(), names.operators.end())) {
        if (const auto added = detail::RegisteredOperators().find(type); added != detail::RegisteredOperators().end()) {
            operators.emplace_back(added->second, ArchOf(invocation));
        }
    }
    return operators;
}

std::optional<OperatorHost> FindOperatorOf(const std::string& source, const Invocation& invocation,
                                           ScratchFolder& scratch) {
    const SourceNames own(source);
    if (own.kernels.empty() || !own.operators.empty()) {
        return std::nullopt;
    }
    for (const std::string& file : CandidateHosts(source, invocation)) {
        const SourceNames names(file);
        const auto isOurs = [&](const std::string& type) { return own.kernels.contains(detail::SnakeCase(type)); };
        const auto isStated = [&](const std::string& kernel) {
            return names.statedKernels.contains('"' + kernel + '"');
        };
        if (std::none_of(names.operators.begin(), names.operators.end(), isOurs) &&
            std::none_of(own.kernels.begin(), own.kernels.end(), isStated)) {
            continue;
        }
        for (detail::ChipOperator& definition : LoadOperatorsIn(file, invocation, scratch)) {
            if (own.kernels.contains(definition.kernel)) {
                OperatorHost host{file, std::move(definition)};
                LearnTilingStructs(host, source, invocation, scratch);
                return host;
            }
        }
    }
    return std::nullopt;
}

}  // namespace cubegroup::apps
