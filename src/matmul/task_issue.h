// A matmul's task as instructions. The chip makes several of it, with flags between them. docs/matmul.md says which
// pipes they use, and so which flags a kernel needs around them.
#pragma once

#include "matmul/task_planning.h"

namespace cubegroup::detail {

/// An AIC: issues the task on its own pipes, and computes it. `call` is a string literal.
void RunOnAic(const char* call, PlannedTask& plan, SourceLine at);

/// How an AIV's call treats the work of its AIC.
struct RequestMode {
    bool posts = true;   ///< The chip sends a request for it, behind the AIV's earlier copies out.
    bool waits = true;   ///< S stops until the work is done. For a result in UB it always does.
    bool holdsV = true;  ///< V waits for a result in UB.
};

/// An AIV: issues the task, and hands it to its AIC. FIX, which an AIV lacks, stands for the work of that AIC.
void RequestFromAiv(const char* call, PlannedTask& plan, RequestMode mode, SourceLine at);

/// An AIV: the AIC's later work follows the AIV's earlier copies out.
void IssueRequest(const char* call, SourceLine at);

/// An AIV: stops S until its AIC has done all that it was handed.
void AwaitAic(const char* call, SourceLine at);

}  // namespace cubegroup::detail
