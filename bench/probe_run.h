// Running a program that follows probes/probe.h.
#pragma once

#include <fmt/core.h>

#include <sstream>

#include "common/toolchain.h"
#include "comparison.h"

namespace cubegroup::bench {

struct ProbeResult {
    double seconds = 0;
    double bytes = 0;
};

inline ProbeResult RunProbe(const Session& session, const apps::Command& program, const char* job, int64_t size) {
    using apps::operator+;
    std::string output;
    const int status = apps::RunProgram(
        program + apps::Command{std::to_string(session.SecondsPerSample()), job, std::to_string(size)}, &output);
    ProbeResult result;
    if (status != 0 || !(std::istringstream(output) >> result.seconds >> result.bytes)) {
        throw std::runtime_error(fmt::format("{} failed: {}", program.back(), output));
    }
    return result;
}

}  // namespace cubegroup::bench
