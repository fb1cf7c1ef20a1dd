// A set goes along a *route*, from some senders to some receivers. When each sender has set, each receiver's count
// grows.
#include <algorithm>
#include <cstring>
#include <mutex>
#include <tuple>
#include <vector>

#include "base/names.h"
#include "check/milestones.h"
#include "cubegroup/sync/sync.h"
#include "memory/gm_access.h"
#include "report/findings.h"
#include "sync/sync_data.h"

namespace cubegroup::detail {
namespace {

constexpr std::array kModes{0, 1, 2, 4};

/// The same flag of consecutive cores.
struct FlagRun {
    int firstSlot = 0;
    int count = 0;
    int id = 0;
};

struct Route {
    FlagRun senders;
    FlagRun receivers;
};

/// The route of a set by `slot`; or if it `receives`, of the sets that end its wait.
Route RouteOf(const LaunchShape& shape, int slot, int mode, int id, bool receives) {
    const CoreId core = CoreAt(slot);
    const bool isAic = core.kind == CoreKind::Aic;
    const int block = isAic ? core.index : core.index / shape.aivsPerBlock;
    FlagRun aic{AicSlot(block), block < shape.aics ? 1 : 0, id};
    FlagRun aivs{AivSlot(shape.FirstAivOf(block)), shape.AivCountOf(block), id};
    if (mode == 0) {
        const FlagRun all = isAic ? FlagRun{AicSlot(0), shape.aics, id} : FlagRun{AivSlot(0), shape.aivs, id};
        return {all, all};
    }
    if (mode == 1) {
        return isAic ? Route{} : Route{aivs, aivs};
    }
    if (mode == 4) {
        const int which = isAic ? id / kFlagIds : core.index % shape.aivsPerBlock;
        aic = {aic.firstSlot, which < 2 ? aic.count : 0, id % kFlagIds + which * kFlagIds};
        aivs = {aivs.firstSlot + which, which < aivs.count ? 1 : 0, id % kFlagIds};
    }
    return isAic != receives ? Route{aic, aivs} : Route{aivs, aic};
}

size_t PlaceOfMode(int mode) {
    return static_cast<size_t>(std::min(mode, 3));
}

/// The sets that every sender has made.
uint32_t CompleteSets(const SyncTable& table, const FlagRun& senders, int mode) {
    uint32_t fewest = UINT32_MAX;
    for (int slot = senders.firstSlot; slot < senders.firstSlot + senders.count; ++slot) {
        fewest = std::min(fewest, table.Flag(slot, senders.id).sets.at(PlaceOfMode(mode)));
    }
    return fewest;
}

/// The hardware keeps the low bits of an id.
int EffectiveId(int mode, int id) {
    return id % (mode == 4 && gCore.IsAic() ? 2 * kFlagIds : kFlagIds);
}

/// `flag-unpaired`, for an id that is another name for one which this core has used, or that its matmul takes.
void CheckFlagId(int givenId, int id) {
    if (!gCheckPolicy.Has(CheckedRule::FlagUnpaired)) {
        return;
    }
    static std::array<std::tuple<uint32_t, int, SourceLine>, 2 * kFlagIds> uses;
    auto& [launch, usedId, usedAt] = uses.at(static_cast<size_t>(id));
    if (launch == gCore.launch && usedId != givenId) {
        FlagBetween(
            CheckedRule::FlagUnpaired, {gRecord->at}, {usedAt},
            "uses the cross-core flags {} and {} ({}), which are one flag\nonly an id's low bits count; use 0 to 10",
            givenId, usedId, kThere);
    }
    if (gCore.hasMatmulClients && id < 2) {
        Flag(CheckedRule::FlagUnpaired,
             "uses cross-core flag {}, which its matmul uses too\neach matmul object takes two ids, from 0 up",
             givenId);
    }
    std::tie(launch, usedId, usedAt) = std::tuple(gCore.launch, givenId, gRecord->at);
}

[[noreturn]] void FaultOverflow(int givenId, int id, const std::string& why) {
    Fault(
        rule::kFlagOverflow,
        "sets cross-core flag {} for the 16th time {}, and a flag counts to 15\n{}the receiver must answer on another "
        "flag before the sender is that far ahead",
        id, why, givenId == id ? "" : fmt::format("id {} is flag {}, since only its low bits count\n", givenId, id));
}

// Each flag has a series of milestones for its sets in each mode, and one for its waits.
constexpr size_t kSeriesPerFlag = kModes.size() + 1;
static_assert(kSeriesPerFlag * 2 * kFlagIds <= Milestone::kSeries);

Milestone NthSet(int slot, int id, int mode, uint32_t number) {
    return {slot, static_cast<size_t>(id) * kSeriesPerFlag + PlaceOfMode(mode), number};
}

Milestone NthWait(int slot, int id, uint32_t number) {
    return {slot, static_cast<size_t>(id) * kSeriesPerFlag + kModes.size(), number};
}

void WarnOfOverflow(int id, int otherSlot, const char* call) {
    Flag(CheckedRule::FlagOverflowWarning,
         "can overflow cross-core flag {}: nothing keeps its sets within 15 of the {} of {}\na flag counts to 15, and "
         "on another schedule this core gets further ahead than that\nlet the receiver answer on another flag, or "
         "take a new id after 15 sets",
         id, call, ToString(CoreAt(otherSlot)));
}

/// `flag-overflow` on any schedule, for a sender that can get too far ahead of another sender.
void CheckPaceOfSenders(const FlagRun& senders, int mode, uint32_t number) {
    if (number <= kMostUnconsumedSets || !Checks(CheckedRule::FlagOverflowWarning)) {
        return;
    }
    for (int slot = senders.firstSlot; slot < senders.firstSlot + senders.count; ++slot) {
        if (!Follows(NthSet(slot, senders.id, mode, number - kMostUnconsumedSets))) {
            WarnOfOverflow(senders.id, slot, "sets");
            return;
        }
    }
}

/// Every sender has set: raises the count of one receiver.
void Deliver(SyncRound round, int givenId, int id, int slot, int receiverId) {
    FlagData& flag = gSync->Flag(slot, receiverId);
    const uint32_t number = flag.delivered.load(std::memory_order_relaxed) + 1;
    if (number - flag.taken.load(std::memory_order_acquire) > kMostUnconsumedSets) {
        FaultOverflow(givenId, id, fmt::format("with no wait by {}", ToString(CoreAt(slot))));
    }
    if (number > kMostUnconsumedSets && Checks(CheckedRule::FlagOverflowWarning) &&
        !RoundFollows(round, NthWait(slot, receiverId, number - kMostUnconsumedSets))) {
        WarnOfOverflow(id, slot, "waits");
    }
    gCore.Tell([&](Observer& observer) { observer.Forward(round, {&flag.delivered, number}); });
    flag.delivered.fetch_add(1, std::memory_order_release);
    gWaiter.Table().Wake(slot, &flag.delivered);
}

/// What is wrong with a core's sets of one flag, once the launch has ended; empty if nothing is.
std::string FindUnpairedSet(const SyncTable& table, const LaunchShape& shape, int slot, int mode, int id) {
    const uint32_t sets = table.Flag(slot, id).sets.at(PlaceOfMode(mode));
    if (sets == 0) {
        return "";
    }
    if (id >= 11 && id <= 14 && table.state.usesSyncAll.load(std::memory_order_relaxed)) {
        return fmt::format("sets cross-core flag {}, which SyncAll uses too\nSyncAll takes the ids 11 to 14", id);
    }
    constexpr const char* kHarm = "the count outlives the kernel, and lets a wait of the next one through";
    const auto [senders, receivers] = RouteOf(shape, slot, mode, id, false);
    if (const uint32_t complete = CompleteSets(table, senders, mode); complete < sets) {
        return fmt::format("leaves cross-core flag {} set: its sets number {}, and another sender's {}\n{}", id, sets,
                           complete, kHarm);
    }
    for (int receiver = receivers.firstSlot; receiver < receivers.firstSlot + receivers.count; ++receiver) {
        const FlagData& flag = table.Flag(receiver, receivers.id);
        if (const uint32_t taken = flag.taken.load(std::memory_order_relaxed);
            taken < flag.delivered.load(std::memory_order_relaxed)) {
            return fmt::format("leaves cross-core flag {} set: its sets number {}, and the waits of {} only {}\n{}", id,
                               sets, ToString(CoreAt(receiver)), taken, kHarm);
        }
    }
    return "";
}

}  // namespace

SyncTable* gSync = nullptr;

void BeginCrossCoreCall(const char* call, SourceLine at) {
    Enter(at);
    gWaiter.Step();
    if (gCore.shape.HasMoreBlocksThanCores()) {
        Fault(rule::kDeadlock,
              "calls {} in a launch of {} blocks on {} cores\nthe later blocks start only when earlier ones end, so a "
              "kernel that synchronises needs a core for each block",
              call, gCore.shape.blocks, gCore.shape.aics + gCore.shape.aivs);
    }
    if (gSync->launch.load(std::memory_order_acquire) != gCore.launch) {
        const std::lock_guard guard(gSync->lock);
        if (gSync->launch.load(std::memory_order_relaxed) != gCore.launch) {
            std::memset(static_cast<void*>(&gSync->state), 0, sizeof(gSync->state));
            gSync->launch.store(gCore.launch, std::memory_order_release);
        }
    }
}

void SetCrossCoreFlag(int mode, pipe_t pipe, int givenId, SourceLine at) {
    BeginCrossCoreCall("CrossCoreSetFlag", at);
    const int id = EffectiveId(mode, givenId);
    const auto [senders, receivers] = RouteOf(gCore.shape, gCore.slot, mode, id, false);
    if (senders.count == 0 || receivers.count == 0) {
        Fault(rule::kInvalidSync, "sets cross-core flag {} in mode {}, which reaches no core\n{}", givenId, mode,
              mode == 1 ? "mode 1 is for AIVs" : "the kernel must be a mixed one, such as __mix__(1, 2)");
    }
    NoteProgress();
    CheckFlagId(givenId, id);
    const SyncRound round{&gSync->Flag(senders.firstSlot, id).sets.at(PlaceOfMode(mode)),
                          gSync->Flag(gCore.slot, id).sets.at(PlaceOfMode(mode)) + 1};
    if (pipe == PIPE_ALL) {
        IssueBarrierAll("CrossCoreSetFlag", at);
    }
    IssueSignal("CrossCoreSetFlag", pipe == PIPE_ALL ? Pipe::S : PipeOf(pipe), at);
    if (Checks(CheckedRule::FlagOverflowWarning)) {
        Pass(NthSet(gCore.slot, id, mode, round.number));
    }
    NoteRelease(round);
    const std::lock_guard guard(gSync->lock);
    const uint32_t before = CompleteSets(*gSync, senders, mode);
    FlagData& own = gSync->Flag(gCore.slot, id);
    own.setAt = at;
    if (++own.sets.at(PlaceOfMode(mode)) - before > kMostUnconsumedSets) {
        FaultOverflow(givenId, id, "while another sender has yet to set it");
    }
    CheckPaceOfSenders(senders, mode, round.number);
    if (CompleteSets(*gSync, senders, mode) == before) {
        return;
    }
    for (int slot = receivers.firstSlot; slot < receivers.firstSlot + receivers.count; ++slot) {
        Deliver(round, givenId, id, slot, receivers.id);
    }
}

void SendCrossCoreMessage(pipe_t pipe, uint64_t message, SourceLine at) {
    Enter(at);
    const auto mode = static_cast<int>(message >> 4 & 3);
    if (mode > 2) {
        Fault(rule::kInvalidSync, "calls ffts_cross_core_sync with the mode {}, which must be 0, 1 or 2", mode);
    }
    SetCrossCoreFlag(mode, pipe, static_cast<int>(message >> 8 & 0xf), at);
}

void SetSyncBaseAddress(uint64_t address, SourceLine at) {
    Enter(at);
    gCore.registers.intrinsics.syncBaseAddress = address;
}

uint64_t SyncBaseAddress(SourceLine at) {
    Enter(at);
    return gCore.registers.intrinsics.syncBaseAddress;
}

void WaitCrossCoreFlag(int mode, int givenId, SourceLine at) {
    BeginCrossCoreCall("CrossCoreWaitFlag", at);
    const int id = EffectiveId(mode, givenId);
    CheckFlagId(givenId, id);
    FlagData& flag = gSync->Flag(gCore.slot, id);
    const uint32_t wanted = flag.taken.load(std::memory_order_relaxed) + 1;
    gWaiter.Wait({&flag.delivered, Condition::Test::WordReaches, wanted},
                 {WaitKind::CrossCoreFlag, at, nullptr, id, mode});
    NoteAcquire({&flag.delivered, wanted});
    if (Checks(CheckedRule::FlagOverflowWarning)) {
        Pass(NthWait(gCore.slot, id, wanted));
    }
    flag.taken.store(wanted, std::memory_order_release);
    NoteProgress();
}

std::optional<Report> FindUnpairedFlag(const SyncTable& table, const LaunchShape& shape, uint32_t launch) {
    for (int ordinal = 0; table.launch.load(std::memory_order_acquire) == launch && ordinal < shape.aics + shape.aivs;
         ++ordinal) {
        const int slot = NthSlot(ordinal, shape.aics);
        for (int id = 0; id < 2 * kFlagIds; ++id) {
            for (const int mode : kModes) {
                if (std::string problem = FindUnpairedSet(table, shape, slot, mode, id); !problem.empty()) {
                    return ReportFrom(kCheckedRules[static_cast<size_t>(CheckedRule::FlagUnpaired)].rule.name, slot,
                                      {table.Flag(slot, id).setAt}, {}, std::move(problem));
                }
            }
        }
    }
    return std::nullopt;
}

Explanation ExplainFlagWait(const SyncTable& table, const LaunchShape& shape, int slot, const PublishedWait& wait) {
    const int id = wait.reason.index;
    // The wait does not say which mode will end it. Take the one that has been used, or else the likeliest.
    int mode = wait.reason.detail != 0 || shape.aics == 0 || shape.aivs == 0 ? wait.reason.detail : 2;
    for (const int candidate : kModes) {
        const FlagRun senders = RouteOf(shape, slot, candidate, id, true).senders;
        for (int sender = senders.firstSlot; sender < senders.firstSlot + senders.count; ++sender) {
            if (table.Flag(sender, senders.id).sets.at(PlaceOfMode(candidate)) > 0) {
                mode = candidate;
            }
        }
    }
    const FlagRun senders = RouteOf(shape, slot, mode, id, true).senders;
    const uint32_t complete = CompleteSets(table, senders, mode);
    Explanation explanation{"", fmt::format("for cross-core flag {}", id), {}};
    std::vector<CoreId> late;
    for (int sender = senders.firstSlot; sender < senders.firstSlot + senders.count; ++sender) {
        if (table.Flag(sender, senders.id).sets.at(PlaceOfMode(mode)) == complete) {
            late.push_back(CoreAt(sender));
            explanation.awaited.push_back(sender);
        }
    }
    explanation.text = fmt::format(
        "waits for set number {} of cross-core flag {} ({}), {}", wait.condition.value, id, ToString(wait.reason.at),
        late.empty()
            ? "which no core of this launch can make"
            : fmt::format("which {} {} set {} times", ListCores(late), late.size() == 1 ? "has" : "have", complete));
    return explanation;
}

}  // namespace cubegroup::detail
