#include "profile/cost.h"

#include <algorithm>
#include <bitset>

namespace cubegroup::detail {
namespace {

// On 2201, UB has 16 groups of 3 banks. In a cycle, a group gives one block and takes one, but not in the same bank.
constexpr uint32_t kBankGroups = 16;
constexpr uint32_t kBlocksInRowOfBanks = 2048;
constexpr uint32_t kBanks = 64;

constexpr uint64_t kUbBytesPerCycle = 256;
constexpr uint64_t kFractalSide = 16;

/// The different blocks that one repeat reads, or writes.
class RepeatBlocks {
public:
    void Add(const UbBlocks& operand, uint32_t repeat) {
        for (uint32_t index = 0; index < operand.count; ++index) {
            const uint32_t block = operand.first + repeat * operand.repeatStride + index * operand.blockStride;
            if (!Has(block)) {
                blocks_[count_++] = block;
                cycles_ = std::max(cycles_, ++inGroup_[block % kBankGroups]);
                banks_.set(BankOf(block));
            }
        }
    }

    uint32_t Cycles() const { return cycles_; }

    /// A call that works in place has no conflict.
    bool SharesBankWith(const RepeatBlocks& other) const {
        return std::any_of(blocks_.begin(), blocks_.begin() + count_,
                           [&](uint32_t block) { return other.banks_[BankOf(block)] && !other.Has(block); });
    }

private:
    static size_t BankOf(uint32_t block) {
        return (block / kBlocksInRowOfBanks * kBankGroups + block % kBankGroups) % kBanks;
    }
    bool Has(uint32_t block) const {
        return std::find(blocks_.begin(), blocks_.begin() + count_, block) != blocks_.begin() + count_;
    }

    std::array<uint32_t, 16> blocks_{};
    std::array<uint32_t, kBankGroups> inGroup_{};
    std::bitset<kBanks> banks_;
    uint32_t count_ = 0;
    uint32_t cycles_ = 0;
};

uint32_t UbCyclesOfRepeat(const VectorFacts& facts, uint32_t repeat) {
    RepeatBlocks read;
    read.Add(facts.sources[0], repeat);
    read.Add(facts.sources[1], repeat);
    RepeatBlocks written;
    written.Add(facts.result, repeat);
    return std::max({read.Cycles(), written.Cycles(), written.SharesBankWith(read) ? 2U : 1U});
}

/// After this many repeats, the operands meet in the groups as they did before.
uint32_t PeriodOf(const VectorFacts& facts) {
    const auto movesWithFirst = [&](const UbBlocks& operand) {
        return operand.count == 0 || operand.repeatStride == facts.sources[0].repeatStride;
    };
    return movesWithFirst(facts.sources[1]) && movesWithFirst(facts.result) ? 1 : kBankGroups;
}

Cost VectorCost(const VectorFacts& facts, const ChipTiming& timing) {
    Cost cost{.latency = timing.vectorLatency};
    const uint32_t period = PeriodOf(facts);
    for (uint32_t repeat = 0; repeat < std::min(period, facts.repeats); ++repeat) {
        if (const uint32_t cycles = UbCyclesOfRepeat(facts, repeat); cycles > facts.cyclesPerRepeat) {
            const uint32_t alike = CeilDiv(facts.repeats - repeat, period);
            cost.conflictingRepeats += alike;
            cost.bankConflicts += Ticks{alike} * (cycles - facts.cyclesPerRepeat) * kCycle;
        }
    }
    const Ticks work = Ticks{facts.repeats} * facts.cyclesPerRepeat * kCycle;
    if (facts.repeats > 0) {
        const uint64_t neededRepeats = CeilDiv(facts.lanesUsed * facts.repeats, facts.lanes);
        cost.padding = work - static_cast<Ticks>(neededRepeats) * facts.cyclesPerRepeat * kCycle;
    }
    // Each call within a high-level one waits for the last.
    cost.occupancy =
        work + cost.bankConflicts + facts.calls * timing.vectorStart + (facts.calls - 1) * timing.vectorLatency;
    return cost;
}

Cost MmadCost(const CubeFacts& cube, const ChipTiming& timing) {
    const uint64_t fractalDepth = 8 * kBlockBytes / cube.elementBits;
    const bool isPlainFloat = cube.elementBits == 32 && !cube.hf32;
    const uint64_t perCycle =
        kFractalSide * kFractalSide * (isPlainFloat ? static_cast<uint64_t>(timing.floatDepthPerCycle) : fractalDepth);
    const uint64_t padded = RoundUp<uint64_t>(cube.m, kFractalSide) * RoundUp<uint64_t>(cube.n, kFractalSide) *
                            RoundUp<uint64_t>(cube.k, fractalDepth);
    const auto rate = static_cast<int64_t>(perCycle);
    return {.occupancy = TicksFor(padded, rate) + timing.cubeStart,
            .latency = timing.cubeLatency,
            .padding = TicksFor(padded - uint64_t{cube.m} * cube.k * cube.n, rate),
            .paddedMultiplyAdds = padded};
}

int64_t LocalRateOf(const Operation& copy, const ChipTiming& timing) {
    switch (copy.target) {
        case Store::L0a: return timing.l0aRate;
        case Store::L0b: return timing.l0bRate;
        case Store::BiasTable:
        case Store::FixpipeBuffer: return timing.tableRate;
        case Store::Gm:
        case Store::Ub:
        case Store::L1:
        case Store::L0c: break;
    }
    return copy.pipe == Pipe::Fix ? timing.fixpipeRate : int64_t{kUbBytesPerCycle};
}

}  // namespace

Cost CostOf(const Operation& operation, const ChipTiming& timing) {
    using Kind = Operation::Kind;
    if (operation.kind == Kind::Vector) {
        return VectorCost(operation.vector, timing);
    }
    if (operation.kind == Kind::Mmad) {
        return MmadCost(operation.cube, timing);
    }
    if (operation.kind == Kind::Copy && operation.gm.route == GmRows::Route::None) {
        return {.occupancy = TicksFor(operation.bytes, LocalRateOf(operation, timing)) + timing.loadStart};
    }
    if (operation.kind == Kind::ScalarGm) {
        return {.occupancy = timing.scalarGmAccess};
    }
    return {};
}

}  // namespace cubegroup::detail
