// A core's pipelines, and the events between them.
#pragma once

#include <cstdint>

/// A pipeline of a core.
// NOLINTNEXTLINE(readability-identifier-naming): the vendor's name
enum pipe_t : uint8_t { PIPE_S = 0, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };

/// One of the eight flags between two pipelines.
// NOLINTNEXTLINE(readability-identifier-naming): the vendor's name
enum event_t : int32_t { EVENT_ID0 = 0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

// clang-format off
/// Applies X to each (source, destination) pair of pipelines that has events.
#define CUBEGROUP_FOR_EACH_HARD_EVENT(X) \
    X(MTE2, MTE1) X(MTE1, MTE2) X(MTE1, M) X(M, MTE1) X(MTE2, V) X(V, MTE2) X(MTE3, V) X(V, MTE3) X(M, V) X(V, M) \
    X(V, V) X(MTE3, MTE1) X(MTE1, MTE3) X(MTE1, V) X(MTE2, M) X(M, MTE2) X(V, MTE1) X(M, FIX) X(FIX, M) \
    X(MTE3, MTE2) X(MTE2, MTE3) X(S, V) X(V, S) X(S, MTE2) X(MTE2, S) X(S, MTE3) X(MTE3, S) X(MTE2, FIX) \
    X(FIX, MTE2) X(FIX, S) X(M, S) X(FIX, MTE3) X(MTE1, FIX) X(FIX, MTE1) X(FIX, FIX) X(FIX, V) X(V, FIX) \
    X(MTE3, FIX) X(S, FIX) X(S, M) X(S, MTE1) X(MTE1, S) X(M, MTE3) X(MTE3, M)
// clang-format on

namespace AscendC {

/// `X_Y`: pipeline X sets the flag, and pipeline Y waits for it.
enum class HardEvent : uint8_t {
#define CUBEGROUP_EVENT_NAME(source, destination) source##_##destination,
    CUBEGROUP_FOR_EACH_HARD_EVENT(CUBEGROUP_EVENT_NAME)
#undef CUBEGROUP_EVENT_NAME
        MAX,
};

using TEventID = int8_t;

}  // namespace AscendC
