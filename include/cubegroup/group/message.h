// The messages that AIVs post to AICs. docs/protocol.md has the whole protocol.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cubegroup/base/chip.h"

namespace AscendC {

/// What an entry of a queue holds.
enum class CubeMsgState : uint8_t {
    FREE = 0,   ///< Nothing: the AIV may fill it.
    VALID = 1,  ///< Work for the AIC.
    QUIT = 2,   ///< The AIV has finished with the queue.
    FAKE = 3,   ///< A placeholder for work that a neighbour's message covers.
};

/// The first member of every message, named `head`.
struct CubeGroupMsgHead {
    CubeMsgState msgState = CubeMsgState::FREE;
    uint8_t aivID;
};

/// How an AIV writes to GM: through its data cache, or by DMA.
enum class PipeMode : uint8_t { SCALAR_MODE = 0, MTE3_MODE = 1, MAX };

/// The depth of a queue.
inline constexpr uint16_t MAX_MSG_PER_AIV = 4;  // NOLINT(readability-identifier-naming): the vendor's name

}  // namespace AscendC

namespace cubegroup {

/// The standard 64-byte message. The runtime reads only `head`; the rest means what the callback says.
struct CubeMsgBody {
    AscendC::CubeGroupMsgHead head;
    uint8_t funcID;
    uint8_t skipCnt;
    uint32_t value;
    bool isTransA;
    bool isTransB;
    bool isAtomic;
    bool isLast;
    int32_t tailM;
    int32_t tailN;
    int32_t tailK;
    uint64_t aAddr;
    uint64_t bAddr;
    uint64_t cAddr;
    uint64_t aGap;
    uint64_t bGap;
};
static_assert(sizeof(CubeMsgBody) == 64 && sizeof(AscendC::CubeGroupMsgHead) == 2);

namespace detail {

/// True, or a compile error that says what is wrong with the message type.
template <class Message>
constexpr bool CheckMessageType() {
    constexpr bool kHasHead = requires {
        requires std::is_same_v<std::remove_cv_t<decltype(Message::head)>, AscendC::CubeGroupMsgHead>;
    };
    static_assert(kHasHead, "a message type needs a member `CubeGroupMsgHead head`");
    static_assert(sizeof(Message) % kCacheLineBytes == 0, "the size of a message type must be a multiple of 64 bytes");
    static_assert(std::is_trivially_copyable_v<Message>,
                  "a message type must be trivially copyable: its bytes go to another core");
    if constexpr (kHasHead && std::is_trivially_copyable_v<Message>) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
        static_assert(offsetof(Message, head) == 0, "`head` must be the first member of a message type");
#pragma GCC diagnostic pop
    }
    return true;
}

}  // namespace detail
}  // namespace cubegroup
