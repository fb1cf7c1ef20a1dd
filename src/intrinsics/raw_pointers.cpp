#include "intrinsics/raw_pointers.h"

#include "core/core.h"
#include "cubegroup/core/ub_pointer.h"
#include "cubegroup/intrinsics/scalar.h"
#include "report/core_record.h"
#include "vector/work.h"

namespace cubegroup::detail {

LocalSpan SpanOfRawPointer(const volatile void* address, size_t arrayBytes, RawSpelling spelling, const char* call,
                           const char* role, SourceLine at) {
    const auto number = reinterpret_cast<uintptr_t>(address);
    if (spelling == RawSpelling::Intrinsic && number <= UINT32_MAX) {
        const LocalSpan shortened = SpanAtUbAddress(number);
        if (shortened.offset <= shortened.bufferBytes) {
            return shortened;
        }
    }
    return SpanOfPointer(const_cast<const void*>(address), arrayBytes, call, role, at);
}

uint64_t UbAddress(uint64_t offset, SourceLine at) {
    Enter(at);
    return reinterpret_cast<uint64_t>(gCore.memory.Start(Store::Ub)) + offset;
}

}  // namespace cubegroup::detail
