// The C API's control of the data cache.
#pragma once

#include "cubegroup/intrinsics/scalar.h"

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
inline void asc_ub_dcci_single(const volatile void* /*address*/, cubegroup::detail::CallSite at = {}) {
    asc_dcci_entire_ub(at);
}

/// Drops every line without writing it back. Only a checked build loses the stores.
inline void asc_dci(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::DropCache(at);
}

/// Brings the line that is `offset` bytes past the pointer into the data cache.
inline void asc_datacache_preload(const volatile uint64_t* address, int64_t offset,
                                  cubegroup::detail::CallSite at = {}) {
    dc_preload(address, offset, at);
}

/// A host has no such instruction cache, so a preload has ended at once.
inline void asc_icache_preload(const void* /*code*/, int64_t /*length*/) {}
inline int64_t asc_get_icache_preload_status() {
    return get_icache_prl_st();
}
