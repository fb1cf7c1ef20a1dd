#include "check/checker.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "base/names.h"
#include "check/data_cache.h"
#include "check/scalar_access.h"
#include "check/transfers.h"
#include "cubegroup/core/checked_calls.h"

namespace cubegroup::detail {
namespace {

class Checker final : public MemoryObserver {
public:
    Checker(CheckData& data, const void* stackEnd)
        : history_(data.history), shadow_(data.shadow, data.history, history_), stackEnd_(stackEnd) {}

    CodeSite SiteFrom(const void* frame) const { return CodeSite::FromFrame(frame, stackEnd_); }
    DataCache& Cache() { return cache_; }

    /// A loop that polls with no clean has no other point at which a seeded schedule could leave it.
    void CountScalarAccess() {
        if (++scalarAccesses_ % 65536 == 0) {
            gWaiter.GiveWay();
        }
    }

    void BeginLaunch() override {
        scalarAccesses_ = 0;
        history_.BeginLaunch();
        gFindings->launch = gCore.launch;
        gFindings->count = 0;
        gFindings->held.count = 0;
    }

    // The vendor's compiler cleans the whole cache at a kernel's end.
    void EndBlock() override {
        cache_.CatchUp();
        cache_.Commit();
        cache_.CleanAll(true);
    }

    void BeforeTransfer(const Region& region, Access access, const char* what) override {
        cache_.CatchUp();
        if (access != Access::Read) {
            cache_.NoteSignal();
        }
        CheckTransfer(history_, shadow_, region, access, what);
    }

    void AfterRead(const Region& region) override { JoinSignals(history_, shadow_, region); }

    void Clean(const void* address) override {
        cache_.CatchUp();
        if (address == nullptr) {
            cache_.CleanAll();
        } else {
            cache_.Clean(gGm.map.OffsetOf(address) / kCacheLineBytes * kCacheLineBytes);
        }
    }

    void DropCache() override {
        cache_.CatchUp();
        cache_.DropAll();
    }

    void Load(const void* address, size_t bytes) override {
        if (gGm.map.Contains(address)) {
            cache_.Load(gGm.map.OffsetOf(address), bytes, {gRecord->at});
        }
    }

    void StoreAndSignal(void* address, const void* source, size_t bytes) override {
        cache_.CatchUp();
        cache_.NoteSignal();
        cache_.Store(gGm.map.OffsetOf(address), bytes, {gRecord->at});
        std::memmove(address, source, bytes);
    }

    void Release(SyncRound round) override {
        cache_.CatchUp();
        cache_.NoteSignal();
        history_.Release(round);
    }

    void Acquire(SyncRound round) override {
        cache_.CatchUp();
        history_.Acquire(round);
    }

    void Forward(SyncRound from, SyncRound to) override { history_.Forward(from, to); }

private:
    History history_;
    Shadow shadow_;
    DataCache cache_{history_, shadow_};
    const void* stackEnd_;
    uint64_t scalarAccesses_ = 0;
};

Checker* gChecker = nullptr;

}  // namespace

CachedRange gCachedRange{};

void AttachChecker(CheckData& data, const CheckPolicy& policy, const void* stackEnd) {
    if (mmap(gGm.map.base, gGm.map.bytes, PROT_READ | PROT_WRITE,
             MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED) {
        Fault(rule::kUnsupported,
              "cannot map its data cache: {}\nit needs overcommit, or a smaller DeviceOptions::gmBytes",
              ErrnoText(errno));
    }
    madvise(gGm.map.base, gGm.map.bytes, MADV_NOHUGEPAGE);
    madvise(gGm.map.base, gGm.map.bytes, MADV_DONTDUMP);
    gCheckPolicy = policy;
    gFindings = &data.findings.at(static_cast<size_t>(gCore.slot));
    gGm.observer = gChecker = new Checker(data, stackEnd);
    gGm.pastCache = gGm.map.secondView - gGm.map.base;
    gCachedRange = {reinterpret_cast<uintptr_t>(gGm.map.base), gGm.map.bytes};
}

void BeforeScalarAccess(const void* address, size_t bytes, bool stores) {
    gChecker->CountScalarAccess();
    const CodeSite site = gChecker->SiteFrom(__builtin_frame_address(0));

    const size_t offset = gGm.map.OffsetOf(address);
    bytes = std::min(bytes, gGm.map.bytes - offset);
    stores ? gChecker->Cache().Store(offset, bytes, site) : gChecker->Cache().Load(offset, bytes, site);
}

void CheckLocalElement(int64_t offset, size_t bytes, uint32_t bufferBytes) {
    if (gChecker != nullptr && (offset < 0 || static_cast<size_t>(offset) + bytes > bufferBytes)) {
        FlagBetween(CheckedRule::OutOfBounds, gChecker->SiteFrom(__builtin_frame_address(0)), {},
                    "uses the element at byte {} of a local buffer of {}", offset, bufferBytes);
    }
}

}  // namespace cubegroup::detail
