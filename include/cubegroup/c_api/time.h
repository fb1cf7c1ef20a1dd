// Time stamps in a kernel. They are the host's clock, in the chip's ticks.
#pragma once

#include <ctime>

#include "cubegroup/core/debug.h"
#include "cubegroup/core/events.h"
#include "cubegroup/core/utilities.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming): the vendor's
namespace __asc_aicore {

/// Without its namespace, `clock` is the C library's, which counts the core's own microseconds of CPU time.
inline uint64_t clock() {  // NOLINT(readability-identifier-naming): the vendor's name
    return static_cast<uint64_t>(AscendC::GetSystemCycle());
}

/// Prints a line if ASCENDC_TIME_STAMP_ON is defined.
inline void asc_time_stamp(uint32_t id) {
    AscendC::PrintTimeStamp(id);
}

/// These are marks for the vendor's profiler, and do nothing without it.
inline void asc_prof_start() {}
inline void asc_prof_stop() {}
template <pipe_t pipe = PIPE_S>
void asc_mark_stamp(uint16_t /*index*/) {}
template <pipe_t pipe, uint16_t index>
void asc_mark_stamp() {}

}  // namespace __asc_aicore

using __asc_aicore::asc_mark_stamp;
using __asc_aicore::asc_prof_start;
using __asc_aicore::asc_prof_stop;
using __asc_aicore::asc_time_stamp;
