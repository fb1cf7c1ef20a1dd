// Two cores that write the same values to the same bytes do not race, since no order of the two can change a byte.
//
// A core holds locks on the pages that it copies to, from before it looks at the shadow until its data is there. So
// when it finds another core's copy in the shadow, GM holds that copy's values. It saves them, and compares afterwards.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "check/shadow.h"

namespace cubegroup::detail {

/// Bytes that this core's instruction and another access both use.
struct Conflict {
    PagePart shared;
    AccessRecord other;
};

class EqualWrites {
public:
    explicit EqualWrites(PageLocks& locks) : locks_(locks) {}

    /// Before a write.
    void Lock(std::span<const PagePart> parts);
    void Save(const Conflict& conflict);

    /// After it: unlocks, and returns the first line of a saved conflict in which it changed a byte.
    std::optional<Conflict> Finish();

private:
    std::optional<Conflict> FindChange() const;

    PageLocks& locks_;
    std::vector<SharedLock*> held_;
    std::vector<Conflict> conflicts_;
    std::vector<std::array<std::byte, kCacheLineBytes>> saved_;  ///< Each line of each conflict, in order.
};

}  // namespace cubegroup::detail
