#include "cubegroup/core/ub_array.h"

#include "core/core.h"
#include "cubegroup/core/ub_pointer.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

Store StoreOfArray(ArrayStore store) {
    switch (store) {
        case ArrayStore::L1: return Store::L1;
        case ArrayStore::L0a: return Store::L0a;
        case ArrayStore::L0b: return Store::L0b;
        case ArrayStore::L0c: return Store::L0c;
        case ArrayStore::BiasTable: return Store::BiasTable;
        case ArrayStore::FixpipeBuffer: return Store::FixpipeBuffer;
        case ArrayStore::Ub: break;
    }
    return Store::Ub;
}

}  // namespace

void* PlaceUbArrayIfOnCore(ArrayStore store, const void* declaration, size_t bytes, SourceLine at) {
    if (gRecord == nullptr) {
        return nullptr;
    }
    if (store == ArrayStore::Ub) {
        return PlaceUbArray(declaration, bytes, at);
    }
    Enter(at);
    return gCore.memory.CubeArrayFor(StoreOfArray(store), declaration, bytes, at);
}

void* DynamicUb(CallSite at) {
    Enter(at);
    const uint32_t& bytes = gCore.shape.dynamicUbBytes;
    if (bytes == 0) {
        Fault(rule::kBufferOverflow,
              "declares an extern __ubuf__ array, and the launch has no dynamic UB\ngive its bytes as the second value "
              "of <<<>>>");
    }
    if (const uint32_t capacity = gCore.memory.Capacity(Store::Ub); bytes > capacity) {
        Fault(rule::kBufferOverflow, "uses a dynamic UB of {} bytes, and UB holds {}", bytes, capacity);
    }
    return PlaceUbArray(&bytes, bytes, at);
}

}  // namespace cubegroup::detail
