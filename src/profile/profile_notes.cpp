#include "cubegroup/core/profile_notes.h"

#include "cubegroup/core/global_tensor.h"
#include "profile/core_profile.h"

namespace cubegroup::detail {

uint64_t gLocalElementAccesses = 0;

void NoteL2CacheHint(const void* address, bool bypasses, int accesses) {
    if (gProfile != nullptr) {
        const auto mode = static_cast<AscendC::CacheRwMode>(accesses);
        gProfile->NoteL2Hint(address, bypasses, mode != AscendC::CacheRwMode::WRITE,
                             mode != AscendC::CacheRwMode::READ);
    }
}

}  // namespace cubegroup::detail
