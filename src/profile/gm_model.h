// The time of a copy to or from GM, where cores share L2 and HBM.
//
// A copy ends when the slowest of three has done its part: the core's own port, L2, and HBM. The shared two serve
// copies in the order in which they begin. L2 starts a launch empty, and drops its oldest line when it needs room.
#pragma once

#include <unordered_map>
#include <vector>

#include "base/chip_timing.h"
#include "profile/operation.h"

namespace cubegroup::detail {

struct GmTraffic {
    uint64_t readBytes = 0;  ///< That cores asked for.
    uint64_t writtenBytes = 0;
    uint64_t hbmReadBytes = 0;    ///< That HBM gave.
    uint64_t hbmRereadBytes = 0;  ///< Of those, what L2 had held and dropped.
    uint64_t hbmWrittenBytes = 0;
    uint64_t writtenBackBytes = 0;  ///< Of those, what L2 wrote to make room.
    Ticks hbmBusy = 0;
    Ticks l2Busy = 0;
};

struct CopyTime {
    Ticks occupancy = 0;
    Ticks latency = 0;
    Ticks misalignment = 0;  ///< These are parts of `occupancy`: for bytes that were not asked for;
    Ticks shortRows = 0;     ///< and for the number of rows and of calls.
};

class GmModel {
public:
    explicit GmModel(const ChipTiming& timing) : timing_(timing) {}

    /// Calls must come in the order of `start`.
    CopyTime Copy(const GmRows& rows, uint64_t address, CoreId core, Ticks start);

    const GmTraffic& Traffic() const { return traffic_; }

private:
    /// What one copy asks of each part, in bytes.
    struct Demand {
        uint64_t port = 0;
        uint64_t l2 = 0;
        uint64_t hbm = 0;
        uint64_t missedRows = 0;
    };
    struct Line {
        uint8_t sectors : 4 = 0;  ///< Those that L2 holds.
        bool dirty : 1 = false;
        bool dropped : 1 = false;
    };
    struct UncachedRead {
        CoreId core;
        Ticks end;
    };

    void AddRow(const GmRows& rows, uint64_t address, Demand& demand);
    /// Returns the bytes that were not there.
    uint64_t Touch(uint64_t first, uint64_t end, bool writes, Demand& demand);
    /// Gives a line a place in L2, which drops its oldest if it is full.
    void Hold(uint32_t index, Demand& demand);

    const ChipTiming& timing_;
    GmTraffic traffic_;
    Ticks l2Free_ = 0;
    Ticks hbmFree_ = 0;
    std::vector<Line> lines_;     ///< By their place in GM.
    std::vector<uint32_t> held_;  ///< A ring, once L2 is full.
    size_t oldestHeld_ = 0;
    std::unordered_map<uint64_t, UncachedRead> uncachedReads_;  ///< The latest at each address.
};

}  // namespace cubegroup::detail
