// The one Device behind the vendor's host calls, and its streams.
#pragma once

#include <map>
#include <mutex>

#include "cubegroup/host/acl.h"
#include "device/device_core.h"

namespace cubegroup::detail {

/// Made at first use, from the environment and the program's architecture. Throws as Device's constructor does.
DeviceCore& DefaultDevice();

/// Takes the place of the environment, if it comes before the first use. The architecture stays the program's.
void SetDefaultDeviceOptions(const DeviceOptions& options);

/// GM of the default Device. The size is rounded up to 32 bytes, as on the chip. Throws ResourceError.
void* AllocateDefaultGm(size_t bytes, bool fromAcl = false);

/// Work runs to its end as it is submitted, so a stream only keeps the first error until someone synchronises.
class Streams {
public:
    static Streams& Get();

    aclrtStream Create();
    /// These return false for a handle that is not a stream. Null is the default stream.
    bool Destroy(aclrtStream stream);
    bool Exists(aclrtStream stream);

    void NoteError(aclrtStream stream, aclError error);
    aclError TakeError(aclrtStream stream);
    aclError TakeEveryError();

private:
    std::mutex mutex_;
    std::map<aclrtStream, aclError> errors_{{nullptr, ACL_SUCCESS}};
};

/// A handle that no other has had, so that a stale one is always noticed.
void* NewHandle();

}  // namespace cubegroup::detail
