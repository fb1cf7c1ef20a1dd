// What a core waits for, and why. Both are plain data, so that the host can test a wait and put it into words.
#pragma once

#include <cstdint>

#include "cubegroup/base/call_site.h"

namespace cubegroup::detail {

/// A test of one shared word. Once it holds it must go on holding until its waiter acts, except in a Runtime wait.
struct Condition {
    enum class Test : uint8_t {
        ByteIs,
        ByteIsNot,
        WordIs,
        WordIsNot,
        WordReaches,  ///< A 32-bit counter, which may wrap, has come to `value`.
    };

    const void* word = nullptr;
    Test test = Test::WordIs;
    uint32_t value = 0;

    /// Loads with acquire order.
    [[gnu::always_inline]] bool Holds() const {
        switch (test) {
            case Test::ByteIs: return Byte() == value;
            case Test::ByteIsNot: return Byte() != value;
            case Test::WordIs: return Word() == value;
            case Test::WordIsNot: return Word() != value;
            case Test::WordReaches: break;
        }
        return static_cast<int32_t>(Word() - value) >= 0;
    }

private:
    uint8_t Byte() const { return __atomic_load_n(static_cast<const uint8_t*>(word), __ATOMIC_ACQUIRE); }
    uint32_t Word() const { return __atomic_load_n(static_cast<const uint32_t*>(word), __ATOMIC_ACQUIRE); }
};

/// What a wait is for. The part that makes the wait also explains it, and gives WaitReason's fields their meaning.
enum class WaitKind : uint8_t {
    Runtime,  ///< Something that cubegroup itself is about to finish: a lock, a set-up, the next command.
    ServerEntry,
    MergedEntry,
    ClientEntry,
    BarrierArrivers,
    BarrierWaiters,
    CubeResult,
    CubeRequest,
    SharedProduct,
    CrossCoreFlag,
    SyncAll,
    BlockSignal,
};

struct WaitReason {
    WaitKind kind = WaitKind::Runtime;
    SourceLine at{};
    const void* object = nullptr;
    int32_t index = 0;
    int32_t detail = 0;
};

struct PublishedWait {
    Condition condition;
    WaitReason reason;
    uint32_t sequence = 0;  ///< Differs between any two waits of a core.
};

}  // namespace cubegroup::detail
