#include "device/control_block.h"

namespace cubegroup::detail {

void ControlBlock::PrepareLaunch(const LaunchShape& shape, std::span<const int> slots) {
    constexpr std::memory_order kRelaxed = std::memory_order_relaxed;  // Sending the command releases them.
    placement.lifted.store(0, kRelaxed);
    coresRunning.store(static_cast<uint32_t>(slots.size()), kRelaxed);
    records.faults.store(0, kRelaxed);
    groups.launch = 0;
    sync.launch.store(0, kRelaxed);
    for (const int slot : slots) {
        Progress(slot).begunLaunch.store(0, kRelaxed);
        Progress(slot).endedLaunch.store(0, kRelaxed);
        if (Record(slot).HasFault()) {
            Record(slot).fault.order.store(0, kRelaxed);
        }
    }
    if (shape.aics > 0) {
        for (CubeMailbox& mailbox : std::span(cubeService.mailboxes).first(static_cast<size_t>(shape.aivs))) {
            mailbox.Clear();
        }
    }
}

}  // namespace cubegroup::detail
