// The toolkit's arithmetic that only host code has.
#pragma once

#include <cstdint>

#include "cubegroup/operator/math_util.h"

namespace Ops::Base {

/// The greatest power of two that is at most `value`; 0 for 0.
constexpr uint64_t LastPow2(uint64_t value) {
    return value == 0 ? 0 : uint64_t{1} << (63 - __builtin_clzll(value));
}

/// A hash of the bytes. Its values are not the toolkit's.
uint32_t MurmurHash(const void* bytes, uint32_t count, uint32_t seed = 271828);

/// `splitCount` parts, which have `splitFactor` elements each. The last has `splitTailFactor`.
struct SplitResult {
    int32_t splitCount = 0;
    int64_t splitFactor = 0;
    int64_t splitTailFactor = 0;
};

/// Into at most `parts` parts, or into parts of `factor` elements. False unless both numbers are positive.
bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result);
bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& result);

}  // namespace Ops::Base

namespace ge {

/// Each says whether the exact result does not fit `result`.
template <class Left, class Right, class Result>
bool AddOverflow(Left left, Right right, Result& result) {
    return __builtin_add_overflow(left, right, &result);
}
template <class Left, class Right, class Result>
bool MulOverflow(Left left, Right right, Result& result) {
    return __builtin_mul_overflow(left, right, &result);
}

}  // namespace ge
