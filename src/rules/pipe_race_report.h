#pragma once

#include "core/observer.h"

namespace cubegroup::detail {

/// Where and how a core used some bytes.
struct UseSite {
    CodeSite code;
    const char* name = nullptr;  ///< Of the call; null for a scalar access.
    bool autoSync = false;

    friend bool operator==(const UseSite&, const UseSite&) = default;
};

/// Two accesses of one core to the same bytes, of which at least one writes.
struct PipeConflict {
    struct Side {
        UseSite site;
        Pipe pipe;
        bool writes;
    };

    Side earlier;
    Side later;
    const std::byte* start;
    size_t bytes;
};

/// Whether the vendor's compiler can order these two pipes by itself, between the calls that it follows.
bool CanAutoSync(Pipe one, Pipe other);

/// `pipe-race`: nothing orders the two.
void ReportPipeRace(const PipeConflict& conflict);

/// `flag-order`: a wait that came before its set makes the chip run `later` after `earlier`, against program order.
void ReportReordering(const PipeConflict& conflict);

}  // namespace cubegroup::detail
