#include "ipc/wait_table.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace cubegroup::detail {

void WaitTable::WakeSleeper(int slot, const void* word) {
    if (sleepsOn[static_cast<size_t>(slot)].compare_exchange_strong(word, nullptr, std::memory_order_acq_rel)) {
        Interrupt(slot);
    }
}

void WaitTable::Interrupt(int slot) {
    std::atomic<uint32_t>& futex = waiters[static_cast<size_t>(slot)].futex;
    futex.fetch_add(1, std::memory_order_release);
    syscall(SYS_futex, &futex, FUTEX_WAKE, 1, nullptr, nullptr, 0);
}

std::optional<PublishedWait> WaitTable::Read(int slot) const {
    const WaiterData& waiter = waiters[static_cast<size_t>(slot)];
    const uint32_t sequence = waiter.sequence.load(std::memory_order_acquire);
    if (sequence % 2 == 0) {
        return std::nullopt;
    }
    const std::optional<PublishedWait> wait = waiter.wait.Load();
    std::atomic_thread_fence(std::memory_order_acquire);
    if (!wait || wait->sequence != sequence || waiter.sequence.load(std::memory_order_relaxed) != sequence) {
        return std::nullopt;
    }
    return wait;
}

}  // namespace cubegroup::detail
