// The worker's end of its socket. A request is one line of JSON, and so is its reply.
#pragma once

#include <sys/types.h>

namespace cubegroup::worker {

/// Answers requests until the socket closes or `parent` dies.
int Serve(pid_t parent);

}  // namespace cubegroup::worker
