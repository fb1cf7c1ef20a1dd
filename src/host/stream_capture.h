// What the calls on a stream do while it is captured.
#pragma once

#include <functional>
#include <string>

#include "cubegroup/host/acl.h"

namespace cubegroup::detail {

/// Submits the captured call again, to the stream that runs the graph.
using Resubmit = std::function<aclError(aclrtStream)>;

bool IsCaptured(aclrtStream stream);

/// Adds a task to the graph of a stream that is captured.
void CaptureTask(aclrtStream stream, std::string name, Resubmit resubmit);

/// Events order the streams of a capture, and bring more streams into it. Outside a capture these do nothing.
void CaptureEventRecord(aclrtStream stream, aclrtEvent event);
void CaptureEventWait(aclrtStream stream, aclrtEvent event);

}  // namespace cubegroup::detail
