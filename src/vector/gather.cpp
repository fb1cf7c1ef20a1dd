// What these calls read or write depends on an operand's values. So each is two instructions: the first has that
// operand, and the second what it leads to.
#include "cubegroup/vector/gather.h"

#include <algorithm>
#include <vector>

#include "core/core.h"
#include "report/findings.h"
#include "vector/loops.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

/// The store that holds `source`, which an offset may reach all of. An array outside the stores has only itself.
LocalSpan ReachableFrom(const LocalSpan& source) {
    const std::optional<LocalAddress> place = gCore.memory.Find(source.Data());
    if (!place) {
        return source;
    }
    return {gCore.memory.Start(place->store), gCore.memory.Capacity(place->store), source.position, place->offset};
}

/// The `bytes` at each offset from `source`. A plain build needs only the bounds of them all. A checked one has each
/// run of the blocks that they touch, since other pipes may be at work between those.
std::vector<Footprint> DescribePicks(const char* name, const LocalSpan& source, std::span<const uint32_t> offsets,
                                     size_t bytes) {
    const auto [lowest, highest] = std::minmax_element(offsets.begin(), offsets.end());
    Footprint all = DescribeBytes(name, ReachableFrom(source), *highest - *lowest + bytes, Access::Read, Flow::Opaque);
    all.offset = *lowest;
    if (!gCore.checked || all.runBytes > all.tensor.local.bufferBytes) {
        return {all};
    }
    std::vector<bool> touched(CeilDiv<size_t>(all.runBytes, kBlockBytes));
    for (const uint32_t offset : offsets) {
        touched[(offset - *lowest) / kBlockBytes] = true;
    }
    std::vector<Footprint> runs;
    for (auto first = touched.begin(); first != touched.end();) {
        const auto end = std::find(first, touched.end(), false);
        Footprint& run = runs.emplace_back(all);
        run.offset += static_cast<size_t>(first - touched.begin()) * kBlockBytes;
        run.runBytes =
            std::min<size_t>(static_cast<size_t>(end - first) * kBlockBytes, all.offset + all.runBytes - run.offset);
        first = std::find(end, touched.end(), true);
    }
    return runs;
}

/// The `bytes` at each offset from the call's source, side by side.
std::vector<std::byte> Pick(const VectorCall& call, std::span<const uint32_t> offsets, size_t bytes, SourceLine at) {
    const auto stray =
        std::find_if(offsets.begin(), offsets.end(), [bytes](uint32_t offset) { return (offset & (bytes - 1)) != 0; });
    if (stray != offsets.end()) {
        Flag(CheckedRule::MisalignedWarning,
             "calls {} with the offset {}, which must be a multiple of {}\noffsets count bytes", call.name, *stray,
             bytes);
    }
    const std::vector<Footprint> operands = DescribePicks(call.name, call.a.span, offsets, bytes);
    const Issued issued({call.name, Family::Vector, Pipe::V, at, operands});
    const std::byte* source = issued.Operand(0) - operands[0].offset;
    std::vector<std::byte> picked(offsets.size() * bytes);
    for (size_t index = 0; index < offsets.size(); ++index) {
        std::memcpy(&picked[index * bytes], source + offsets[index], bytes);
    }
    return picked;
}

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
    Footprint blocks = DescribeBytes(call.name, call.a.span, kBlockBytes, Access::Read, Flow::Opaque);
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
    std::array operands{work.Read(call.b), work.Write(call.dst)};
    operands[0].flow = Flow::Consumed;
    operands[1].flow = Flow::Opaque;
    const Issued issued({call.name, Family::Vector, Pipe::V, at, operands});
    const Coverage& coverage = work.Covered();
    const auto* given = reinterpret_cast<const uint32_t*>(issued.Operand(0));
    std::vector<uint32_t> offsets;
    ForEachCoveredLane(coverage, [&](size_t repeat, size_t lane) {
        offsets.push_back(baseOffset + given[repeat * coverage.lanes + lane]);
    });
    const PlacedOperand dst = work.Place(call.dst, issued.Operand(1));
    const std::vector<std::byte> picked = Pick(call, offsets, dst.elementBytes, at);
    WithWordOf(call.dst.type, [&]<class Word>(Word /*word*/) {
        const auto* next = reinterpret_cast<const Word*>(picked.data());
        ForEachCoveredLane(
            coverage, [&](size_t repeat, size_t lane) { *reinterpret_cast<Word*>(dst.Lane(repeat, lane)) = *next++; });
    });
}

void RunGatherBlocks(const VectorCall& call, SourceLine at) {
    const VectorWork work(call, call.dst.type, at, MaskUse::None);
    if (!work) {
        return;
    }
    const size_t blocks = work.Covered().repeats * kBlocksInRepeat;
    std::array operands{DescribeBytes(call.name, call.b.span, blocks * sizeof(uint32_t), Access::Read, Flow::Consumed),
                        work.Write(call.dst)};
    operands[1].flow = Flow::Opaque;
    const Issued issued({call.name, Family::Vector, Pipe::V, at, operands});
    const std::vector<std::byte> picked =
        Pick(call, {reinterpret_cast<const uint32_t*>(issued.Operand(0)), blocks}, kBlockBytes, at);
    const PlacedOperand dst = work.Place(call.dst, issued.Operand(1));
    for (size_t block = 0; block < blocks; ++block) {
        std::memcpy(dst.Lane(block / kBlocksInRepeat, 0) + block % kBlocksInRepeat * dst.blockStride,
                    &picked[block * kBlockBytes], kBlockBytes);
    }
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
        blocks, rest, DescribeBytes(call.name, call.dst.span, kept.size() * elementBytes, Access::Write, Flow::Opaque)};
    const Issued issued({call.name, Family::Vector, Pipe::V, at, operands});
    WithWordOf(call.dst.type, [&, source = issued.Operand(0)]<class Word>(Word /*word*/) {
        std::transform(kept.begin(), kept.end(), reinterpret_cast<Word*>(issued.Operand(2)),
                       [source](size_t offset) { return *reinterpret_cast<const Word*>(source + offset); });
    });
    return kept.size();
}

}  // namespace cubegroup::detail
