#include "cubegroup/core/cache.h"

#include "core/polling.h"
#include "memory/gm_access.h"

namespace cubegroup::detail {
namespace {

template <class Visitor>
auto WithWord(std::byte* address, size_t bytes, Visitor visit) {
    switch (bytes) {
        case 1: return visit(reinterpret_cast<uint8_t*>(address));
        case 2: return visit(reinterpret_cast<uint16_t*>(address));
        case 4: return visit(reinterpret_cast<uint32_t*>(address));
        default: return visit(reinterpret_cast<uint64_t*>(address));
    }
}

}  // namespace

void CleanCache(const void* address, bool entire, SourceLine at) {
    Enter(at);
    gWaiter.Step();
    if (entire || address != nullptr) {
        Observe([=](MemoryObserver& observer) { observer.Clean(entire ? nullptr : address); });
    }
    std::atomic_thread_fence(std::memory_order_seq_cst);
    NotePoll(address);
}

uint64_t ReadPastCache(const void* address, size_t bytes, SourceLine at) {
    Enter(at);
    gWaiter.Step();
    NotePoll(address);
    const uint64_t value = WithWord(AccessGm({address, bytes}, Access::Read, "an integer"), bytes,
                                    [](auto* word) -> uint64_t { return __atomic_load_n(word, __ATOMIC_ACQUIRE); });
    Observe([=](MemoryObserver& observer) { observer.AfterRead({address, bytes}); });
    return value;
}

void WritePastCache(void* address, size_t bytes, uint64_t value, SourceLine at) {
    Enter(at);
    gWaiter.Step();
    WithWord(AccessGm({address, bytes}, Access::Write, "an integer"), bytes,
             [value]<class Word>(Word* word) { __atomic_store_n(word, static_cast<Word>(value), __ATOMIC_RELEASE); });
    NoteProgress();
}

void DropCache(SourceLine at) {
    FenceMemory(at);
    Observe([](MemoryObserver& observer) { observer.DropCache(); });
    NotePoll(nullptr);
}

void FenceMemory(SourceLine at) {
    Enter(at);
    std::atomic_thread_fence(std::memory_order_seq_cst);
}

}  // namespace cubegroup::detail
