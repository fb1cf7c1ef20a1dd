// Turns a core's raw stack into functions and source lines, in the host.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cubegroup/report/report.h"
#include "report/core_record.h"

namespace cubegroup::detail {

struct ResolvedStack {
    std::vector<Frame> frames;  ///< Down to the kernel; the runtime's frames around it are left out.
    Location userLine;          ///< The innermost frame in the user's own source.
};

ResolvedStack Resolve(const RawStack& shared);

/// Whether an address is in this library. It is quick.
bool IsInRuntime(uintptr_t address);

/// A number that changes whenever a shared library is loaded or unloaded.
uint64_t LoadedCodeGeneration();

/// Empty if the line is unknown, or if its file is no literal of this program.
Location ToLocation(SourceLine at);

/// The call's line, or else the innermost of the user's own.
Location Locate(const CodeSite& site);

}  // namespace cubegroup::detail
