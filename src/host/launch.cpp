#include "cubegroup/host/launch.h"

#include "core/kernel_type.h"
#include "cubegroup/host/cpu_debug.h"
#include "host/acl_call.h"
#include "host/kernel_registry.h"
#include "host/launch_tap.h"
#include "host/stream_capture.h"

namespace cubegroup::detail {
namespace {

constexpr int64_t kMostBlocks = 65535;

std::optional<KernelMode> gKernelMode;
uint64_t gCpuTilingKey = 0;
thread_local LaunchTap* gLaunchTap = nullptr;

/// "kernel", from "ns::kernel<float, 2>, 8, x, y".
std::string_view KernelNameIn(std::string_view text) {
    text = text.substr(0, text.find_first_of("<,"));
    text = text.substr(0, text.find_last_not_of(" )") + 1);
    return text.substr(text.find_last_of(":&( ") + 1);
}

/// Calls the kernel on the host, where it only tells its type.
TypeProbe ProbeType(const KernelCall& call, uint64_t tilingKey) {
    TypeProbe probe{tilingKey};
    gTypeProbe = &probe;
    try {
        call.entry(call.closure);
    } catch (const UsageError&) {
        probe.type.reset();  // It is no kernel of the wrapper's, and has come to its first Ascend C call.
    }
    gTypeProbe = nullptr;
    return probe;
}

LaunchShape CheckedShape(KernelMetaType type, int64_t blocks, LaunchOrigin origin, uint64_t tilingKey) {
    if (blocks < 1 || blocks > kMostBlocks) {
        throw UsageError(fmt::format("a launch has 1 to {} blocks, not {}", kMostBlocks, blocks));
    }
    const Settings& device = DefaultDevice().GetSettings();
    LaunchShape shape = ShapeOf(type, static_cast<int>(blocks), device.aics, device.aivs);
    if (shape.aics > device.aics || shape.aivs > device.aivs) {
        throw UsageError(fmt::format(
            "{} blocks of a mixed kernel need {} AICs and {} AIVs at once, and the device has {} and {}{}", blocks,
            shape.aics, shape.aivs, device.aics, device.aivs,
            origin == LaunchOrigin::CpuDebug ? "; for a vector kernel, call SetKernelMode(KernelMode::AIV_MODE)" : ""));
    }
    shape.origin = origin;
    shape.tilingKey = tilingKey;
    return shape;
}

KernelMetaType TypeForCpuRun(const KernelCall& call, const char* text) {
    const TypeProbe own = IsWrappedKernel(KernelNameIn(text)) ? ProbeType(call, gCpuTilingKey) : TypeProbe{};
    if (own.type && (own.stated || !gKernelMode)) {
        return *own.type;
    }
    static constexpr std::array kByMode{KERNEL_TYPE_MIX_AIC_1_2, KERNEL_TYPE_AIC_ONLY, KERNEL_TYPE_AIV_ONLY,
                                        KERNEL_TYPE_MIX_AIC_1_1};
    return kByMode.at(static_cast<size_t>(gKernelMode.value_or(KernelMode::MIX_MODE)));
}

/// A guest's caller can learn of the error from the default stream.
void ExitUnlessSuccess(aclError code) {
    if (code != ACL_SUCCESS) {
        ExitUnlessGuest();
        Streams::Get().NoteError(nullptr, code);
    }
}

LaunchShape ShapeOnCores(KernelMetaType type, CoreCounts cores) {
    const Settings& device = DefaultDevice().GetSettings();
    if (type != KERNEL_TYPE_MIX_AIC_1_1 && type != KERNEL_TYPE_MIX_AIC_1_2) {
        throw UsageError("the kernel is for one kind of core, so give it a number of blocks");
    }
    if (cores.aics < 1 || cores.aics > device.aics || cores.aivs < 1 || cores.aivs > device.aivs) {
        throw UsageError(fmt::format("a launch on this device has 1 to {} AICs and 1 to {} AIVs, not {} and {}",
                                     device.aics, device.aivs, cores.aics, cores.aivs));
    }
    return {cores.aics, cores.aivs, cores.aics, CeilDiv(cores.aivs, cores.aics)};
}

/// A launch with its own copy of the arguments, for a graph to run later.
class CapturedLaunch {
public:
    CapturedLaunch(const KernelCall& call, const LaunchConfig& config)
        : call_(call),
          config_(config),
          closure_(CeilDiv(call.closureBytes, sizeof(Line))),
          pointers_(call.pointers, call.pointers + call.arguments) {
        std::memcpy(closure_.data(), call.closure, call.closureBytes);
    }

    aclError operator()(aclrtStream stream) const {
        KernelCall call = call_;
        call.closure = closure_.data();
        call.pointers = pointers_.data();
        LaunchConfig config = config_;
        config.stream = stream;
        return LaunchOnStream(call, config);
    }

private:
    struct alignas(kCacheLineBytes) Line {
        std::array<std::byte, kCacheLineBytes> bytes;
    };

    KernelCall call_;
    LaunchConfig config_;
    std::vector<Line> closure_;
    std::vector<const void*> pointers_;
};

}  // namespace

LaunchTap::LaunchTap() {
    gLaunchTap = this;
}

LaunchTap::~LaunchTap() {
    gLaunchTap = nullptr;
}

int LaunchOnStream(const KernelCall& call, const LaunchConfig& config) {
    const auto run = [&] {
        RequireStream(config.stream);
        if (IsCaptured(config.stream)) {
            CaptureTask(config.stream, "kernel", CapturedLaunch(call, config));
            return;
        }
        const std::optional<KernelMetaType> type = ProbeType(call, config.tilingKey).type;
        if (!type) {
            throw UsageError("the function is not a __global__ one that cubegroup-c++ compiled");
        }
        const KernelMetaType chosen = config.type != nullptr ? *config.type : *type;
        LaunchShape shape = gLaunchTap != nullptr && gLaunchTap->cores
                                ? ShapeOnCores(chosen, *gLaunchTap->cores)
                                : CheckedShape(chosen, config.blocks, LaunchOrigin::Stream, config.tilingKey);
        shape.workspace = config.workspace;
        shape.dynamicUbBytes = config.dynamicUbBytes;
        KernelCall onStream = call;
        onStream.allowsStrayPointers = !config.throws;
        LaunchSummary summary = DefaultDevice().Launch(onStream, shape);
        if (gLaunchTap != nullptr) {
            gLaunchTap->summary = std::move(summary);
        }
    };
    if (config.throws) {
        run();
        return ACL_SUCCESS;
    }
    const auto launch = [&] {
        try {
            run();
        } catch (const KernelFault& fault) {
            MarkProgramFailed(fault.what());
            const std::string& rule = fault.GetReport().rule;
            const bool hangs = rule == rule::kDeadlock.name || rule == rule::kTimeout.name;
            Streams::Get().NoteError(config.stream,
                                     hangs ? ACL_ERROR_RT_AICORE_TIMEOUT : ACL_ERROR_RT_AICORE_EXCEPTION);
        }
    };
    const aclError refusal = AclCall("cannot launch", launch, config.at);
    Streams::Get().NoteError(config.stream, refusal);
    return refusal;
}

int RefuseStubCall(const StubCall& call, const char* why, int number) {
    const std::string message =
        fmt::format("cannot launch: {} {}{}", call.kernel, why, number < 0 ? "" : fmt::format(" {}", number));
    if (call.config.throws) {
        throw UsageError(message);
    }
    FailProgram(message, call.config.at);
    return ACL_ERROR_INVALID_PARAM;
}

void SetCpuTilingKey(uint64_t key) {
    gCpuTilingKey = key;
}

void RunCallOnCpu(const KernelCall& call, const char* text, int64_t blocks, bool seesHost) {
    const auto run = [&] {
        if (seesHost) {
            DefaultDevice().EndIdleCores();
        }
        try {
            DefaultDevice().Launch(
                call, CheckedShape(TypeForCpuRun(call, text), blocks, LaunchOrigin::CpuDebug, gCpuTilingKey));
        } catch (const KernelFault& fault) {
            MarkProgramFailed(fault.what());
            return ACL_ERROR_RT_AICORE_EXCEPTION;
        }
        return ACL_SUCCESS;
    };
    ExitUnlessSuccess(AclCall("ICPU_RUN_KF", run, call.at));
}

}  // namespace cubegroup::detail

namespace AscendC {

void* GmAlloc(size_t size) {
    using namespace cubegroup::detail;
    void* memory = nullptr;
    ExitUnlessSuccess(AclCall("GmAlloc", [&] { memory = AllocateDefaultGm(size); }));
    return memory;
}

void GmFree(void* ptr) {
    using namespace cubegroup::detail;
    ExitUnlessSuccess(AclCall("GmFree", [&] {
        if (ptr != nullptr && !DefaultDevice().Memory()->Free(ptr)) {
            throw cubegroup::UsageError("the address was freed already, or is not from GmAlloc");
        }
    }));
}

void SetKernelMode(KernelMode mode) {
    cubegroup::detail::gKernelMode = mode;
}

}  // namespace AscendC
