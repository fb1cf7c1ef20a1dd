// The registers that only the C API and the compiler's intrinsics name.
#pragma once

#include <array>
#include <cstdint>

namespace cubegroup::detail {

struct IntrinsicRegisters {
    /// VA0 to VA7, each the addresses of eight blocks of UB. 0 is an address that has not been set.
    std::array<std::array<uint64_t, 8>, 8> addressLists{};
    int64_t keptElements = 0;  ///< By the last vreducev2.
    uint64_t syncBaseAddress = 0;
};

}  // namespace cubegroup::detail
