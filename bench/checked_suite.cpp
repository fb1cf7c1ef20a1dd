// A checked program and a plain one cannot be one, so each sample is a run of probes/checked_jobs.cpp.
#include <fmt/core.h>

#include "probe_run.h"
#include "suites.h"

namespace cubegroup::bench {
namespace {

struct CheckedJob {
    const char* name;  ///< As the probe knows it.
    int64_t size;
    std::string shape;
    const char* unit;
    double work;  ///< Of one launch, in the unit times a second.
};

void CompareBuilds(Session& session, const CheckedJob& job, const char* what, const char* unit,
                   const std::function<double(ProbeResult)>& figure) {
    const auto contender = [&](const char* name, const char* program) {
        return Contender{name, [&session, program, job, figure] {
                             return Sample{figure(RunProbe(session, {ProgramBeside(program)}, job.name, job.size))};
                         }};
    };
    session.Compare(fmt::format("checked {} {}", what, job.shape), unit,
                    {contender("checked", "cubegroup-bench-checked"), contender("plain", "cubegroup-bench-plain")});
}

}  // namespace

void RunCheckedSuite(Session& session) {
    constexpr int64_t kFloats = 16 << 20;
    constexpr int64_t kWeightBytes = 96 << 20;
    for (const CheckedJob& job : std::initializer_list<CheckedJob>{
             {"matmul", 512, "512x512x128", "GFLOP/s", 2e-9 * 512 * 512 * 128},
             {"matmul", 5120, "5120x512x128", "GFLOP/s", 2e-9 * 5120 * 512 * 128},
             {"add", kFloats, "16M floats on 48 AIVs", "GB/s", 3e-9 * sizeof(float) * kFloats},
             {"weights", kWeightBytes, "96 MiB shared by 48 AIVs", "GB/s", 48e-9 * kWeightBytes}}) {
        CompareBuilds(session, job, job.name, job.unit,
                      [&job](ProbeResult result) { return job.work / result.seconds; });
        CompareBuilds(session, job, "memory", "MiB", [](ProbeResult result) { return result.bytes / (1 << 20); });
    }
}

}  // namespace cubegroup::bench
