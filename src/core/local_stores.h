// A core's local stores: UB, L1 and the cube's own buffers.
//
// They are in shared memory, because an AIC that multiplies for an AIV reads and writes that AIV's tensors.
#pragma once

#include <cstddef>

#include "cubegroup/core/local_tensor.h"
#include "memory/gm_access.h"

namespace AscendC {
class TPipe;
}

namespace cubegroup::detail {

/// The room that one core's stores take, on any architecture, with gaps between them.
inline constexpr size_t kLocalStoresBytes = size_t{1280} << 10;

/// In a core's process, the start of its stores.
extern std::byte* gLocalStores;

extern AscendC::TPipe* gCurrentPipe;

struct LocalStore {
    AscendC::Hardware hardware;
    const char* name;
    std::byte* start;
    uint32_t capacity;
};

/// The current core's store for a position. Faults if the position is not a local one.
LocalStore StoreFor(AscendC::TPosition position);

/// Faults with `out-of-bounds` unless `bytes` from the span lie in its buffer. Returns their address.
std::byte* AccessLocal(const LocalSpan& span, size_t bytes, Access access, const char* what);

}  // namespace cubegroup::detail
