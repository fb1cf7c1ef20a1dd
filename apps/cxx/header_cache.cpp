#include "cxx/header_cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <functional>

#include "common/exit_status.h"
#include "cxx/header_prefix.h"

namespace cubegroup::apps {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostEntries = 6;  ///< Each has about 100 MB.
constexpr size_t kLeastGainBytes = 700'000;
constexpr auto kSightingLasts = std::chrono::hours(1);
constexpr auto kEntryIsInUse = std::chrono::minutes(5);

std::string EnvironmentValue(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread
    return value != nullptr ? value : "";
}

/// Empty if there is none. The Python package keeps its builds in the folder above.
fs::path CacheFolder() {
    if (EnvironmentValue("CUBEGROUP_PRECOMPILE") == "0") {
        return {};
    }
    for (const auto& [variable, below] : {std::pair{"CUBEGROUP_CACHE", "headers"},
                                          {"XDG_CACHE_HOME", "cubegroup/headers"},
                                          {"HOME", ".cache/cubegroup/headers"}}) {
        if (const std::string root = EnvironmentValue(variable); !root.empty()) {
            return fs::absolute(root) / below;
        }
    }
    return {};
}

/// Makes an empty file. Of several processes that try, one gets true.
bool CreateFirst(const fs::path& path) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    return file >= 0 && close(file) == 0;
}

/// The files of one prefix. Its header is empty while it is being made.
struct CacheEntry {
    PrefixEnd end;
    fs::path header;
    fs::path sighting;  ///< Exists if a build has had this prefix.
    fs::path refusal;   ///< Exists if the compiler has objected to it.

    bool IsReady() const { return fs::exists(header) && !fs::is_empty(header); }
};

/// One for each prefix that is worth precompiling, the longest first.
std::vector<CacheEntry> EntriesFor(const HeaderPrefix& prefix, std::string key, const fs::path& folder) {
    std::vector<CacheEntry> entries;
    size_t hashed = 0;
    for (const PrefixEnd& end : prefix.ends) {
        if (end.inPrefix >= kLeastGainBytes && end.inPrefix > hashed) {
            key.append(prefix.text, hashed, end.inPrefix - hashed);
            key = fmt::format("{:016x}", std::hash<std::string>()(key));
            hashed = end.inPrefix;
            entries.push_back({end, folder / (key + ".gch"), folder / (key + ".seen"), folder / (key + ".refused")});
        }
    }
    std::reverse(entries.begin(), entries.end());
    return entries;
}

/// Removes what has not been used of late, as far as a new entry needs. Entries in use stay, so that a large project
/// does not make them over and over. False if the cache is full of those.
bool MakeRoom(const fs::path& folder) {
    const auto ageOf = [](const fs::path& file) {
        return fs::file_time_type::clock::now() - fs::last_write_time(file);
    };
    std::vector<fs::path> headers;
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
        if (file.path().extension() == ".gch" && file.file_size() > 0) {
            headers.push_back(file);
        } else if (ageOf(file) > kSightingLasts) {
            fs::remove(file);
        }
    }
    if (headers.size() < kMostEntries) {
        return true;
    }
    const fs::path& oldest = *std::min_element(headers.begin(), headers.end(), [](const auto& one, const auto& two) {
        return fs::last_write_time(one) < fs::last_write_time(two);
    });
    return ageOf(oldest) > kEntryIsInUse && fs::remove(oldest);
}

/// A prefix that ends inside a namespace does not compile. One that gives a warning must give it in every build.
bool Precompile(std::string_view text, const CacheEntry& entry, const Command& compiler, ScratchFolder& scratch) {
    const std::string source = scratch.NewPath("headers.ii");
    const fs::path draft = fs::path(entry.header).replace_extension(".draft");
    WriteWholeFile(source, text);
    std::string messages;
    try {
        if (RunProgram(compiler + Command{"-x", "c++-header", "-fpreprocessed", source, "-o", draft}, &messages) == 0 &&
            messages.empty()) {
            fs::rename(draft, entry.header);
            return true;
        }
    } catch (const Interrupted&) {
        fs::remove(entry.header);
        fs::remove(draft);
        throw;
    }
    fs::remove(draft);
    fs::rename(entry.header, entry.refusal);
    return false;
}

/// The longest entry that is ready, or a much longer one that is worth making now.
std::optional<CacheEntry> ChooseEntry(const HeaderPrefix& prefix, const std::vector<CacheEntry>& entries,
                                      const Command& compiler, ScratchFolder& scratch) {
    const auto ready = std::find_if(entries.begin(), entries.end(), std::mem_fn(&CacheEntry::IsReady));
    const size_t readyBytes = ready != entries.end() ? ready->end.inPrefix : 0;
    for (auto entry = entries.begin(); entry != ready && entry->end.inPrefix >= readyBytes + kLeastGainBytes; ++entry) {
        if (CreateFirst(entry->sighting) || fs::exists(entry->refusal)) {
            continue;
        }
        const std::string_view text = std::string_view(prefix.text).substr(0, entry->end.inPrefix);
        if (MakeRoom(entry->header.parent_path()) && CreateFirst(entry->header) &&
            Precompile(text, *entry, compiler, scratch)) {
            return *entry;
        }
        break;
    }
    return ready != entries.end() ? std::optional(*ready) : std::nullopt;
}

}  // namespace

std::optional<ShortenedSource> ShortenByCache(std::string_view source, const Command& compiler,
                                              const std::string& version, ScratchFolder& scratch) {
    try {
        const fs::path folder = CacheFolder();
        if (folder.empty() || folder.string().find_first_of("\"\\\n") != std::string::npos) {
            return std::nullopt;
        }
        const HeaderPrefix prefix = FindHeaderPrefix(source);
        const std::vector<CacheEntry> entries =
            EntriesFor(prefix, fmt::format("{} {}", version, fmt::join(compiler, " ")), folder);
        if (entries.empty()) {
            return std::nullopt;
        }
        fs::create_directories(folder);
        const std::optional<CacheEntry> entry = ChooseEntry(prefix, entries, compiler, scratch);
        if (!entry) {
            return std::nullopt;
        }
        fs::last_write_time(entry->header, fs::file_time_type::clock::now());
        return ShortenedSource{WithPrecompiledPrefix(source, entry->end, entry->header), entry->header};
    } catch (const fs::filesystem_error&) {
        return std::nullopt;  // The build does not need the cache.
    }
}

}  // namespace cubegroup::apps
