// A launch in the chip's time, as the profile estimates it. Times are in nanoseconds.
#pragma once

#include <string>
#include <vector>

#include "base/chip_description.h"
#include "cubegroup/base/call_site.h"

namespace cubegroup::detail {

struct EstimatedSpan {
    CoreId core;
    Pipe pipe;
    const char* lane;  ///< The pipe's name.
    const char* name;  ///< A core's string literal: see literals.h.
    SourceLine at;
    int queue;  ///< That a server waits for; else negative.
    int64_t begin;
    int64_t end;
};

struct EstimatedTimeline {
    std::string kernel;
    int64_t begin = 0;
    int64_t end = 0;
    uint64_t dropped = 0;
    std::vector<EstimatedSpan> spans{};  ///< Those of one pipe are in order, and may overlap.
};

}  // namespace cubegroup::detail
