// The C API's control of the data cache.
#pragma once

#include "cubegroup/core/cache.h"

/// Writes back and drops the line that holds `address`.
inline void asc_dcci_single(const volatile void* address, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CleanCache(const_cast<const void*>(address), false, at);
}

/// The same for every line of GM.
inline void asc_dcci_entire_all(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CleanCache(nullptr, true, at);
}
inline void asc_dcci_entire_out(cubegroup::detail::CallSite at = {}) {
    asc_dcci_entire_all(at);
}
inline void asc_dcci_entire_atomic(cubegroup::detail::CallSite at = {}) {
    asc_dcci_entire_all(at);
}

/// For UB, which is not cached here.
inline void asc_dcci_entire_ub(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::FenceMemory(at);
}

/// Drops every line without writing it back. Only a checked build loses the stores.
inline void asc_dci(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::DropCache(at);
}
