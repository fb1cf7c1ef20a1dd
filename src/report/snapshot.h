// The state of every core at one moment of a launch, from which the host draws its conclusions.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/address_range.h"
#include "ipc/wait.h"

namespace cubegroup::detail {

enum class CoreState : uint8_t {
    Absent,   ///< Not part of this launch.
    Running,  ///< Or in a wait that is over, or not yet published.
    Blocked,  ///< In a published wait whose condition was false.
    Ended,    ///< It returned from the kernel.
    Dead,
};

struct CoreStatus {
    CoreState state = CoreState::Absent;
    PublishedWait wait;  ///< If Blocked.
};

/// The states were all read before any condition was tested. So if one core is Blocked and another has Ended, nothing
/// that the second did will end the first's wait.
struct Snapshot {
    std::array<CoreStatus, kCoreSlots> cores;
    std::vector<int> launched;  ///< The slots that are not Absent.
    bool frozen = false;        ///< No core is Running, and none changed while the snapshot was taken.
    std::span<const AddressRange> sharedMemory;

    /// Whether the host may read at an address that it has from a core.
    bool IsShared(const void* address) const {
        return std::any_of(sharedMemory.begin(), sharedMemory.end(),
                           [=](AddressRange range) { return range.Contains(address); });
    }

    const CoreStatus& operator[](int slot) const { return cores.at(static_cast<size_t>(slot)); }
};

/// A wait in words.
struct Explanation {
    std::string text;          ///< Reads on from the core's name: "waits for ...".
    std::string summary;       ///< For several cores at one line: "for an entry to be freed".
    std::vector<int> awaited;  ///< The slots of the cores that could end the wait, as far as is known.
    std::string note{};
};

}  // namespace cubegroup::detail
