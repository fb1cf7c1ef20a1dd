// The protocol's steps with no rules and no bookkeeping: inlined, and as calls into a shared library, like cubegroup's.
#pragma once

#include <cstring>

#include "group/group_data.h"

namespace cubegroup::bench {

struct InlinedSteps {
    [[gnu::always_inline]] static void AwaitFree(const uint8_t* entry) { detail::gWaiter.Wait(detail::IsFree(entry)); }
    [[gnu::always_inline]] static void AwaitPost(const uint8_t* entry) {
        detail::gWaiter.Wait(detail::IsPosted(entry));
    }

    /// The body's state is FREE.
    [[gnu::always_inline]] static void Post(uint8_t* entry, const CubeMsgBody& body, int serverSlot) {
        std::memcpy(entry, &body, sizeof(body));
        detail::HandOver<false>(entry, AscendC::CubeMsgState::VALID, serverSlot);
    }
    [[gnu::always_inline]] static void Free(uint8_t* entry, int clientSlot) {
        detail::HandOver<false>(entry, AscendC::CubeMsgState::FREE, clientSlot);
    }
};

struct CalledSteps {
    static void AwaitFree(const uint8_t* entry);
    static void AwaitPost(const uint8_t* entry);
    static void Post(uint8_t* entry, const CubeMsgBody& body, int serverSlot);
    static void Free(uint8_t* entry, int clientSlot);
};

}  // namespace cubegroup::bench
