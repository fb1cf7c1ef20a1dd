// What the profile learns from calls that are no instructions. docs/profile.md says what it makes of them.
#pragma once

#include <cstdint>

namespace cubegroup::detail {

/// Counts the calls of a LocalTensor's GetValue, SetValue and `()` in this process.
extern uint64_t gLocalElementAccesses;

[[gnu::always_inline]] inline void CountLocalElement() {
    ++gLocalElementAccesses;
}

/// SetL2CacheHint on a tensor at `address`. `accesses` is a CacheRwMode.
void NoteL2CacheHint(const void* address, bool bypasses, int accesses);

}  // namespace cubegroup::detail
