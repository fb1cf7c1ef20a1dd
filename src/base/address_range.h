#pragma once

#include <cstddef>
#include <cstdint>

namespace cubegroup::detail {

struct AddressRange {
    const void* start = nullptr;
    size_t bytes = 0;

    bool Contains(const void* address) const {
        return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start) < bytes;
    }
};

}  // namespace cubegroup::detail
