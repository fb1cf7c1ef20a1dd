// What the calls of this family share while they run.
#pragma once

#include <algorithm>
#include <array>

#include "core/core.h"
#include "high_level/call.h"
#include "high_level/maths/function_table.h"
#include "high_level/maths/scratch_sizes.h"

namespace cubegroup::detail {

/// The calls compute this many elements at a time, in floats on the stack.
inline constexpr size_t kChunkElements = 512;

using FloatChunk = std::array<float, kChunkElements>;

/// Calls `visit(first, count)` for each chunk of `elements`.
template <class Visitor>
void ForEachChunk(size_t elements, Visitor visit) {
    for (size_t first = 0; first < elements; first += kChunkElements) {
        visit(first, std::min(kChunkElements, elements - first));
    }
}

/// Arch 2201 overwrites at least one copy of the source, if it has room for that. Arch 3510 works in registers.
inline ScratchUse UseOfScratch(size_t leastBytes, size_t sourceBytes, const TypedSpan& scratch) {
    if (!gCore.chip->computesInUb || leastBytes == 0) {
        return {0, 0};
    }
    return {leastBytes, scratch.given ? std::min<size_t>(sourceBytes, scratch.size) : sourceBytes};
}

}  // namespace cubegroup::detail
