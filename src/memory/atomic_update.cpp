#include "memory/atomic_update.h"

#include <algorithm>
#include <cmath>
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

/// Unlike C's, a NaN wins, and +0 is above -0.
template <class T>
T Extreme(T left, T right, AtomicOp op) {
    bool leftIsLess = left < right;
    if constexpr (!std::is_integral_v<T>) {
        if (std::isnan(+left) || std::isnan(+right)) {
            return std::isnan(+left) ? left : right;
        }
        leftIsLess = leftIsLess || (left == right && std::signbit(+left));
    }
    return leftIsLess == (op == AtomicOp::Min) ? left : right;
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
                case AtomicOp::Max:
                case AtomicOp::Min:
                    CombineInto<T>(gm, source, run, [op](T a, T b) { return Extreme(a, b, op); });
                    break;
                case AtomicOp::None: std::memcpy(gm, source, run); break;
            }
        });
        gm += run;
        source += run;
        bytes -= run;
    }
}

}  // namespace cubegroup::detail
