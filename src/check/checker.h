// Checked mode's entry points. docs/checked-mode.md gives the model.
#pragma once

#include <cstddef>

#include "check/milestones.h"
#include "check/shadow.h"
#include "report/findings.h"

namespace cubegroup::detail {

/// What a checked Device's processes share, beside the shadow. It lives in zeroed, sparse memory.
struct CheckData {
    HistoryData history;
    ShadowData shadow;
    MilestoneData milestones;
};

/// A new core: hides GM behind its cache, and adds the rules between cores to its observers. `stackEnd` is beyond each
/// frame of a kernel.
void AttachChecker(CheckData& data, const void* stackEnd);

}  // namespace cubegroup::detail
