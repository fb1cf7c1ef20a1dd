#include "check/gm_written.h"

#include <algorithm>
#include <utility>

#include "check/shadow.h"

namespace cubegroup::detail {

bool FindUnwrittenGm(const std::byte* start, size_t bytes, uint8_t* unwritten) {
    const Allocation allocation = gGm.map.Find(start).value_or(Allocation{});
    if (!allocation.fromAcl || start >= allocation.start + allocation.bytes) {
        return false;
    }
    const size_t first = gGm.map.OffsetOf(start);
    bool found = false;
    ForEachLine(first, std::min(bytes, static_cast<size_t>(allocation.start + allocation.bytes - start)),
                [&](size_t line, ByteMask mask) {
                    ForEachRunOfOnes(mask & ~Shadow::LineAt(line).initialised, [&](size_t byte, size_t count) {
                        if (!std::exchange(found, true)) {
                            std::fill_n(unwritten, bytes, 0);
                        }
                        std::fill_n(unwritten + (line + byte - first), count, 0xff);
                    });
                });
    return found;
}

}  // namespace cubegroup::detail
