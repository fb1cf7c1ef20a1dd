#pragma once

#include <filesystem>

#include "comparison.h"
#include "queue_rig.h"

namespace cubegroup::bench {

/// The path of a program that is built beside the benchmark.
inline std::string ProgramBeside(const char* name) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

/// One topology beside its peers.
void CompareQueues(Session& session, const Topology& topology);

void RunQueueSuite(Session& session);
void RunPinningSuite(Session& session);
void RunTileSuite(Session& session);
void RunJobSuite(Session& session);
void RunAvx2Suite(Session& session);
void RunMemorySuite(Session& session);
void RunLaunchSuite(Session& session);
void RunDispatchSuite(Session& session);
void RunCheckedSuite(Session& session);
void RunKernelSuite(Session& session);
void RunBuildSuite(Session& session);

}  // namespace cubegroup::bench
