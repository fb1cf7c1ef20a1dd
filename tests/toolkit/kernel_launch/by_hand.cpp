// A plain compiler builds this as C++17, with no generated header.
#include "acl/acl.h"
#include "runtime/rt_ffts.h"
#include "tikicpulib.h"

struct Steps {
    int32_t count;
};

extern "C" __global__ __aicore__ void vadd(GM_ADDR total, float step, Steps steps);
extern "C" uint32_t aclrtlaunch_vadd(uint32_t blocks, aclrtStream stream, void* total, float step, Steps* steps);

int main() {
    uint64_t syncAddress = 0;
    uint32_t syncBytes = 0;
    void* sameAddress = nullptr;
    aclrtEvent event = nullptr;
    aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
    rtGetC2cCtrlAddr(&syncAddress, &syncBytes);
    aclrtGetHardwareSyncAddr(&sameAddress);
    aclrtCreateEventExWithFlag(&event, ACL_EVENT_TIME_LINE);

    auto* total = static_cast<float*>(AscendC::GmAlloc(sizeof(float)));
    Steps steps{2};
    aclrtlaunch_vadd(1, nullptr, total, 1.5F, &steps);
    aclrtRecordEvent(event, nullptr);
    aclrtQueryEventStatus(event, &status);
    ICPU_RUN_KF(vadd, 1, reinterpret_cast<uint8_t*>(total), 7.0F, steps);
    std::printf("result %g\n", *total);
    const bool hasOneSyncAddress = syncAddress != 0 && syncAddress == reinterpret_cast<uint64_t>(sameAddress);
    return hasOneSyncAddress && status == ACL_EVENT_RECORDED_STATUS_COMPLETE ? 0 : 1;
}
