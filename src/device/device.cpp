#include "cubegroup/device/device.h"

#include "device/device_core.h"
#include "matmul/isa.h"

namespace cubegroup {

Device::Device(const DeviceOptions& options) : core_(std::make_unique<detail::DeviceCore>(options)) {}
Device::~Device() = default;
Device::Device(Device&& other) noexcept = default;
Device& Device::operator=(Device&& other) noexcept = default;

detail::DeviceCore& Device::Core() const {
    if (!core_) {
        throw UsageError("the Device has been moved from");
    }
    return *core_;
}

int Device::AicCount() const {
    return Core().GetSettings().aics;
}

int Device::AivCount() const {
    return Core().GetSettings().aivs;
}

const char* Device::Isa() const {
    return detail::ToString(Core().GetSettings().kernels);
}

std::shared_ptr<void> Device::AllocateBytes(size_t bytes) {
    const std::shared_ptr<detail::GlobalMemory>& memory = Core().Memory();
    return {memory->Allocate(bytes), [memory](void* start) { memory->Free(start); }};
}

LaunchSummary Device::LaunchCall(const detail::KernelCall& call) {
    return Core().Launch(call, {AicCount(), AivCount(), AicCount(), detail::CeilDiv(AivCount(), AicCount())});
}

Statistics Device::GetStatistics() const {
    return Core().GetStatistics();
}

}  // namespace cubegroup
