// What a raw pointer of the C API or of an intrinsic points to.
#pragma once

#include "cubegroup/intrinsics/raw_call.h"

namespace cubegroup::detail {

/// The span that begins at an address in UB. On the chip such an address is a small number, so kernels keep it in 32
/// bits or make it from an offset. An intrinsic takes both.
LocalSpan SpanOfRawPointer(const volatile void* address, size_t arrayBytes, RawSpelling spelling, const char* call,
                           const char* role, SourceLine at);

}  // namespace cubegroup::detail
