#include "ascendc/runtime/rt_ffts.h"
#include "cubegroup/host/acl.h"

int32_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length) {
    static const uint64_t kMark = 0;
    if (address == nullptr || length == nullptr) {
        return ACL_ERROR_INVALID_PARAM;
    }
    *address = reinterpret_cast<uint64_t>(&kMark);
    *length = sizeof(kMark);
    return ACL_SUCCESS;
}
