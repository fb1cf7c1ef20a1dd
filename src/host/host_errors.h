// Errors on the vendor's host path. Many programs ignore its return codes, so each also decides the exit status.
#pragma once

#include <string>

#include "cubegroup/base/call_site.h"

namespace cubegroup::detail {

/// Prints the error, and marks the program as failed.
void FailProgram(const std::string& message, SourceLine at = {});

/// Makes the program exit 1 where it would have exited 0, unless the library is a guest. `message` has been printed.
void MarkProgramFailed(const std::string& message);

/// After an error that has been printed, in a call that has no code to return: exits 1, unless the library is a guest.
void ExitUnlessGuest();

/// For a mistake that does no harm on the chip either.
void WarnOfHostCall(const std::string& message);

/// The calling thread's latest error or warning; empty if none.
const std::string& RecentHostError();

}  // namespace cubegroup::detail
