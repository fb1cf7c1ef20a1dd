#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "cubegroup/device/device.h"
#include "cubegroup/kernel.h"

namespace cubegroup::test {

/// Under qemu-user, where each new core has to translate its code again, and tests make fewer.
#ifdef CUBEGROUP_TEST_EMULATED
inline constexpr bool kEmulated = true;
#else
inline constexpr bool kEmulated = false;
#endif

/// A Device that prints no reports, and ends a launch that hangs.
Device MakeDevice(int aic, int aiv, DeviceOptions options = {});

/// The report of the fault that `launch` throws. Fails the test if it throws none.
Report FaultOf(const std::function<void()>& launch);

/// The text of a line of source.
std::string SourceAt(const Location& location);

/// `usual`, or `thorough` if CUBEGROUP_TEST_THOROUGH is set.
int Runs(int usual, int thorough);

/// One core's result, on a cache line of its own.
struct alignas(64) CoreResult {
    int64_t values[8];
};

/// In a kernel: the core's place among all the launch's cores, AICs first.
inline int CoreOrdinal() {
    return static_cast<int>(AscendC::GetBlockIdx()) + (ASCEND_IS_AIC ? 0 : LaunchedAics());
}

template <class T>
AscendC::GlobalTensor<T> TensorAt(const void* address) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(static_cast<T*>(const_cast<void*>(address)));
    return tensor;
}

/// In a kernel: cleans the cache line that holds `address`.
inline void CleanLine(const void* address) {
    AscendC::DataCacheCleanAndInvalid<uint8_t, AscendC::CacheLine::SINGLE_CACHE_LINE>(TensorAt<uint8_t>(address));
}

}  // namespace cubegroup::test
