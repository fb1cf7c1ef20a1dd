#include "cubegroup/vector/sort.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/core.h"
#include "report/core_record.h"
#include "vector/loops.h"
#include "vector/rearrangement.h"
#include "vector/scratch.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kEntriesInRepeat = 32;
constexpr size_t kLists = AscendC::MRG_SORT_ELEMENT_LEN;

struct SortEntry {
    uint32_t scoreBits;
    uint32_t index;
};
static_assert(sizeof(SortEntry) == kSortEntryBytes);

/// Whether one entry comes before another. A NaN is highest, so that this is an order.
struct ScoresHigher {
    bool operator()(const SortEntry& one, const SortEntry& other) const {
        const float first = ScoreOf(one);
        const float second = ScoreOf(other);
        return first > second || (std::isnan(first) && !std::isnan(second));
    }

    float ScoreOf(const SortEntry& entry) const {
        float room = 0;
        return *AsFloats(reinterpret_cast<const std::byte*>(&entry.scoreBits), type, 1, &room);
    }

    ElementType type;
};

/// The entries of a call that takes 32 in each repeat; 0 if it has nothing to do.
size_t CountEntries(const VectorCall& call, SourceLine at) {
    const VectorWork work(call, call.a.type, at, MaskUse::None);
    if (work && call.extent.number > UINT8_MAX) {
        FlagTruncatedArgument(call.extent.number, call.extent.number & UINT8_MAX, 8, at);
    }
    return work.Covered().repeats * kEntriesInRepeat;
}

using SortedLists = std::array<std::span<const SortEntry>, kLists>;

/// Takes entries from the fronts of the lists until all are empty, or with `stopsEarly` until it empties one.
void Merge(SortedLists& lists, bool stopsEarly, ScoresHigher higher, std::vector<SortEntry>& merged) {
    while (true) {
        std::span<const SortEntry>* best = nullptr;
        for (std::span<const SortEntry>& list : lists) {
            if (!list.empty() && (best == nullptr || higher(list.front(), best->front()))) {
                best = &list;
            }
        }
        if (best == nullptr) {
            return;
        }
        merged.push_back(best->front());
        *best = best->subspan(1);
        if (stopsEarly && best->empty()) {
            return;
        }
    }
}

}  // namespace

void RunSort(const VectorCall& call, const LocalSpan* scratch, SourceLine at) {
    const size_t count = CountEntries(call, at);
    if (count == 0) {
        return;
    }
    const size_t scoreBytes = SizeOf(call.a.type);
    const size_t listBytes = count * sizeof(SortEntry);
    const bool merges = scratch != nullptr && count > kEntriesInRepeat;
    const std::array operands{
        DescribeBytes(call.name, call.a.span, count * scoreBytes, Access::Read, Flow::Consumed),
        DescribeBytes(call.name, call.b.span, count * sizeof(uint32_t), Access::Read, Flow::Opaque),
        merges ? DescribeScratch(call.name, *scratch, {listBytes, listBytes}) : Footprint{},
        DescribeBytes(call.name, call.dst.span, listBytes, Access::Write, Flow::Opaque)};
    const Issued issued({call.name, Family::Vector, Pipe::V, at, operands});
    std::vector<SortEntry> entries(count);
    const std::byte* scores = issued.Operand(0);
    const auto* indices = reinterpret_cast<const uint32_t*>(issued.Operand(1));
    for (size_t index = 0; index < count; ++index) {
        std::memcpy(&entries[index].scoreBits, scores + index * scoreBytes, scoreBytes);
        entries[index].index = indices[index];
    }
    const size_t listLength = merges ? count : kEntriesInRepeat;
    for (SortEntry* list = entries.data(); list < entries.data() + count; list += listLength) {
        std::stable_sort(list, list + listLength, ScoresHigher{call.a.type});
    }
    FillWithJunk(issued, operands, 2);
    std::memcpy(issued.Operand(3), entries.data(), listBytes);
}

void RunMerge(const VectorCall& call, const LocalSpan (&lists)[4], const AscendC::MrgSort4Info& info, SourceLine at) {
    size_t repeats = CountEntries(call, at) / kEntriesInRepeat;
    if (repeats == 0) {
        return;
    }
    if (info.validBit == 0 || info.validBit >> kLists != 0) {
        Fault(rule::kInvalidOperand, "calls MrgSort with a validBit of {}, which must be 3, 7 or 15", info.validBit);
    }
    repeats = info.ifExhaustedSuspension ? 1 : repeats;
    std::array<size_t, kLists> lengths{};
    size_t total = 0;
    for (size_t list = 0; list < kLists; ++list) {
        lengths[list] = (info.validBit >> list & 1) != 0 ? info.elementLengths[list] : 0;
        total += lengths[list];
    }
    std::array<Footprint, kLists> sources;
    for (size_t list = 0; list < kLists; ++list) {
        sources[list] = DescribeBytes(call.name, lists[list], lengths[list] * sizeof(SortEntry), Access::Read,
                                      Flow::Opaque, sizeof(SortEntry));
        sources[list].axes[0] = {repeats, total * sizeof(SortEntry)};
    }
    // How much it writes depends on the scores, so the result is an instruction of its own.
    const Issued reads({call.name, Family::Vector, Pipe::V, at, sources});
    std::vector<SortEntry> merged;
    for (size_t repeat = 0; repeat < repeats; ++repeat) {
        SortedLists rest;
        for (size_t list = 0; list < kLists; ++list) {
            if (lengths[list] > 0) {
                rest[list] = {reinterpret_cast<const SortEntry*>(reads.Operand(list)) + repeat * total, lengths[list]};
            }
        }
        Merge(rest, info.ifExhaustedSuspension, {call.a.type}, merged);
        for (size_t list = 0; list < kLists; ++list) {
            gCore.registers.mergedCounts[list] = static_cast<uint16_t>(lengths[list] - rest[list].size());
        }
    }
    const std::array result{
        DescribeBytes(call.name, call.dst.span, merged.size() * sizeof(SortEntry), Access::Write, Flow::Opaque)};
    const Issued writes({call.name, Family::Vector, Pipe::V, at, result});
    std::copy(merged.begin(), merged.end(), reinterpret_cast<SortEntry*>(writes.Operand(0)));
}

uint16_t MergedCount(size_t list, SourceLine at) {
    Enter(at);
    return gCore.registers.mergedCounts[list];
}

void RunExtract(const VectorCall& call, SourceLine at) {
    const size_t count = CountEntries(call, at);
    if (count == 0) {
        return;
    }
    const size_t scoreBytes = SizeOf(call.a.type);
    const std::array operands{
        DescribeBytes(call.name, call.a.span, count * sizeof(SortEntry), Access::Read, Flow::Lanes),
        DescribeBytes(call.name, call.dst.span, count * scoreBytes, Access::Write, Flow::Lanes),
        DescribeBytes(call.name, call.b.span, count * sizeof(uint32_t), Access::Write, Flow::Lanes)};
    Rearrange(call.name, operands, at, [&](OperandStarts starts) {
        const auto* sorted = reinterpret_cast<const SortEntry*>(starts[0]);
        const std::vector<SortEntry> entries(sorted, sorted + count);
        std::byte* scores = starts[1];
        auto* indices = reinterpret_cast<uint32_t*>(starts[2]);
        for (size_t index = 0; index < count; ++index) {
            std::memcpy(scores + index * scoreBytes, &entries[index].scoreBits, scoreBytes);
            indices[index] = entries[index].index;
        }
    });
}

}  // namespace cubegroup::detail
