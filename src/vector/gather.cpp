// What these calls read or write depends on an operand's values. So each is two instructions: the first has that
// operand, and the second what it leads to.
#include "cubegroup/vector/gather.h"

#include <algorithm>
#include <vector>

#include "core/core.h"
#include "report/findings.h"
#include "vector/loops.h"
#include "vector/pick.h"
#include "vector/rearrangement.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

/// Calls `visit(repeat, lane)` for each lane that takes part.
template <class Visitor>
void ForEachCoveredLane(const Coverage& coverage, Visitor visit) {
    for (size_t repeat = 0; repeat < coverage.repeats; ++repeat) {
        for (size_t lane = 0; lane < coverage.lanes; ++lane) {
            if (coverage.MaskOf(repeat)[lane]) {
                visit(repeat, lane);
            }
        }
    }
}

/// The offsets of Gather's lanes that take part.
std::vector<uint32_t> ReadLaneOffsets(const VectorWork& work, uint32_t base, SourceLine at) {
    std::array operands{work.Read(work.Call().b)};
    operands[0].flow = Flow::Consumed;
    const Issued issued({work.Call().name, Family::Vector, Pipe::V, at, operands});
    const Coverage& coverage = work.Covered();
    const auto* given = reinterpret_cast<const uint32_t*>(issued.Operand(0));
    std::vector<uint32_t> offsets;
    ForEachCoveredLane(
        coverage, [&](size_t repeat, size_t lane) { offsets.push_back(base + given[repeat * coverage.lanes + lane]); });
    return offsets;
}

/// Calls `store(picked, dst)` with the picks side by side.
template <class Store>
void StorePicks(const VectorWork& work, const Picks& picks, SourceLine at, Store store) {
    const VectorCall& call = work.Call();
    std::vector<Footprint> operands = picks.Operands();
    operands.push_back(work.Write(call.dst));
    Rearrange(call.name, operands, at,
              [&](OperandStarts starts) { store(picks.Collect(starts.front()), work.Place(call.dst, starts.back())); });
}

/// Each byte of a fixed pattern.
std::byte FixedPattern(uint64_t number) {
    constexpr std::array<uint8_t, 7> kPatterns{0x55, 0xaa, 0x11, 0x22, 0x44, 0x88, 0xff};
    if (number < 1 || number > kPatterns.size()) {
        Fault(rule::kInvalidOperand, "calls GatherMask with the pattern {}, which must be 1 to 7", number);
    }
    return std::byte{kPatterns[number - 1]};
}

/// The offsets in the source of the elements that GatherMask keeps.
std::vector<size_t> KeptOffsets(const VectorCall& call, size_t lanes, SourceLine at) {
    const auto repeats = static_cast<size_t>(call.extent.number);
    const bool isFixed = call.b.kind == VectorOperand::Kind::Scalar;
    const std::byte fixed = isFixed ? FixedPattern(call.b.scalar) : std::byte{};
    std::array operands{Footprint{}};
    if (!isFixed) {
        operands[0] = DescribeBytes(call.name, call.b.span, CeilDiv<size_t>(lanes, 8), Access::Read, Flow::Opaque);
        operands[0].axes[0] = {repeats, static_cast<size_t>(call.b.repeatStride) * kBlockBytes};
    }
    const Issued issued({call.name, Family::Vector, Pipe::V, at, operands});
    const PlacedOperand source{nullptr, SizeOf(call.a.type), static_cast<size_t>(call.a.blockStride) * kBlockBytes,
                               static_cast<size_t>(call.a.repeatStride) * kBlockBytes};
    std::vector<size_t> kept;
    for (size_t repeat = 0; repeat < repeats; ++repeat) {
        const std::byte* pattern = isFixed ? nullptr : issued.Operand(0) + repeat * operands[0].axes[0].stride;
        for (size_t lane = 0; lane < lanes; ++lane) {
            if (std::to_integer<int>((isFixed ? fixed : pattern[lane / 8]) >> lane % 8) % 2 != 0) {
                kept.push_back(source.OffsetOf(repeat, lane));
            }
        }
    }
    return kept;
}

/// The first `bytes` of each repeat of GatherMask's source: its whole blocks, and the rest.
std::array<Footprint, 2> DescribeRows(const VectorCall& call, size_t bytes) {
    Footprint blocks = DescribeBytes(call.name, call.a.span, kBlockBytes, Access::Read, Flow::Lanes);
    blocks.axes[0] = {bytes / kBlockBytes, static_cast<size_t>(call.a.blockStride) * kBlockBytes};
    blocks.axes[1] = {static_cast<size_t>(call.extent.number), static_cast<size_t>(call.a.repeatStride) * kBlockBytes};
    Footprint rest = blocks;
    rest.offset = blocks.axes[0].count * blocks.axes[0].stride;
    rest.runBytes = bytes % kBlockBytes;
    rest.axes[0] = {};
    return {blocks, rest};
}

}  // namespace

void RunGather(const VectorCall& call, uint32_t baseOffset, SourceLine at) {
    const VectorWork work(call, call.dst.type, at);
    if (!work) {
        return;
    }
    const Picks picks(call, ReadLaneOffsets(work, baseOffset, at), SizeOf(call.dst.type));
    StorePicks(work, picks, at, [&](const std::vector<std::byte>& picked, const PlacedOperand& dst) {
        WithWordOf(call.dst.type, [&]<class Word>(Word /*word*/) {
            const auto* next = reinterpret_cast<const Word*>(picked.data());
            ForEachCoveredLane(work.Covered(), [&](size_t repeat, size_t lane) {
                *reinterpret_cast<Word*>(dst.Lane(repeat, lane)) = *next++;
            });
        });
    });
}

void RunGatherBlocks(const VectorCall& call, SourceLine at) {
    const VectorWork work(call, call.dst.type, at, MaskUse::None);
    if (!work) {
        return;
    }
    const size_t blocks = work.Covered().repeats * kBlocksInRepeat;
    const Picks picks(call, ReadOffsets(call.name, call.b.span, blocks, at), kBlockBytes);
    StorePicks(work, picks, at, [blocks](const std::vector<std::byte>& picked, const PlacedOperand& dst) {
        for (size_t block = 0; block < blocks; ++block) {
            std::memcpy(dst.Lane(block / kBlocksInRepeat, 0) + block % kBlocksInRepeat * dst.blockStride,
                        &picked[block * kBlockBytes], kBlockBytes);
        }
    });
}

uint64_t RunGatherMask(const VectorCall& call, bool counts, uint32_t lanes, SourceLine at) {
    const VectorWork work(call, call.dst.type, at, MaskUse::None);
    gCore.registers.maskCounts = false;
    if (!work) {
        return 0;
    }
    const size_t elementBytes = SizeOf(call.dst.type);
    if (counts && lanes > gCore.memory.Capacity(Store::Ub)) {
        Fault(rule::kInvalidOperand, "calls GatherMask with {} elements in a repeat, which is more than UB holds",
              lanes);
    }
    const size_t rowLanes = counts ? lanes : work.Covered().lanes;
    const std::vector<size_t> kept = KeptOffsets(call, rowLanes, at);
    const auto [blocks, rest] = DescribeRows(call, rowLanes * elementBytes);
    const std::array operands{
        blocks, rest, DescribeBytes(call.name, call.dst.span, kept.size() * elementBytes, Access::Write, Flow::Lanes)};
    Rearrange(call.name, operands, at, [&](OperandStarts starts) {
        // A row of less than a block is all in the second operand.
        const std::byte* source = starts[0] != nullptr ? starts[0] : starts[1];
        WithWordOf(call.dst.type, [&]<class Word>(Word /*word*/) {
            std::transform(kept.begin(), kept.end(), reinterpret_cast<Word*>(starts[2]),
                           [source](size_t offset) { return *reinterpret_cast<const Word*>(source + offset); });
        });
    });
    gCore.registers.intrinsics.keptElements = static_cast<int64_t>(kept.size());
    return kept.size();
}

int64_t KeptByGatherMask(SourceLine at) {
    Enter(at);
    return gCore.registers.intrinsics.keptElements;
}

}  // namespace cubegroup::detail
