#include "report/sarif.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

#include "base/names.h"

namespace cubegroup::detail {
namespace {

using Sarif = nlohmann::json;

/// Relative if the file is under the working folder, which is what lets a service match it with the repository.
std::string UriOf(const std::string& file) {
    std::error_code unknown;
    std::filesystem::path path = std::filesystem::path(file).lexically_normal();
    const std::filesystem::path inside = path.lexically_relative(std::filesystem::current_path(unknown));
    path = path.is_absolute() && !inside.empty() && *inside.begin() != ".." ? inside : path;
    std::string uri = path.is_absolute() ? "file://" : "";
    for (const char letter : path.string()) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool plain = byte < 128 && (std::isalnum(byte) != 0 || std::string_view("/-._~").find(letter) < 5);
        uri += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return uri;
}

Sarif LocationsOf(const std::vector<Location>& locations) {
    Sarif list = Sarif::array();
    for (const Location& at : locations) {
        if (!at.file.empty() && at.line > 0) {
            Sarif& physical = list.emplace_back()["physicalLocation"];
            physical["artifactLocation"]["uri"] = UriOf(at.file);
            physical["region"]["startLine"] = at.line;
        }
    }
    return list;
}

Sarif ResultOf(const Report& report) {
    static constexpr std::array kLevels{"error", "warning", "note"};
    std::string text = report.message;
    for (const auto* lines : {&report.details, &report.notes}) {
        for (const std::string& line : *lines) {
            text.append("\n").append(line);
        }
    }
    Sarif result;
    result["ruleId"] = report.rule;
    result["level"] = kLevels.at(static_cast<size_t>(report.severity));
    result["message"]["text"] = text;
    result["locations"] = LocationsOf({report.location});
    result["relatedLocations"] = LocationsOf(report.related);
    return result;
}

}  // namespace

void AddToSarif(const std::string& path, const std::vector<Report>& reports) {
    static std::mutex mutex;
    static auto* const runs = new std::map<std::string, Sarif>;
    const std::lock_guard lock(mutex);
    Sarif& run = (*runs)[path];
    Sarif& results = run.emplace("results", Sarif::array()).first.value();
    for (const Report& report : reports) {
        results.push_back(ResultOf(report));
    }
    std::set<std::string> rules;
    Sarif& driver = run["tool"]["driver"];
    driver["name"] = "cubegroup";
    driver["rules"] = Sarif::array();
    for (const Sarif& result : results) {
        if (rules.insert(result["ruleId"].get<std::string>()).second) {
            driver["rules"].emplace_back()["id"] = result["ruleId"];
        }
    }
    Sarif log;
    log["version"] = "2.1.0";
    log["runs"].push_back(run);

    // A device or a pipe is written in place, and a file is replaced whole.
    std::error_code error;
    const bool inPlace = std::filesystem::is_symlink(path, error) || std::filesystem::is_other(path, error);
    const std::string draft = inPlace ? path : fmt::format("{}.{}.tmp", path, getpid());
    std::ofstream file(draft);
    file << log.dump(1, ' ', false, Sarif::error_handler_t::replace) << '\n';
    file.close();
    if (!file || (!inPlace && std::rename(draft.c_str(), path.c_str()) != 0)) {
        const std::string cause = ErrnoText(errno);
        if (!inPlace) {
            std::filesystem::remove(draft, error);
        }
        throw UsageError(fmt::format("cannot write the SARIF file {}: {}", path, cause));
    }
}

}  // namespace cubegroup::detail
