// The vendor's way to run a kernel on a CPU. It has no return codes, so an error ends the program with status 1.
// It keeps to C++17.
#pragma once

#include <cstdint>

#include "cubegroup/core/kernel_type.h"
#include "cubegroup/device/kernel_call.h"
#include "cubegroup/host/stack_arguments.h"

/// The cores that ICPU_RUN_KF starts for each block: an AIC and two AIVs, an AIC, an AIV, or one of each.
enum class KernelMode : uint8_t { MIX_MODE = 0, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

/// Zeroed GM, which the host reads and writes directly.
void* GmAlloc(size_t size);
void GmFree(void* ptr);

/// For later runs of kernels that do not state their own type.
void SetKernelMode(KernelMode mode);

}  // namespace AscendC

namespace cubegroup::detail {

/// `text` is the macro's arguments as written. `seesHost` forks new cores, for a lambda that captures.
void RunCallOnCpu(const KernelCall& call, const char* text, int64_t blocks, bool seesHost);

void SetCpuTilingKey(uint64_t key);

template <class Kernel, class... Values>
void RunValuesOnCpu(const char* text, CallSite at, bool seesHost, int64_t blocks, Kernel kernel, Values... values) {
    WithKernelCall([&](const KernelCall& call) { RunCallOnCpu(call, text, blocks, seesHost); }, at, kernel, values...);
}

template <class Blocks, class... Params>
void RunOnCpu(const char* text, CallSite at, void (*kernel)(Params...), Blocks blocks, std::decay_t<Params>... args) {
    StackArguments onStack(at);
    RunValuesOnCpu(text, at, false, static_cast<int64_t>(blocks), kernel, onStack.Pass(args)...);
}

template <class Kernel, class Blocks, class... Args, std::enable_if_t<std::is_class_v<Kernel>, int> = 0>
void RunOnCpu(const char* text, CallSite at, const Kernel& kernel, Blocks blocks, Args... args) {
    const auto byAddress = [address = &kernel](auto&... values) { (*address)(values...); };
    RunValuesOnCpu(text, at, true, static_cast<int64_t>(blocks), byAddress, args...);
}

}  // namespace cubegroup::detail

/// `ICPU_RUN_KF(kernel, blocks, args...)` runs the kernel to its end.
#define ICPU_RUN_KF(...) ::cubegroup::detail::RunOnCpu(#__VA_ARGS__, {}, __VA_ARGS__)

/// The tiling key of later runs.
#define ICPU_SET_TILING_KEY(key) ::cubegroup::detail::SetCpuTilingKey(key)
