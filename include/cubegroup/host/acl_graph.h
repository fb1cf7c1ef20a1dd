// The acl calls that capture a stream's work as a graph, and run it again and again.
//
// While a stream is captured, its launches, aclnn calls, asynchronous copies and fills do not run. Another stream joins
// the capture by waiting for an event of a captured stream. A graph runs its tasks in the order of their submission.
#pragma once

#include "cubegroup/host/acl.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

using aclmdlRI = void*;

/// On the card, these say which threads may make synchronous memory calls during the capture. Here all may.
enum aclmdlRICaptureMode : int {
    ACL_MODEL_RI_CAPTURE_MODE_GLOBAL,
    ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL,
    ACL_MODEL_RI_CAPTURE_MODE_RELAXED,
};

enum aclmdlRICaptureStatus : int {
    ACL_MODEL_RI_CAPTURE_STATUS_NONE,
    ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE,
    ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED,
};

extern "C" {

/// The default stream cannot be captured.
aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode);
aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI);

/// `stream` began the capture, and must have waited for the work of each stream that joined.
aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI);

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream);
aclError aclmdlRIDestroy(aclmdlRI modelRI);

/// Writes the name and the stream of each task. The format is cubegroup's own.
aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t flags);
}

// NOLINTEND(readability-identifier-naming)
