#include "memory/atomic_update.h"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "memory/gm_access.h"

namespace cubegroup::detail {
namespace {

template <class T>
T WrappingSum(T left, T right) {
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(static_cast<std::make_unsigned_t<T>>(left) + static_cast<std::make_unsigned_t<T>>(right));
    } else {
        return left + right;
    }
}

template <class T, class Combine>
void CombineInto(std::byte* __restrict gm, const std::byte* __restrict source, size_t bytes, Combine combine) {
    for (size_t offset = 0; offset + sizeof(T) <= bytes; offset += sizeof(T)) {
        T old;
        T given;
        std::memcpy(&old, gm + offset, sizeof(T));
        std::memcpy(&given, source + offset, sizeof(T));
        const T result = combine(old, given);
        std::memcpy(gm + offset, &result, sizeof(T));
    }
}

}  // namespace

// One lock for a run of elements costs far less than a compare-and-swap for each.
void UpdateAtomically(std::byte* gm, const std::byte* source, size_t bytes, ElementType type, AtomicOp op) {
    while (bytes > 0) {
        const auto address = reinterpret_cast<uintptr_t>(gm);
        const size_t run = std::min(bytes, RoundUp(kGranuleBytes - address % kGranuleBytes, SizeOf(type)));
        const std::lock_guard guard(gGm.locks->stripes[address / kGranuleBytes % gGm.locks->stripes.size()].lock);
        WithElementType(type, [&]<class T>(T /*element*/) {
            switch (op) {
                case AtomicOp::Add: CombineInto<T>(gm, source, run, [](T a, T b) { return WrappingSum(a, b); }); break;
                case AtomicOp::Max: CombineInto<T>(gm, source, run, [](T a, T b) { return a < b ? b : a; }); break;
                case AtomicOp::Min: CombineInto<T>(gm, source, run, [](T a, T b) { return b < a ? b : a; }); break;
                case AtomicOp::None: std::memcpy(gm, source, run); break;
            }
        });
        gm += run;
        source += run;
        bytes -= run;
    }
}

}  // namespace cubegroup::detail
