#pragma once

#include <cstddef>
#include <cstdint>

#include "cubegroup/base/qualifiers.h"
#include "cubegroup/group/message.h"

namespace AscendC {

/// A cursor over zeroed GM, from which each group takes its message area.
class KfcWorkspace {
public:
    KfcWorkspace(GM_ADDR workspace) : next_(workspace) {}

    /// The first byte that no group has taken.
    GM_ADDR GetKfcWorkspace() const { return next_; }

    /// Moves on by `offset` bytes.
    void UpdateKfcWorkspace(uint32_t offset) { next_ += offset; }

private:
    GM_ADDR next_;
};

}  // namespace AscendC

namespace cubegroup {

/// The bytes of workspace that a group of `aics` AICs and `queues` queues takes.
template <class Message = CubeMsgBody>
constexpr size_t GroupAreaBytes(int aics, int queues) {
    const int entries = aics > 0 ? aics * AscendC::MAX_MSG_PER_AIV * detail::CeilDiv(queues, aics) : 0;
    return static_cast<size_t>(entries) * sizeof(Message);
}

}  // namespace cubegroup
