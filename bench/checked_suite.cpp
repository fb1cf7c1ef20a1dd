// A checked program and a plain one cannot be one, so each sample is a run of checked/matmul_probe.cpp.
#include <fmt/core.h>

#include <sstream>

#include "common/toolchain.h"
#include "suites.h"

namespace cubegroup::bench {
namespace {

struct ProbeResult {
    double seconds = 0;
    double bytes = 0;
};

ProbeResult RunProbe(const char* program, int rows, double seconds) {
    std::string output;
    ProbeResult result;
    if (apps::RunProgram({ProgramBeside(program), std::to_string(rows), "512", "128", std::to_string(seconds)},
                         &output) != 0 ||
        !(std::istringstream(output) >> result.seconds >> result.bytes)) {
        throw std::runtime_error(fmt::format("{} failed: {}", program, output));
    }
    return result;
}

}  // namespace

void RunCheckedSuite(Session& session) {
    for (const int rows : {512, 5120}) {
        const auto compare = [&](const char* what, const char* unit, auto figure) {
            const auto contender = [&](const char* name, const char* program) {
                return Contender{name, [&session, program, rows, figure] {
                                     return Sample{figure(RunProbe(program, rows, session.SecondsPerSample()))};
                                 }};
            };
            session.Compare(
                fmt::format("checked {} {}x512x128", what, rows), unit,
                {contender("checked", "cubegroup-bench-checked"), contender("plain", "cubegroup-bench-plain")});
        };
        compare("matmul", "GFLOP/s", [rows](ProbeResult result) { return 2e-9 * rows * 512 * 128 / result.seconds; });
        compare("memory", "MiB", [](ProbeResult result) { return result.bytes / (1 << 20); });
    }
}

}  // namespace cubegroup::bench
