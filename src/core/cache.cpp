#include "cubegroup/core/cache.h"

#include "core/instruction.h"
#include "core/polling.h"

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

Footprint IntegerAt(const void* address, size_t bytes, Access access) {
    return {.tensor = TensorRef::InGm(address),
            .access = access,
            .role = "an integer",
            .runBytes = bytes,
            .flow = Flow::Opaque};
}

}  // namespace

void CleanCache(const void* address, bool entire, SourceLine at) {
    Enter(at);
    gWaiter.Step();
    if (gGm.cache != nullptr && (entire || address != nullptr)) {
        gGm.cache->Clean(entire ? nullptr : address);
    }
    std::atomic_thread_fence(std::memory_order_seq_cst);
    NotePoll(address);
}

uint64_t ReadPastCache(const void* address, size_t bytes, SourceLine at) {
    const std::array operands{IntegerAt(address, bytes, Access::Read)};
    const Issued issued({"ReadGmByPassDCache", Family::Scalar, Pipe::S, WithoutAutoSync(at), operands});
    NotePoll(address);
    return WithWord(issued.Operand(0), bytes,
                    [](auto* word) -> uint64_t { return __atomic_load_n(word, __ATOMIC_ACQUIRE); });
}

void WritePastCache(void* address, size_t bytes, uint64_t value, SourceLine at) {
    const std::array operands{IntegerAt(address, bytes, Access::Write)};
    const Issued issued({"WriteGmByPassDCache", Family::Scalar, Pipe::S, WithoutAutoSync(at), operands});
    WithWord(issued.Operand(0), bytes,
             [value]<class Word>(Word* word) { __atomic_store_n(word, static_cast<Word>(value), __ATOMIC_RELEASE); });
    NoteProgress();
}

void DropCache(SourceLine at) {
    FenceMemory(at);
    if (gGm.cache != nullptr) {
        gGm.cache->DropCache();
    }
    NotePoll(nullptr);
}

void PreloadCache(const void* address, int64_t offset, SourceLine at) {
    Enter(at);
    __builtin_prefetch(static_cast<const std::byte*>(address) + offset);
}

void FenceMemory(SourceLine at) {
    Enter(at);
    std::atomic_thread_fence(std::memory_order_seq_cst);
}

}  // namespace cubegroup::detail
