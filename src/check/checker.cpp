#include "check/checker.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "base/names.h"
#include "check/data_cache.h"
#include "check/scalar_access.h"
#include "check/transfers.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

/// The rules between cores. They share one history with the data cache, so one object is both.
class Checker final : public Observer, public CacheModel {
public:
    explicit Checker(CheckData& data)
        : history_(data.history),
          shadow_(data.shadow, data.history, history_),
          transfers_(history_, shadow_, coverage_, data.shadow.writeLocks) {
        AttachMilestones(data.milestones, history_);
    }

    /// A loop that polls with no clean has no other point at which a seeded schedule could leave it.
    void CountScalarAccess() {
        if (++scalarAccesses_ % 65536 == 0) {
            gWaiter.GiveWay();
        }
    }

    void BeginLaunch() override {
        scalarAccesses_ = 0;
        history_.BeginLaunch();
        coverage_.BeginLaunch();
    }

    // The vendor's compiler cleans the whole cache at a kernel's end.
    void EndBlock() override {
        cache_.CatchUp();
        cache_.Commit();
        cache_.CleanAll(true);
    }

    void Before(const Instruction& instruction) override {
        signalPipe_ = instruction.ordering.kind == Ordering::Kind::Signal ? instruction.pipe : Pipe::S;
        for (const Footprint& operand : instruction.operands) {
            if (operand.tensor.isLocal || operand.Empty()) {
                continue;
            }
            cache_.CatchUp();
            if (operand.Writes()) {
                cache_.NoteSignal();
            }
            transfers_.Begin(instruction, operand);
        }
    }

    void After(const Instruction& instruction) override { transfers_.End(instruction); }

    void BeforeScalar(const ScalarAccess& access) override {
        if (!gGm.map.Contains(access.address)) {
            return;
        }
        CountScalarAccess();
        const size_t offset = gGm.map.OffsetOf(access.address);
        const size_t bytes = std::min(access.bytes, gGm.map.bytes - offset);
        if (access.stores) {
            cache_.Store(offset, bytes, access.site);
        } else {
            cache_.Load(offset, bytes, access.site);
        }
    }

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
        history_.Release(round, signalPipe_);
    }

    void Acquire(SyncRound round) override {
        cache_.CatchUp();
        history_.Acquire(round);
    }

    void Forward(SyncRound from, SyncRound to) override { history_.Forward(from, to); }

private:
    History history_;
    Shadow shadow_;
    SignalCoverage coverage_{history_};
    TransferRules transfers_;
    DataCache cache_{history_, shadow_, coverage_};
    Pipe signalPipe_ = Pipe::S;  ///< That sends the release which follows the latest instruction.
    uint64_t scalarAccesses_ = 0;
};

}  // namespace

void AttachChecker(CheckData& data, const void* stackEnd) {
    if (mmap(gGm.map.base, gGm.map.bytes, PROT_READ | PROT_WRITE,
             MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED) {
        Fault(kResourceShortage,
              "cannot map its data cache: {}\nit needs overcommit, or a smaller DeviceOptions::gmBytes",
              ErrnoText(errno));
    }
    madvise(gGm.map.base, gGm.map.bytes, MADV_NOHUGEPAGE);
    madvise(gGm.map.base, gGm.map.bytes, MADV_DONTDUMP);
    auto checker = std::make_unique<Checker>(data);
    gGm.cache = checker.get();
    gGm.pastCache = gGm.map.secondView - gGm.map.base;
    gCore.observers.push_back(std::move(checker));
    WatchScalarAccesses(stackEnd);
}

}  // namespace cubegroup::detail
