#include "cubegroup/core/ub_pointer.h"

#include "core/core.h"
#include "report/core_record.h"

namespace cubegroup::detail {

LocalSpan SpanOfPointer(const void* address, size_t arrayBytes, const char* call, const char* role, SourceLine at) {
    Enter(at);
    if (address == nullptr || gGm.map.Contains(address)) {
        Fault(rule::kInvalidOperand, "calls {} with a {} that is {}", call, role,
              address == nullptr ? "null" : "in GM, not in UB");
    }
    const LocalMemory& memory = gCore.memory;
    const uint32_t capacity = memory.Capacity(Store::Ub);
    if (arrayBytes > capacity) {
        Fault(rule::kBufferOverflow, "calls {} with an array of {} bytes, and UB holds {}", call, arrayBytes, capacity);
    }
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(memory.Start(Store::Ub));
    if (arrayBytes == 0 && offset <= capacity) {
        return {memory.Start(Store::Ub), capacity, AscendC::TPosition::VECCALC, static_cast<int64_t>(offset)};
    }
    // A plain compiler leaves a `__ubuf__` array on the core's stack. Behind a pointer, only UB's size bounds it.
    return {static_cast<std::byte*>(const_cast<void*>(address)),
            arrayBytes > 0 ? static_cast<uint32_t>(arrayBytes) : capacity};
}

void* PlaceUbArray(const void* declaration, size_t bytes, SourceLine at) {
    Enter(at);
    return gCore.memory.ArrayFor(declaration, bytes, at);
}

uint32_t CheckedCount(uint32_t count, uint32_t unit, const char* call, SourceLine at) {
    Enter(at);
    if (static_cast<int32_t>(count) < 0 || count % unit != 0) {
        Fault(rule::kInvalidOperand, "calls {} with a count of {}, which must be {}", call, static_cast<int32_t>(count),
              unit > 1 ? fmt::format("a multiple of {}", unit) : "0 or more");
    }
    return count;
}

}  // namespace cubegroup::detail
