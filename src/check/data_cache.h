// One core's write-back data cache, and the rules on it.
//
// The core maps private memory at GM's address, and that is the cache's data: a hook fills a line there before the
// kernel touches it, and a clean copies it back to the true GM. Lines are never evicted, which is the worst case for
// staleness and makes a verdict independent of the working set.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "check/signal_coverage.h"
#include "report/findings.h"

namespace cubegroup::detail {

class DataCache {
public:
    DataCache(History& history, Shadow& shadow, SignalCoverage& coverage)
        : history_(history), shadow_(shadow), coverage_(coverage) {}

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
        AccessRecord record;
        bool ordered;  ///< Before the fill, or before a load of this line. Else the fill saw it by luck.
    };

    struct Line {
        std::array<std::byte, kCacheLineBytes> filled;
        ByteMask allocated = 0;
        ByteMask unwritten = 0;
        ByteMask dirty = 0;
        uint32_t version = 0;  ///< The page's, at the fill.
        std::vector<Source> sources;

        /// Bytes whose load needs no rule, while the page's version and the core's knowledge are these.
        ByteMask checked = 0;
        std::pair<uint32_t, uint32_t> checkedAt{};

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

    /// A reason why a load may not give what the kernel means it to. The gravest comes first.
    struct Hazard {
        enum Kind : uint8_t {
            Stale,        ///< A write that happens before the load has replaced the cached bytes.
            MayBeStale,   ///< The line has that write's bytes, but could have been filled before it.
            Uncleaned,    ///< An earlier store is still in another core's cache.
            RacingWrite,  ///< A write in no order has replaced the cached bytes. Only a poll suffers from that.
        } kind;
        AccessRecord other;
    };

    /// What the shadow says about a load.
    struct LoadHazards {
        std::optional<Hazard> gravest;
        std::optional<AccessRecord> unfinishedWrite;
        ByteMask suspect = 0;  ///< The line's bytes for which any load could have a hazard.

        void Consider(Hazard::Kind kind, const AccessRecord& other, ByteMask loaded);
    };

    Line& Fetch(size_t line, ByteMask bytes, const char* verb, const CodeSite& site);
    void Fill(size_t line, Line& cached);
    void CheckLoad(size_t line, Line& cached, ByteMask bytes, const CodeSite& site);
    LoadHazards FindHazards(size_t line, const Line& cached, ByteMask bytes);
    void JoinSources(Line& cached, ByteMask bytes);
    void ReportHazard(const Hazard& hazard, size_t line, ByteMask bytes, const CodeSite& site);
    void MarkDirty(size_t line, Line& cached, ByteMask bytes, const CodeSite& site);
    void WriteBack(size_t line, const Line& cached, bool atExit);
    /// Brings the shadow up to date, and returns a write that the write-back can undo.
    std::optional<AccessRecord> RecordWriteBack(size_t line, const Line& cached, Stamp stamp, bool atExit);
    void Drop(size_t line);
    void PublishHeld() const;

    History& history_;
    Shadow& shadow_;
    SignalCoverage& coverage_;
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

}  // namespace cubegroup::detail
