// Cube groups: AIVs (clients) post messages into queues, and AICs (servers) run a callback for each.
//
// Every core makes the same calls. A client call does nothing on an AIC, and a server call nothing on an AIV, as on the
// chip. The templates here only supply the message's size; detail::GroupPort does the work.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include "cubegroup/base/call_site.h"
#include "cubegroup/base/qualifiers.h"
#include "cubegroup/core/checked_calls.h"
#include "cubegroup/group/message.h"
#include "cubegroup/group/workspace.h"

namespace cubegroup::detail {

struct GroupData;
struct QueueData;

/// A group as the user asked for it.
struct GroupRequest {
    uint8_t* area;
    uint32_t messageBytes;
    int id;
    int blockStart;
    int blockSize;
    int queues;
};

/// An AIV's place in the queue that it has bound, with all that a message needs at hand.
struct QueueCursor {
    GroupData* group = nullptr;
    QueueData* data = nullptr;  ///< Null before AssignQueue.
    uint8_t* firstEntry = nullptr;
    uint32_t messageBytes = 0;
    uint32_t width = 0;  ///< Entries in a row.
    uint32_t rowBytes = 0;
    uint32_t allocated = 0;
    int queue = 0;
    int serverSlot = 0;
    bool plain = false;  ///< Bound, in a core that is not checked, traced or seeded.
};

/// One core's attachment to a group. Like the chip's handle it carries its own cursor, so a copy does not follow it.
class GroupPort {
public:
    GroupPort() = default;

    /// Checks the request against the launch and against the other cores'. `creating` is false for a further handle.
    GroupPort(const GroupRequest& request, bool creating, SourceLine at);

    // The client's side. Allocate returns null on an AIC.
    void Assign(int queue, SourceLine at);
    void* Allocate(AscendC::PipeMode mode, SourceLine at);
    uint16_t Post(void* entry, const void* body, AscendC::PipeMode mode, SourceLine at);
    uint16_t PostFake(void* entry, SourceLine at);
    void Quit(void* entry, SourceLine at);
    bool AwaitFree(uint16_t offset, bool block, SourceLine at);

    // The server's side.
    /// False, unless this core is one of the group's AICs.
    bool BeginServing(SourceLine at);
    /// The next entry for the callback; null once every queue has quit.
    void* NextEntry(SourceLine at);
    uint16_t Free(void* entry, std::optional<AscendC::CubeMsgState> awaited, SourceLine at);
    void Skip(int count, SourceLine at);

private:
    GroupData* group_ = nullptr;
    QueueCursor cursor_;
};

}  // namespace cubegroup::detail

namespace AscendC {

/// A core's handle to a cube group with messages of type T.
template <class T>
class CubeResGroupHandle {
    using CallSite = cubegroup::detail::CallSite;

public:
    CubeResGroupHandle() = default;

    /// A handle that serves nothing; CreateCubeResGroup is the usual way to get one. Reports call the group `evtIDIn`.
    CubeResGroupHandle(GM_ADDR workspace, uint8_t blockStart, uint8_t blockSize, uint8_t msgQueueSize, uint8_t evtIDIn,
                       CallSite at = {})
        : CubeResGroupHandle({{workspace, sizeof(T), evtIDIn, blockStart, blockSize, msgQueueSize}, false, at}) {}

    /// For cubegroup's own use.
    explicit CubeResGroupHandle(const cubegroup::detail::GroupPort& port) : port_(port) {
        static_assert(cubegroup::detail::CheckMessageType<T>());
    }

    /// AIV: binds a queue. Each queue is bound by exactly one AIV.
    void AssignQueue(uint8_t queueIdIn, CallSite at = {}) { port_.Assign(queueIdIn, at); }

    /// AIV: waits until the queue's next entry is FREE, and returns it.
    template <PipeMode pipeMode = PipeMode::SCALAR_MODE>
    __gm__ T* AllocMessage(CallSite at = {}) {
        static_assert(pipeMode != PipeMode::MAX, "the pipe mode must be SCALAR_MODE or MTE3_MODE");
        void* entry = port_.Allocate(pipeMode, at);
        // Unguarded code on an AIC may write through the result.
        alignas(T) static unsigned char nowhere[sizeof(T)];
        return static_cast<T*>(entry != nullptr ? entry : nowhere);
    }

    /// AIV: copies `msgInput` into an allocated entry and publishes it. Returns the offset that Wait takes.
    template <PipeMode pipeMode = PipeMode::SCALAR_MODE>
    uint16_t PostMessage(__gm__ T* msg, T& msgInput, CallSite at = {}) {
        static_assert(pipeMode != PipeMode::MAX, "the pipe mode must be SCALAR_MODE or MTE3_MODE");
        return port_.Post(msg, &msgInput, pipeMode, at);
    }
    template <PipeMode pipeMode = PipeMode::SCALAR_MODE>
    uint16_t PostMessage(__gm__ T* msg, const T& msgInput, CallSite at = {}) {
        cubegroup::detail::NoteMisuse(cubegroup::detail::Misuse::PostOfConstant, at);
        return PostMessage<pipeMode>(msg, const_cast<T&>(msgInput), at);
    }

    /// AIV: publishes an allocated entry as FAKE, leaving its body. Returns the offset that Wait takes.
    uint16_t PostFakeMsg(__gm__ T* msg, CallSite at = {}) { return port_.PostFake(msg, at); }

    /// AIV: whether the entry is FREE again. With `sync`, blocks until it is.
    template <bool sync = true>
    bool Wait(uint16_t offset, CallSite at = {}) {
        return port_.AwaitFree(offset, sync, at);
    }

    /// AIV: publishes an allocated entry as QUIT, which retires the queue.
    void SetQuit(__gm__ T* msg, CallSite at = {}) { port_.Quit(msg, at); }

    /// AIC: makes an entry FREE. Returns its offset from this AIC's first message.
    uint16_t FreeMessage(__gm__ T* msg, CallSite at = {}) { return port_.Free(msg, std::nullopt, at); }

    /// AIC: the same, once the entry's state is `waitState`, which is VALID or FAKE.
    uint16_t FreeMessage(__gm__ T* msg, CubeMsgState waitState, CallSite at = {}) {
        return port_.Free(msg, waitState, at);
    }

    /// AIC, in the callback: moves the server past the next `skipCnt` entries of this row.
    void SetSkipMsg(uint8_t skipCnt, CallSite at = {}) { port_.Skip(skipCnt, at); }

private:
    cubegroup::detail::GroupPort port_;
};

/// Makes a group of `blockSize / 2` AICs, from AIC `blockStart / 2` on, with `msgQueueSize` queues in `desc`.
///
/// On those AICs it calls `CallBack::Init`, then `CallBack::Call` for each message, and returns once all the AIC's
/// queues have quit. On every other core it returns at once.
template <int groupID, class MatmulApiType, template <class, class> class CallBack, typename CubeMsgType>
CubeResGroupHandle<CubeMsgType> CreateCubeResGroup(KfcWorkspace& desc, uint8_t blockStart, uint8_t blockSize,
                                                   uint8_t msgQueueSize, GM_ADDR tiling,
                                                   cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::GroupPort port(
        {desc.GetKfcWorkspace(), sizeof(CubeMsgType), groupID, blockStart, blockSize, msgQueueSize}, true, at);
    desc.UpdateKfcWorkspace(static_cast<uint32_t>(cubegroup::GroupAreaBytes<CubeMsgType>(blockSize / 2, msgQueueSize)));
    CubeResGroupHandle<CubeMsgType> handle(port);
    if (port.BeginServing(at)) {
        MatmulApiType mm{};
        CallBack<MatmulApiType, CubeMsgType> callback{};
        callback.Init(callback, mm, tiling);
        while (void* entry = port.NextEntry(at)) {
            callback.Call(mm, static_cast<CubeMsgType*>(entry), handle);
        }
    }
    return handle;
}

/// `IsEqual<a, b>::Type` is void, and exists only if a == b. Callbacks use it to choose an overload by function id.
template <int32_t a, int32_t b>
struct IsEqual {};

template <int32_t a>
struct IsEqual<a, a> {
    using Type = void;
};

}  // namespace AscendC
