// How the group's calls use the data cache of a checked build. An entry is given by its address in the true GM.
#include "group/group_data.h"

namespace cubegroup::detail {

void ReloadHead(const uint8_t* entry) {
    gGm.cache->Clean(KernelsAddress(entry));
    gGm.cache->Load(KernelsAddress(entry), 1);
}

void StageThroughCache(uint8_t* entry, const uint8_t* body, size_t bytes) {
    uint8_t* target = KernelsAddress(entry);
    for (size_t line = kCacheLineBytes; line < bytes; line += kCacheLineBytes) {
        gGm.cache->StoreAndSignal(target + line, body + line, kCacheLineBytes);
        gGm.cache->Clean(target + line);
    }
    gGm.cache->StoreAndSignal(target + 1, body + 1, kCacheLineBytes - 1);
}

void IssueMessageCopy(const void* entry, size_t bytes, SourceLine at) {
    const UnprofiledScope asPost;
    OrderPipes("PostMessage", Pipe::S, Pipe::Mte3, at);
    IssueBarrier("PostMessage", Pipe::Mte3, at);
    const std::array message{
        Footprint{.tensor = TensorRef::InGm(entry), .access = Access::Write, .role = "a message", .runBytes = bytes}};
    const Issued issued({.name = "PostMessage",
                         .family = Family::Sync,
                         .pipe = Pipe::Mte3,
                         .at = at,
                         .operands = message,
                         .ordering = {Ordering::Kind::Signal}});
}

void StoreStateThroughCache(uint8_t* entry, AscendC::CubeMsgState state) {
    uint8_t* head = KernelsAddress(entry);
    gGm.cache->Load(head, 1);  // The call has read the state that it replaces.
    gGm.cache->StoreAndSignal(head, &state, 1);
    gGm.cache->Clean(head);
}

}  // namespace cubegroup::detail
