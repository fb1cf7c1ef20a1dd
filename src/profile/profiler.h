// The host's side of a Device's profile: after each launch it replays the recordings, and gives out what they show.
#pragma once

#include <set>
#include <string>

#include "core/core.h"
#include "cubegroup/device/kernel_call.h"
#include "profile/launch_profile.h"
#include "profile/profile_file.h"
#include "trace/tracer.h"

namespace cubegroup::detail {

class Profiler {
public:
    /// `path` may be empty, and `tracer` null. Throws UsageError.
    Profiler(Arch arch, const std::string& path, bool prints, Tracer* tracer);

    /// After a launch that has ended well.
    void AddLaunch(uint32_t number, const KernelCall& call, const LaunchShape& shape,
                   std::vector<CoreRecording> recordings);

private:
    void Print(const LaunchProfile& profile);
    void AddToTrace(const Replayed& replayed, const std::string& kernel);

    const ChipDescription& chip_;
    ChipTiming timing_;
    ProfileFile* file_;
    bool prints_;
    Tracer* tracer_;
    Ticks elapsed_ = 0;  ///< In the trace, launches follow one another with no gap.
    std::set<std::pair<std::string, Ticks>> printed_;
};

}  // namespace cubegroup::detail
