// The host's side of each of the projects.
#pragma once

#include <vector>

#include "acl/acl.h"

/// Calls `launch` with 64 twos in GM, and prints the last of them afterwards. Returns the program's status.
template <class Launch>
int RunOnTwos(Launch launch) {
    std::vector<float> values(64, 2);
    const size_t bytes = values.size() * sizeof(float);
    void* gm = nullptr;
    aclrtMalloc(&gm, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(gm, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    launch(static_cast<uint8_t*>(gm));
    const aclError status = aclrtSynchronizeDevice();
    aclrtMemcpy(values.data(), bytes, gm, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("result %g\n", values.back());
    return status == ACL_SUCCESS ? 0 : 1;
}
