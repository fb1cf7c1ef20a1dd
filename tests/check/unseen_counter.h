#pragma once

#include <atomic>

#include "ipc/shared_mapping.h"

namespace cubegroup::test {

/// A counter that cores share outside GM. With it a test fixes the schedule, and the checker learns of no order.
/// Make it before the Device.
class UnseenCounter {
public:
    /// As a kernel's argument, which must not be a bare pointer to anything but GM.
    struct Handle {
        std::atomic<int>* value;
    };

    std::atomic<int>* Get() const { return reinterpret_cast<std::atomic<int>*>(memory_.Data()); }
    Handle Share() const { return {Get()}; }

private:
    detail::SharedMapping memory_{"cubegroup-test-counter", 4096};
};

}  // namespace cubegroup::test
