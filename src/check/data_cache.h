// One core's write-back data cache, and the rules on it.
//
// The core maps private memory at GM's address, and that is the cache's data: a hook fills a line there before the
// kernel touches it, and a clean copies it back to the true GM. Lines are never evicted, which is the worst case for
// staleness and makes a verdict independent of the working set.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "check/shadow.h"
#include "report/findings.h"

namespace cubegroup::detail {

class DataCache {
public:
    DataCache(History& history, Shadow& shadow) : history_(history), shadow_(shadow) {}

    /// Before a scalar access to the bytes at `offset` in GM.
    void Load(size_t offset, size_t bytes, const CodeSite& site);
    void Store(size_t offset, size_t bytes, const CodeSite& site);

    /// Writes the line back if it is dirty, and drops it.
    void Clean(size_t line);
    void CleanAll(bool atExit = false);
    /// Loses the stores.
    void DropAll();

    /// Begins each entry from the library.
    void CatchUp();
    /// The core acts on what it has read, so a held error is final.
    void Commit();
    /// The same, as it tells other cores to go on.
    void NoteSignal();

private:
    /// A change that was in GM when the line was filled.
    struct Source {
        Trace trace;
        bool ordered;  ///< Before the fill, or before a load of this line. Else the fill saw it by luck.
    };

    struct Line {
        std::array<std::byte, kCacheLineBytes> filled;
        ByteMask allocated = 0;
        ByteMask unwritten = 0;
        ByteMask dirty = 0;
        uint32_t version = 0;  ///< The shadow's, at the fill.
        std::vector<Source> sources;

        /// Bytes whose load needs no rule, while the shadow's version and the core's knowledge are these.
        ByteMask vetted = 0;
        std::pair<uint32_t, uint32_t> vettedAt{};

        bool touched = false;  ///< Loaded since CatchUp.
        CodeSite lastLoad;
        CodeSite lastStore;
        uint64_t lastStoreOrder = 0;
    };

    /// An error on a load. A poll withdraws it, by cleaning the line and loading the bytes again.
    struct Held {
        size_t line;
        ByteMask bytes;
        bool cleaned;
        Finding finding;
    };

    /// A reason why a load may not give what the kernel means it to.
    struct Doubt {
        enum Kind : uint8_t { Stale, LuckilyFresh, Uncleaned, Outdated } kind;
        Trace other;
    };

    Line& Fetch(size_t line, ByteMask bytes, const char* verb, const CodeSite& site);
    void Fill(size_t line, Line& cached);
    void Vet(size_t line, Line& cached, ByteMask bytes, const CodeSite& site);
    std::optional<Doubt> FindDoubt(size_t line, const Line& cached, ByteMask bytes, ByteMask& foreign);
    void Express(const Doubt& doubt, size_t line, ByteMask bytes, const CodeSite& site);
    void MarkDirty(size_t line, Line& cached, ByteMask bytes, const CodeSite& site);
    void WriteBack(size_t line, const Line& cached, bool atExit);
    void Drop(size_t line);
    void PublishHeld() const;

    History& history_;
    Shadow& shadow_;
    std::unordered_map<size_t, Line> lines_;
    std::pair<size_t, Line*> latest_{};
    std::vector<size_t> touched_;
    std::vector<Held> held_;
    uint32_t outdatedLoads_ = 0;       ///< Since CatchUp.
    Stamp latestStore_{};              ///< Serves the next store from the same site too, until the library is entered.
    uint32_t storedBeforeSignal_ = 0;  ///< The number of the latest store that a signal has followed.
    uint32_t latestStoreNumber_ = 0;
    uint64_t stores_ = 0;
};

/// The bytes in which two copies of a line differ.
inline ByteMask Differences(const std::byte* one, const std::byte* other) {
    ByteMask mask = 0;
    for (size_t index = 0; index < kCacheLineBytes; ++index) {
        mask |= ByteMask{one[index] != other[index] ? 1U : 0U} << index;
    }
    return mask;
}

inline std::byte* CachedCopy(size_t line) {
    return gGm.map.base + line;
}

inline std::byte* TrueCopy(size_t line) {
    return PastCache(CachedCopy(line));
}

}  // namespace cubegroup::detail
