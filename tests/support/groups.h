// The short cuts that test kernels share. Each passes its caller's line on, so that reports name the test's own.
#pragma once

#include "support/twins.h"

namespace cubegroup::test {

using AscendC::CubeMsgState;
using Handle = AscendC::CubeResGroupHandle<CubeMsgBody>;

/// A callback that is a function. `faulty` is the twin's argument.
using Serve = void (*)(CubeMsgBody* message, Handle& handle, bool faulty);

/// Frees the message and the `skipCnt` FAKEs after it.
inline void ServeCorrectly(CubeMsgBody* message, Handle& handle, bool /*faulty*/) {
    const uint8_t merged = message->head.msgState == CubeMsgState::FAKE ? 0 : message->skipCnt;
    handle.FreeMessage(message);
    for (int next = 1; next <= merged; ++next) {
        handle.FreeMessage(message + next, CubeMsgState::FAKE);
    }
    handle.SetSkipMsg(merged);
}

struct GroupPlan {
    int firstAic = 0;
    int aics = LaunchedAics();
    int queues = LaunchedAivs();
    Serve serve = ServeCorrectly;
    bool faulty = false;
};

template <class Matmul, class Message>
struct PlannedCallback {
    static void Init(PlannedCallback& self, Matmul& /*mm*/, GM_ADDR plan) {
        self.plan = reinterpret_cast<const GroupPlan*>(plan);
    }
    void Call(Matmul& /*mm*/, Message* message, Handle& handle) {
        Dawdle();
        plan->serve(message, handle, plan->faulty);
    }
    const GroupPlan* plan;
};

template <int kId = 1>
Handle MakeGroup(AscendC::KfcWorkspace workspace, GroupPlan plan = {}, detail::CallSite at = {}) {
    return AscendC::CreateCubeResGroup<kId, int, PlannedCallback, CubeMsgBody>(
        workspace, static_cast<uint8_t>(2 * plan.firstAic), static_cast<uint8_t>(2 * plan.aics),
        static_cast<uint8_t>(plan.queues), reinterpret_cast<uint8_t*>(&plan), at);
}

inline uint8_t Self() {
    return static_cast<uint8_t>(AscendC::GetBlockIdx());
}

/// Posts a VALID message that merges `merged` more queues.
inline uint16_t Post(Handle& handle, int merged = 0, detail::CallSite at = {}) {
    CubeMsgBody body{};
    body.head = {CubeMsgState::VALID, Self()};
    body.skipCnt = static_cast<uint8_t>(merged);
    return handle.PostMessage(handle.AllocMessage(at), body, at);
}

inline uint16_t PostFake(Handle& handle, detail::CallSite at = {}) {
    return handle.PostFakeMsg(handle.AllocMessage(at), at);
}

inline void Quit(Handle& handle, detail::CallSite at = {}) {
    handle.SetQuit(handle.AllocMessage(at), at);
}

}  // namespace cubegroup::test
