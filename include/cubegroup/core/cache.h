// The data cache. On the chip nothing keeps the cores' caches coherent; a host does, so in a plain build a clean
// is a fence. A checked build has the cache.
#pragma once

#include <cstdint>
#include <type_traits>

#include "cubegroup/base/call_site.h"
#include "cubegroup/core/global_tensor.h"
#include "cubegroup/core/local_tensor.h"

namespace cubegroup::detail {

/// Cleans the line that holds `address`, or with `entire` the whole cache. Gives way if the core is polling.
void CleanCache(const void* address, bool entire, SourceLine at);

/// One integer of `bytes` bytes, past the cache.
uint64_t ReadPastCache(const void* address, size_t bytes, SourceLine at);
void WritePastCache(void* address, size_t bytes, uint64_t value, SourceLine at);

/// A hint, which the chip may drop. So it goes to the host's cache, and leaves that of a checked build alone.
void PreloadCache(const void* address, int64_t offset, SourceLine at);

void FenceMemory(SourceLine at);

/// Drops every line without writing it back.
void DropCache(SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// How much of the cache a clean covers.
enum class CacheLine : uint8_t { SINGLE_CACHE_LINE = 0, ENTIRE_DATA_CACHE };

/// Which memory a clean is for. ALL and OUT both mean GM.
enum class DcciDst : uint8_t { CACHELINE_ALL = 0, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

/// Which accesses a DataSyncBarrier orders.
enum class MemDsbT : uint8_t { ALL = 0, DDR, UB, SEQ };

/// Writes back and drops the line that holds the tensor's first element, or the whole cache. Any address is allowed.
template <class T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst, cubegroup::detail::CallSite at = {}) {
    if constexpr (dcciDst == DcciDst::CACHELINE_UB) {
        cubegroup::detail::FenceMemory(at);
    } else {
        cubegroup::detail::CleanCache(dst.GetPhyAddr(), entireType == CacheLine::ENTIRE_DATA_CACHE, at);
    }
}

/// The same for a local tensor.
template <class T, CacheLine entireType, DcciDst dcciDst>
void DataCacheCleanAndInvalid(const LocalTensor<T>& dst, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CleanCache(dst.Span().Data(),
                                  entireType == CacheLine::ENTIRE_DATA_CACHE && dcciDst != DcciDst::CACHELINE_UB, at);
}

/// Brings the line that is `cacheOffset` bytes past the tensor's start into the data cache.
template <class T>
void DataCachePreload(const GlobalTensor<uint64_t>& src, T cacheOffset, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::PreloadCache(src.GetPhyAddr(), cacheOffset, at);
}

/// Reads GM itself, not the cache.
template <class T>
std::remove_cv_t<T> ReadGmByPassDCache(__gm__ T* addr, cubegroup::detail::CallSite at = {}) {
    static_assert(std::is_integral_v<T>, "ReadGmByPassDCache takes integers only");
    return static_cast<std::remove_cv_t<T>>(
        cubegroup::detail::ReadPastCache(const_cast<std::remove_cv_t<T>*>(addr), sizeof(T), at));
}

/// Writes GM itself, not the cache.
template <class T>
void WriteGmByPassDCache(__gm__ T* addr, std::type_identity_t<T> value, cubegroup::detail::CallSite at = {}) {
    static_assert(std::is_integral_v<T>, "WriteGmByPassDCache takes integers only");
    cubegroup::detail::WritePastCache(addr, sizeof(T), static_cast<uint64_t>(value), at);
}

/// Finishes earlier memory accesses before later ones begin.
template <MemDsbT arg0>
void DataSyncBarrier(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::FenceMemory(at);
}

}  // namespace AscendC
