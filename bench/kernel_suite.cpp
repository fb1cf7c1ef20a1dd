// Whole kernels: beside NumPy, with the profile, and the cube by hand beside the Matmul object.
#include "probe_run.h"
#include "suites.h"

namespace cubegroup::bench {
namespace {

/// The figure is launches in a second.
Contender ProbeContender(const Session& session, const char* name, const apps::Command& program, const char* job,
                         int64_t size) {
    return {name, [=, &session] { return Sample{1 / RunProbe(session, program, job, size).seconds}; }};
}

std::optional<std::string> FindPythonWithNumpy() {
    for (const char* python : {"python3", "/usr/bin/python3"}) {
        std::string unused;
        if (apps::RunProgram({"env", python, "-c", "import numpy"}, &unused) == 0) {
            return python;
        }
    }
    return std::nullopt;
}

void CompareWithNumpy(Session& session, const std::string& title, const char* program, const char* job, int64_t size) {
    if (!session.Wants(title)) {
        return;
    }
    std::vector<Contender> contenders{ProbeContender(session, "cubegroup", {ProgramBeside(program)}, job, size)};
    if (const std::optional<std::string> python = FindPythonWithNumpy()) {
        const apps::Command peer{*python, CUBEGROUP_BENCH_SOURCES "/probes/numpy_jobs.py"};
        contenders.emplace_back(ProbeContender(session, "NumPy", peer, job, size)).isPeer = true;
    } else {
        session.Note("NumPy is not installed");
    }
    session.Compare(title, "launches/s", contenders);
}

}  // namespace

void RunKernelSuite(Session& session) {
    constexpr int64_t kAddedFloats = 16 << 20;
    constexpr const char* kLibraryJobs = "cubegroup-bench-library";
    CompareWithNumpy(session, "kernel: add of 16M floats on 48 AIVs", "cubegroup-bench-plain", "add", kAddedFloats);
    for (const char* call : {"SoftMax", "RmsNorm", "Gelu"}) {
        CompareWithNumpy(session, fmt::format("kernel: {} of 4096x4096 floats", call), kLibraryJobs, call, 4096);
    }
    apps::ScratchFolder scratch;
    const std::string plain = ProgramBeside("cubegroup-bench-plain");
    const apps::Command profiled{"env", "CUBEGROUP_PROFILE=" + scratch.NewPath("profile.json"),
                                 "CUBEGROUP_PRINT_PROFILE=0", plain};
    session.Compare("profiling the add of 16M floats", "launches/s",
                    {ProbeContender(session, "with --profile", profiled, "add", kAddedFloats),
                     ProbeContender(session, "plain", {plain}, "add", kAddedFloats)});
    const apps::Command probe{ProgramBeside(kLibraryJobs)};
    session.Compare("kernel: 1024x1024x1024 by hand", "launches/s",
                    {ProbeContender(session, "LoadData, Mmad and Fixpipe", probe, "by-hand", 1024),
                     ProbeContender(session, "the Matmul object", probe, "object", 1024)});
}

}  // namespace cubegroup::bench
