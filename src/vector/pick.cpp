#include "vector/pick.h"

#include <algorithm>

#include "core/core.h"
#include "report/findings.h"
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
    Footprint all = DescribeBytes(name, ReachableFrom(source), *highest - *lowest + bytes, Access::Read, Flow::Lanes);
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

}  // namespace

Picks::Picks(const VectorCall& call, std::vector<uint32_t> offsets, size_t bytes)
    : offsets_(std::move(offsets)), bytes_(bytes), operands_(DescribePicks(call.name, call.a.span, offsets_, bytes)) {
    const auto stray = std::find_if(offsets_.begin(), offsets_.end(),
                                    [bytes](uint32_t offset) { return (offset & (bytes - 1)) != 0; });
    if (stray != offsets_.end()) {
        Flag(CheckedRule::MisalignedWarning,
             "calls {} with the offset {}, which must be a multiple of {}\noffsets count bytes", call.name, *stray,
             bytes);
    }
}

std::vector<std::byte> Picks::Collect(const std::byte* start) const {
    std::vector<std::byte> picked(offsets_.size() * bytes_);
    for (size_t index = 0; index < offsets_.size(); ++index) {
        std::memcpy(&picked[index * bytes_], start + (offsets_[index] - operands_[0].offset), bytes_);
    }
    return picked;
}

std::vector<uint32_t> ReadOffsets(const char* name, const LocalSpan& span, size_t count, SourceLine at) {
    const std::array operands{DescribeBytes(name, span, count * sizeof(uint32_t), Access::Read, Flow::Consumed)};
    const Issued issued({name, Family::Vector, Pipe::V, at, operands});
    const auto* offsets = reinterpret_cast<const uint32_t*>(issued.Operand(0));
    return {offsets, offsets + count};
}

}  // namespace cubegroup::detail
