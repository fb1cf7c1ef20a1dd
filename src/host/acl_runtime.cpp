// Devices, contexts, streams and events.
#include <chrono>
#include <optional>

#include "cubegroup/base/arch.h"
#include "cubegroup/base/half.h"
#include "cubegroup/host/platform.h"
#include "host/acl_call.h"
#include "host/acl_options.h"
#include "host/stream_capture.h"

namespace cubegroup::detail {
namespace {

std::atomic<bool> gAclInitialised = false;

/// Handles of one kind, each with the time at which it was last recorded.
class Handles {
public:
    using Time = std::optional<std::chrono::steady_clock::time_point>;

    Handles(const char* kind, aclError unknown) : kind_(kind), unknown_(unknown) {}

    void* Create() {
        const std::lock_guard lock(mutex_);
        return live_.emplace(NewHandle(), Time{}).first->first;
    }

    /// Calls `use(time)` for a live handle.
    template <class Use>
    void With(void* handle, Use use) {
        const std::lock_guard lock(mutex_);
        const auto found = live_.find(handle);
        if (found == live_.end()) {
            throw AclFailure(unknown_, fmt::format("the {} was destroyed, or never created", kind_));
        }
        use(found->second);
    }

    Time TimeOf(void* handle) {
        Time result;
        With(handle, [&](const Time& time) { result = time; });
        return result;
    }

    void Destroy(void* handle) {
        With(handle, [&](const Time& /*time*/) { live_.erase(handle); });
    }

private:
    const char* kind_;
    aclError unknown_;
    std::mutex mutex_;
    std::map<void*, Time> live_;
};

Handles& Contexts() {
    static auto* const handles = new Handles("context", ACL_ERROR_RT_CONTEXT_NULL);
    return *handles;
}

Handles& Events() {
    static auto* const handles = new Handles("event", ACL_ERROR_RT_PARAM_INVALID);
    return *handles;
}

DeviceCore& DeviceNumbered(int64_t id) {
    if (id != 0) {
        throw AclFailure(ACL_ERROR_RT_INVALID_DEVICEID, fmt::format("there is no device {}, only device 0", id));
    }
    return DefaultDevice();
}

aclError NoteLastError(aclError code) {
    if (code != ACL_SUCCESS) {
        gLastAclError = code;
    }
    return code;
}

void RequireKnownOption(aclSysParamOpt option) {
    if (option != ACL_OPT_DETERMINISTIC) {
        throw UsageError("only ACL_OPT_DETERMINISTIC is known");
    }
}

}  // namespace
}  // namespace cubegroup::detail

using namespace cubegroup::detail;

aclError aclInit(const char* /*configPath*/) {
    if (gAclInitialised.exchange(true)) {
        WarnOfHostCall("aclInit was called twice");
        return ACL_ERROR_REPEAT_INITIALIZE;
    }
    return ACL_SUCCESS;
}

aclError aclFinalize() {
    gAclInitialised = false;
    return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t deviceId) {
    return AclCall("aclrtSetDevice", [&] { DeviceNumbered(deviceId); });
}

aclError aclrtResetDevice(int32_t deviceId) {
    return AclCall("aclrtResetDevice", [&] { DeviceNumbered(deviceId).EndIdleCores(); });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
    return AclCall("aclrtCreateContext", [&] {
        DeviceNumbered(deviceId);
        ResultAt(context) = Contexts().Create();
    });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
    return AclCall("aclrtSetCurrentContext", [&] { Contexts().TimeOf(context); });
}

aclError aclrtDestroyContext(aclrtContext context) {
    return AclCall("aclrtDestroyContext", [&] { Contexts().Destroy(context); });
}

aclError aclrtGetDevice(int32_t* deviceId) {
    return AclCall("aclrtGetDevice", [&] { ResultAt(deviceId) = 0; });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
    return AclCall("aclrtGetDeviceCount", [&] { ResultAt(count) = 1; });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
    return AclCall("aclrtGetDeviceInfo", [&] {
        const Settings& settings = DeviceNumbered(deviceId).GetSettings();
        if (attr != ACL_DEV_ATTR_AICORE_CORE_NUM && attr != ACL_DEV_ATTR_CUBE_CORE_NUM &&
            attr != ACL_DEV_ATTR_VECTOR_CORE_NUM) {
            throw cubegroup::UsageError("only the core counts are known");
        }
        ResultAt(value) = attr == ACL_DEV_ATTR_VECTOR_CORE_NUM ? settings.aivs : settings.aics;
    });
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
    return AclCall("aclGetDeviceCapability", [&] {
        const Settings& settings = DeviceNumbered(deviceId).GetSettings();
        uint64_t l2Bytes = 0;
        platform_ascendc::PlatformAscendC(nullptr).GetCoreMemSize(platform_ascendc::CoreMemType::L2, l2Bytes);
        switch (deviceInfo) {
            case ACL_DEVICE_INFO_AI_CORE_NUM: ResultAt(value) = settings.aics; break;
            case ACL_DEVICE_INFO_VECTOR_CORE_NUM: ResultAt(value) = settings.aivs; break;
            case ACL_DEVICE_INFO_L2_SIZE: ResultAt(value) = static_cast<int64_t>(l2Bytes); break;
            default: throw cubegroup::UsageError("only the core counts and the size of L2 are known");
        }
    });
}

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) {
    return std::exchange(gLastAclError, ACL_SUCCESS);
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
    return AclCall("aclrtCtxSetSysParamOpt", [&] {
        RequireKnownOption(opt);
        gWantsDeterministicResults = value != 0;
    });
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
    return AclCall("aclrtCtxGetSysParamOpt", [&] {
        RequireKnownOption(opt);
        ResultAt(value) = gWantsDeterministicResults ? 1 : 0;
    });
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
    return AclCall("aclrtGetRunMode", [&] { ResultAt(runMode) = ACL_HOST; });
}

const char* aclrtGetSocName() {
    return DescriptionOf(gProgramArch).socName;
}

const char* aclGetRecentErrMsg() {
    return RecentHostError().empty() ? nullptr : RecentHostError().c_str();
}

aclError aclrtCreateStream(aclrtStream* stream) {
    return AclCall("aclrtCreateStream", [&] { ResultAt(stream) = Streams::Get().Create(); });
}

aclError aclrtDestroyStream(aclrtStream stream) {
    return AclCall("aclrtDestroyStream", [&] {
        if (!Streams::Get().Destroy(stream)) {
            throw AclFailure(ACL_ERROR_RT_STREAM_CONTEXT, "the stream was destroyed, or never created");
        }
    });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
    return AclCall("aclrtSynchronizeStream", [&] {
        RequireStream(stream);
        if (IsCaptured(stream)) {
            throw cubegroup::UsageError("the stream is being captured, so its work has not run");
        }
        return NoteLastError(Streams::Get().TakeError(stream));
    });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
    if (timeout < -1 || timeout == 0) {
        WarnOfHostCall(fmt::format(
            "aclrtSynchronizeStreamWithTimeout takes milliseconds above 0, or -1 for no limit, not {}", timeout));
    }
    return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDevice() {
    return NoteLastError(Streams::Get().TakeEveryError());
}

aclError aclrtCreateEvent(aclrtEvent* event) {
    return AclCall("aclrtCreateEvent", [&] { ResultAt(event) = Events().Create(); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flag*/) {
    return aclrtCreateEvent(event);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flag*/) {
    return aclrtCreateEvent(event);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
    return AclCall("aclrtResetEvent", [&] {
        RequireStream(stream);
        Events().With(event, [](Handles::Time& time) { time.reset(); });
    });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
    return AclCall("aclrtQueryEventStatus", [&] {
        ResultAt(status) =
            Events().TimeOf(event) ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
    });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
    return AclCall("aclrtDestroyEvent", [&] { Events().Destroy(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    return AclCall("aclrtRecordEvent", [&] {
        RequireStream(stream);
        Events().With(event, [](Handles::Time& time) { time = std::chrono::steady_clock::now(); });
        CaptureEventRecord(stream, event);
    });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    return AclCall("aclrtStreamWaitEvent", [&] {
        RequireStream(stream);
        Events().TimeOf(event);
        CaptureEventWait(stream, event);
    });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
    return AclCall("aclrtSynchronizeEvent", [&] { Events().TimeOf(event); });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
    return AclCall("aclrtEventElapsedTime", [&] {
        const Handles::Time start = Events().TimeOf(startEvent);
        const Handles::Time end = Events().TimeOf(endEvent);
        if (!start || !end) {
            throw AclFailure(ACL_ERROR_RT_PARAM_INVALID, "an event has not been recorded");
        }
        ResultAt(ms) = std::chrono::duration<float, std::milli>(*end - *start).count();
    });
}

float aclFloat16ToFloat(aclFloat16 value) {
    return half::FromBits(value);
}

aclFloat16 aclFloatToFloat16(float value) {
    return half(value).Bits();
}
