// How the group's calls use the data cache of a checked build. An entry is given by its address in the true GM.
#include "group/group_data.h"

namespace cubegroup::detail {

void ReloadHead(const uint8_t* entry) {
    gGm.observer->Clean(KernelsAddress(entry));
    gGm.observer->Load(KernelsAddress(entry), 1);
}

void StageThroughCache(uint8_t* entry, const uint8_t* body, size_t bytes) {
    uint8_t* target = KernelsAddress(entry);
    for (size_t line = kCacheLineBytes; line < bytes; line += kCacheLineBytes) {
        gGm.observer->StoreAndSignal(target + line, body + line, kCacheLineBytes);
        gGm.observer->Clean(target + line);
    }
    gGm.observer->StoreAndSignal(target + 1, body + 1, kCacheLineBytes - 1);
}

void StoreStateThroughCache(uint8_t* entry, AscendC::CubeMsgState state) {
    uint8_t* head = KernelsAddress(entry);
    gGm.observer->Load(head, 1);  // The call has read the state that it replaces.
    gGm.observer->StoreAndSignal(head, &state, 1);
    gGm.observer->Clean(head);
}

}  // namespace cubegroup::detail
