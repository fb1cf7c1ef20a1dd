#include "calls.h"

namespace cubegroup::bench {

void CalledSteps::AwaitFree(const uint8_t* entry) {
    InlinedSteps::AwaitFree(entry);
}

void CalledSteps::AwaitPost(const uint8_t* entry) {
    InlinedSteps::AwaitPost(entry);
}

void CalledSteps::Post(uint8_t* entry, const CubeMsgBody& body, int serverSlot) {
    InlinedSteps::Post(entry, body, serverSlot);
}

void CalledSteps::Free(uint8_t* entry, int clientSlot) {
    InlinedSteps::Free(entry, clientSlot);
}

}  // namespace cubegroup::bench
