// `pipe-race` within one core: each access is held against the latest uses of its bytes by every pipe.
#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "core/core.h"
#include "rules/core_rules.h"
#include "rules/last_uses.h"
#include "rules/pipe_order.h"
#include "rules/pipe_race_report.h"

namespace cubegroup::detail {
namespace {

template <class Uses>
struct ReadsAndWrites {
    Uses reads;
    Uses writes;

    Uses& Of(bool isWrite) { return isWrite ? writes : reads; }
};

/// Whether two accesses need something to order them. One pipe starts its calls in order but may finish them out of
/// order, which matters to any dependence on V, to two writes on a copy's pipe, and to sums that M adds to.
bool CanConflict(Pipe earlier, bool earlierWrites, Pipe later, bool laterWrites) {
    if (earlier != later || later == Pipe::V) {
        return earlierWrites || laterWrites;
    }
    if (later == Pipe::M) {
        return earlierWrites && !laterWrites;
    }
    return earlierWrites && laterWrites && (later == Pipe::Mte2 || later == Pipe::Mte3);
}

/// Numbers the sites, so that the record of a use is small.
class SiteTable {
public:
    uint32_t NumberOf(const UseSite& site) {
        const auto [place, isNew] = numbers_.try_emplace(site, static_cast<uint32_t>(sites_.size()));
        if (isNew) {
            sites_.push_back(site);
        }
        return place->second;
    }
    const UseSite& operator[](uint32_t number) const { return sites_[number]; }

private:
    struct Hash {
        size_t operator()(const UseSite& site) const {
            size_t hash = static_cast<size_t>(site.code.at.line);
            for (const uintptr_t address : site.code.returns) {
                hash = hash * 31 + address;
            }
            return hash;
        }
    };

    std::vector<UseSite> sites_;
    std::unordered_map<UseSite, uint32_t, Hash> numbers_;
};

/// An instruction or a scalar access, as it was issued.
struct Work {
    UseSite site;
    Pipe pipe;
    PipeClock waitedFor;
    /// If it was queued behind a wait: each pipe's last epoch at its issue.
    std::optional<PipeClock> issuedAfter{};
};

/// The operands of an instruction that runs after its call has returned.
struct KeptOperands {
    explicit KeptOperands(std::span<const Footprint> given)
        : operands(given.begin(), given.end()), masks(given.size()) {
        for (size_t index = 0; index < operands.size(); ++index) {
            if (const LaneMasks* lanes = operands[index].lanes) {
                masks[index] = *lanes;
                operands[index].lanes = &masks[index];
            }
        }
    }

    std::vector<Footprint> operands;
    std::vector<LaneMasks> masks;
};

/// A scalar load from a local store. g++ leaves out the store's hook in `*p += x`, so it may be a store too.
struct RecentLoad {
    const std::byte* address = nullptr;
    size_t bytes = 0;
    uint64_t value = 0;
    UseSite site;
};

class PipeRaceRule final : public Observer {
public:
    explicit PipeRaceRule(PipeOrder& order) : order_(order) {}

    void BeginLaunch() override {
        for (auto& ofStore : local_) {
            for (ReadsAndWrites<LocalUses>& uses : ofStore) {
                uses.reads.Clear();
                uses.writes.Clear();
            }
        }
    }

    void BeginBlock() override {
        gm_.clear();
        recentLoads_ = {};
    }

    void Before(const Instruction& instruction) override {
        FindUnhookedStores();
        recentLoads_ = {};
        if (instruction.operands.empty() || instruction.family == Family::Debug) {
            return;
        }
        Work work{{{instruction.at}, instruction.name, instruction.at.autoSync}, instruction.pipe, order_.WaitedFor()};
        if (!gCore.pipes.IsHeld(work.pipe)) {
            Run(work, instruction.operands);
            return;
        }
        work.issuedAfter = order_.EndEpochs();
        gCore.pipes.Defer(work.pipe, [this, work, kept = std::make_shared<KeptOperands>(instruction.operands)] {
            Run(work, kept->operands);
        });
    }

    void BeforeScalar(const ScalarAccess& access) override {
        FindUnhookedStores();
        const UseSite site{access.site, nullptr, access.autoSync};
        RunScalar(site, access.address, access.bytes, access.stores);
        if (access.stores) {
            recentLoads_ = {};
        } else if (access.bytes <= sizeof(uint64_t) && gCore.memory.Find(access.address)) {
            RecentLoad& load = recentLoads_[loads_++ % recentLoads_.size()];
            load = {access.address, access.bytes, 0, site};
            std::memcpy(&load.value, access.address, access.bytes);
        }
    }

private:
    void FindUnhookedStores() {
        for (RecentLoad& load : recentLoads_) {
            if (load.bytes > 0 && std::memcmp(&load.value, load.address, load.bytes) != 0) {
                RunScalar(load.site, load.address, std::exchange(load.bytes, 0), true);
            }
        }
    }

    void RunScalar(const UseSite& site, const std::byte* address, size_t bytes, bool stores) {
        Footprint operand{
            .tensor = TensorRef::InGm(address), .access = stores ? Access::Write : Access::Read, .runBytes = bytes};
        if (!gGm.map.Contains(address)) {
            operand.tensor = LocalSpan{const_cast<std::byte*>(address)};
        }
        Run({site, Pipe::S, order_.WaitedFor()}, {&operand, 1});
    }

    /// Judges all the operands before it records any, since an instruction may work in place.
    void Run(const Work& work, std::span<const Footprint> operands) {
        pieces_.resize(std::max(pieces_.size(), operands.size()));
        for (size_t index = 0; index < operands.size(); ++index) {
            if (operands[index].tensor.isLocal) {
                ListPieces(operands[index], pieces_[index]);
            }
            Judge(work, operands[index], pieces_[index]);
        }
        const uint32_t epoch = work.issuedAfter ? (*work.issuedAfter)[work.pipe] : order_.EpochOf(work.pipe);
        const Use use{epoch, sites_.NumberOf(work.site)};
        for (size_t index = 0; index < operands.size(); ++index) {
            Record(work.pipe, use, operands[index], pieces_[index]);
        }
    }

    /// Nothing for an operand that is absent or in GM, or in a store whose uses the core does not order itself.
    static std::optional<LocalAddress> PlaceOf(const Footprint& operand) {
        const std::optional<LocalAddress> place =
            operand.tensor.isLocal && !operand.Empty() ? gCore.memory.Find(operand.Start()) : std::nullopt;
        return place && HasStore(gCore.id.kind, place->store) ? place : std::nullopt;
    }

    /// Null for an operand that is not in an allocation of GM.
    PerPipe<ReadsAndWrites<GmUses>>* GmUsesOf(const Footprint& operand) {
        if (operand.tensor.isLocal || operand.Empty()) {
            return nullptr;
        }
        const std::optional<Allocation> allocation = gGm.map.Find(operand.Start());
        return allocation ? &gm_[allocation->start] : nullptr;
    }

    void Judge(const Work& work, const Footprint& operand, const std::vector<Piece>& pieces) {
        if (const std::optional<LocalAddress> place = PlaceOf(operand)) {
            JudgeAgainstEachPipe(work, operand, [&](Pipe pipe, bool writes, uint32_t known) {
                return FindInStore(local_[place->store][pipe].Of(writes), known, *place, pieces);
            });
        } else if (auto* uses = GmUsesOf(operand)) {
            JudgeAgainstEachPipe(work, operand, [&](Pipe pipe, bool writes, uint32_t known) {
                std::optional<Overlap> found;
                operand.ForEachRegion([&](const Region& region) {
                    if (!found) {
                        found =
                            (*uses)[pipe].Of(writes).FindAfter(known, region, operand.access == Access::AtomicUpdate);
                    }
                });
                return found;
            });
        }
    }

    static std::optional<Overlap> FindInStore(const LocalUses& uses, uint32_t known, LocalAddress place,
                                              const std::vector<Piece>& pieces) {
        if (uses.LatestEpoch() <= known) {
            return std::nullopt;
        }
        const std::byte* store = gCore.memory.Start(place.store);
        for (const Piece& piece : pieces) {
            if (auto found = uses.FindAfter(known, store, place.offset + piece.offset, piece.bytes)) {
                return found;
            }
        }
        return std::nullopt;
    }

    /// `find(pipe, writes, known)` gives a use of the operand's bytes after that epoch.
    template <class Finder>
    void JudgeAgainstEachPipe(const Work& work, const Footprint& operand, Finder find) {
        const PipeClock& known = order_.KnownTo(work.pipe, work.waitedFor);
        for (const Pipe pipe : kPipes) {
            for (const bool writes : {true, false}) {
                if (!CanConflict(pipe, writes, work.pipe, operand.Writes())) {
                    continue;
                }
                const uint32_t before =
                    work.issuedAfter ? std::min(known[pipe], (*work.issuedAfter)[pipe]) : known[pipe];
                if (const std::optional<Overlap> found = find(pipe, writes, before)) {
                    Settle({{sites_[found->use.site], pipe, writes},
                            {work.site, work.pipe, operand.Writes()},
                            found->start,
                            found->bytes},
                           found->use.epoch <= known[pipe]);
                }
            }
        }
    }

    /// A missing flag counts as there once it is reported, so that one mistake gives one report.
    void Settle(const PipeConflict& conflict, bool isOrdered) {
        if (isOrdered) {
            ReportReordering(conflict);
            return;
        }
        const auto& [earlier, later, start, bytes] = conflict;
        if (!earlier.site.autoSync || !later.site.autoSync || !CanAutoSync(earlier.pipe, later.pipe)) {
            ReportPipeRace(conflict);
        }
        order_.Insert(earlier.pipe, later.pipe);
    }

    void Record(Pipe pipe, Use use, const Footprint& operand, const std::vector<Piece>& pieces) {
        if (const std::optional<LocalAddress> place = PlaceOf(operand)) {
            for (const Piece& piece : pieces) {
                local_[place->store][pipe].Of(operand.Writes()).Record(use, place->offset + piece.offset, piece.bytes);
            }
        } else if (auto* uses = GmUsesOf(operand)) {
            operand.ForEachRegion([&](const Region& region) {
                (*uses)[pipe].Of(operand.Writes()).Record(use, region, operand.access == Access::AtomicUpdate);
            });
        }
    }

    PipeOrder& order_;
    SiteTable sites_;
    PerStore<PerPipe<ReadsAndWrites<LocalUses>>> local_;
    std::unordered_map<const std::byte*, PerPipe<ReadsAndWrites<GmUses>>> gm_;  ///< By allocation.
    std::vector<std::vector<Piece>> pieces_;                                    ///< Of each operand.
    std::array<RecentLoad, 2> recentLoads_{};
    size_t loads_ = 0;
};

}  // namespace

std::unique_ptr<Observer> MakePipeRaceRule(PipeOrder& order) {
    return std::make_unique<PipeRaceRule>(order);
}

}  // namespace cubegroup::detail
