#include "cxx/operator_neighbours.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <set>

namespace cubegroup::apps {
namespace {

using std::filesystem::path;

/// A file that is `n` folders deep in its op_kernel needs `n + 1` steps up. Each pair is an include folder in the
/// layout, and the steps that lead from it to the layout.
constexpr std::array<std::pair<const char*, const char*>, 3> kWaysUp{
    {{"_", "../"}, {"_/_", "../../"}, {"_/_/_", "../../../"}}};

/// The first folder's name in each `#include "../NAME/..."` that finds no file.
std::set<std::string> MissingFoldersNamedIn(const path& file) {
    std::set<std::string> names;
    for (const path& included : QuotedIncludesOf(file)) {
        const auto name = std::find_if(included.begin(), included.end(), [](const path& part) { return part != ".."; });
        if (name != included.begin() && name != included.end() && !exists(file.parent_path() / included)) {
            names.insert(*name);
        }
    }
    return names;
}

/// It is beside the operator, or in another category of the repository.
std::optional<path> FindKernelFolder(const path& operatorFolder, const std::string& name) {
    const path category = operatorFolder.parent_path();
    std::error_code unreadable;
    const std::filesystem::directory_iterator listing(category.parent_path(), unreadable);
    std::vector<path> categories(begin(listing), end(listing));
    std::sort(categories.begin(), categories.end());
    categories.insert(categories.begin(), category);
    for (const path& candidate : categories) {
        if (is_directory(candidate / name / "op_kernel", unreadable)) {
            return candidate / name / "op_kernel";
        }
    }
    return std::nullopt;
}

}  // namespace

std::vector<path> QuotedIncludesOf(const path& file) {
    std::vector<path> includes;
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
        const size_t quote = line.find('"');
        std::string directive = line.substr(0, quote);
        std::erase_if(directive, [](char letter) { return letter == ' ' || letter == '\t'; });
        if (directive == "#include" && quote != std::string::npos) {
            includes.emplace_back(line.substr(quote + 1, line.find('"', quote + 1) - quote - 1));
        }
    }
    return includes;
}

OperatorNeighbours::OperatorNeighbours(const std::string& source, ScratchFolder& scratch) {
    path folder = std::filesystem::absolute(source).lexically_normal().parent_path();
    while (folder.has_relative_path() && folder.filename() != "op_kernel") {
        folder = folder.parent_path();
    }
    if (!folder.has_relative_path()) {
        return;
    }
    operatorFolder_ = folder.parent_path();
    layout_ = scratch.NewPath("ascendc");
    create_directories(layout_ / kWaysUp.back().first);
    AddThoseNamedIn(folder);
}

void OperatorNeighbours::AddThoseNamedIn(const path& kernelFolder) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(
             kernelFolder, std::filesystem::directory_options::skip_permission_denied)) {
        if (!entry.is_regular_file()) {
            continue;
        }
        for (const std::string& name : MissingFoldersNamedIn(entry.path())) {
            const std::optional<path> found = FindKernelFolder(operatorFolder_, name);
            if (found && kernelFolders_.emplace(name, *found).second) {
                create_directory_symlink(*found, layout_ / name);
                AddThoseNamedIn(*found);
            }
        }
    }
}

Command OperatorNeighbours::Options() const {
    Command options;
    if (!kernelFolders_.empty()) {
        for (const auto& [folder, steps] : kWaysUp) {
            options = options + Command{"-iquote", layout_ / folder};
        }
    }
    return options;
}

void OperatorNeighbours::RestorePaths(std::string& preprocessed) const {
    for (const auto& [name, kernelFolder] : kernelFolders_) {
        for (const auto& [folder, steps] : kWaysUp) {
            const std::string linked = layout_ / folder / steps / name / "";
            const std::string real = kernelFolder / "";
            for (size_t at = 0; (at = preprocessed.find(linked, at)) != std::string::npos; at += real.size()) {
                preprocessed.replace(at, linked.size(), real);
            }
        }
    }
}

}  // namespace cubegroup::apps
