// Keeps whatever a command starts from outliving it, even if the command is killed with SIGKILL.
#pragma once

#include <filesystem>

namespace cubegroup::apps {

/// Goes on in a new process, and returns a temporary folder for it. Call it before any thread starts.
///
/// The calling process stays behind, and exits with the new one's status. Between the two is a third, which waits for
/// either to end. It then kills every process below it, however deep, and removes the folder. All three stay in the
/// terminal's process group. Throws ResourceError.
std::filesystem::path ContinueContained();

}  // namespace cubegroup::apps
