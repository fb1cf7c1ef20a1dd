// Tells a kernel's own polling loop from its work, by the addresses that it reads.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "cubegroup/base/chip.h"

namespace cubegroup::detail {

class PollDetector {
public:
    /// Notes one read. An address that comes back soon, while the core's `progress` count stands still, is a poll. A
    /// pass over a large buffer looks the same as a poll of many lines, so both give way only now and then.
    bool ShouldGiveWay(const void* address, uint64_t progress) {
        if (progress != progressAtPoll_) {
            progressAtPoll_ = progress;
            repeatedPolls_ = 0;
        }
        const auto line = reinterpret_cast<uintptr_t>(address) / kCacheLineBytes;
        if (std::exchange(recent_[line % recent_.size()], address) == address) {
            return ++repeatedPolls_ > kPollsBeforeYield;
        }
        return ++freshPolls_ % kFreshPollsPerYield == 0;
    }

private:
    static constexpr uint32_t kPollsBeforeYield = 4;
    static constexpr uint32_t kFreshPollsPerYield = 256;

    uint64_t progressAtPoll_ = 0;
    uint32_t repeatedPolls_ = 0;
    uint32_t freshPolls_ = 0;
    std::array<const void*, 64> recent_{};
};

}  // namespace cubegroup::detail
