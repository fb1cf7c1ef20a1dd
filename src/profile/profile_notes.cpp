#include "cubegroup/core/profile_notes.h"

namespace cubegroup::detail {

uint64_t gLocalElementAccesses = 0;

void NoteL2CacheHint(const void* /*address*/, bool /*bypasses*/, int /*accesses*/) {}

}  // namespace cubegroup::detail
