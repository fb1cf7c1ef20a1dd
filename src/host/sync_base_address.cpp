#include "ascendc/runtime/rt_ffts.h"
#include "host/acl_call.h"

namespace {

uint64_t gSyncMark = 0;

}  // namespace

aclError aclrtGetHardwareSyncAddr(void** address) {
    using namespace cubegroup::detail;
    return AclCall("aclrtGetHardwareSyncAddr", [&] { ResultAt(address) = &gSyncMark; });
}

int32_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length) {
    using namespace cubegroup::detail;
    return AclCall("rtGetC2cCtrlAddr", [&] {
        ResultAt(address) = reinterpret_cast<uint64_t>(&gSyncMark);
        ResultAt(length) = sizeof(gSyncMark);
    });
}
