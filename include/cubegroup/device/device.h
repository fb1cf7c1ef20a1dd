// A Device is a set of core processes and the global memory that they share with the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "cubegroup/device/buffer.h"
#include "cubegroup/device/kernel_call.h"
#include "cubegroup/device/options.h"
#include "cubegroup/report/report.h"
#include "cubegroup/trace/statistics.h"

namespace cubegroup {

namespace detail {
class DeviceCore;
}

/// What one launch did, over all its cores.
struct LaunchSummary {
    uint64_t validMessages = 0;
    uint64_t fakeMessages = 0;
    uint64_t quitMessages = 0;
    uint64_t matmulTiles = 0;      ///< Runs of a tile kernel.
    uint64_t aotTiles = 0;         ///< Those of them that were compiled for their shape.
    std::vector<Report> warnings;  ///< Of a checked build, with its advice.
};

/// A simulated Ascend processor. Any thread may use it; launches run one at a time.
///
/// Each core is a process that is forked when first needed and kept for later launches. So a kernel sees the host's
/// ordinary memory as it was at the fork: what it needs must be in its arguments or in GM.
class Device {
public:
    /// Throws UsageError for a bad option, and ResourceError.
    explicit Device(const DeviceOptions& options = {});
    ~Device();
    Device(Device&& other) noexcept;
    Device& operator=(Device&& other) noexcept;

    /// `count` zeroed elements of GM, aligned to 4096 bytes. Throws ResourceError.
    template <class T>
    Buffer<T> Allocate(size_t count) {
        static_assert(std::is_trivially_copyable_v<T>, "GM holds trivially copyable types only");
        return {AllocateBytes(count <= SIZE_MAX / sizeof(T) ? count * sizeof(T) : SIZE_MAX), count};
    }

    /// Runs `kernel(args...)` on every core, and returns when all have.
    ///
    /// Throws KernelFault if the kernel is at fault, UsageError for a pointer argument that is neither null nor in GM,
    /// and ResourceError if a core cannot be started. The Device and its buffers stay usable after each.
    template <class... Params, class... Args>
    LaunchSummary Launch(void (*kernel)(Params...), Args&&... args) {
        static_assert(sizeof...(Params) == sizeof...(Args),
                      "Launch needs one argument for each parameter of the kernel");
        return Run<std::decay_t<Params>...>(kernel, std::forward<Args>(args)...);
    }

    /// The same for a lambda that captures nothing.
    template <class Kernel, class... Args>
    requires std::is_class_v<Kernel> LaunchSummary Launch(Kernel kernel, Args&&... args) {
        static_assert(std::is_empty_v<Kernel>, "a kernel lambda must not capture: pass what it needs as arguments");
        return Run<std::decay_t<Args>...>(kernel, std::forward<Args>(args)...);
    }

    /// The number of cores of each kind.
    int AicCount() const;
    int AivCount() const;

    /// The matmul kernels in use: "avx512", "avx2" or "portable".
    const char* Isa() const;

    /// Of the launches since the Device was made or last failed. Throws UsageError without the option `statistics`.
    Statistics GetStatistics() const;

private:
    template <class... Values, class Kernel>
    LaunchSummary Run(Kernel kernel, std::type_identity_t<Values>... values) {
        return detail::WithKernelCall([this](const detail::KernelCall& call) { return LaunchCall(call); }, {}, kernel,
                                      values...);
    }

    std::shared_ptr<void> AllocateBytes(size_t bytes);
    LaunchSummary LaunchCall(const detail::KernelCall& call);
    detail::DeviceCore& Core() const;

    std::unique_ptr<detail::DeviceCore> core_;
};

}  // namespace cubegroup
