#pragma once

#include <bit>
#include <limits>

#include "cubegroup/base/arch.h"
#include "cubegroup/vector/arithmetic.h"

namespace cubegroup::detail {

/// The special values of a binary floating-point type.
template <class T>
struct FloatLimits {
    using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
    static constexpr int kWidth = 8 * sizeof(T);
    static constexpr int kExponentBits = std::is_same_v<T, half> ? 5 : 8;
    static constexpr uint32_t kSign = uint32_t{1} << (kWidth - 1);
    static constexpr uint32_t kLeastNormal = kSign >> kExponentBits;
    static constexpr uint32_t kInfinity = kSign - kLeastNormal;

    static constexpr T Of(uint32_t bits) {
        static_assert(kIsFloating<T>, "only half, bfloat16_t and float have this value");
        return std::bit_cast<T>(static_cast<Bits>(bits));
    }
};

}  // namespace cubegroup::detail

namespace AscendC {

/// The limits of a type, as scalars, or as the first `count` elements of a tensor. Only arch 3510 has it.
template <class T>
struct NumericLimits {
private:
    using Floats = cubegroup::detail::FloatLimits<T>;
    static_assert(__NPU_ARCH__ == 3510 && !std::is_void_v<T>, "arch 2201 has no NumericLimits");

public:
    static constexpr T Max() {
        if constexpr (std::is_integral_v<T>) {
            return std::numeric_limits<T>::max();
        } else {
            return Floats::Of(Floats::kInfinity - 1);
        }
    }
    static constexpr T Lowest() {
        if constexpr (std::is_integral_v<T>) {
            return std::numeric_limits<T>::min();
        } else {
            return Floats::Of(Floats::kSign | (Floats::kInfinity - 1));
        }
    }
    /// For floating-point types, the least positive normal value.
    static constexpr T Min() {
        if constexpr (std::is_integral_v<T>) {
            return Lowest();
        } else {
            return Floats::Of(Floats::kLeastNormal);
        }
    }
    static constexpr T Infinity() { return Floats::Of(Floats::kInfinity); }
    static constexpr T NegativeInfinity() { return Floats::Of(Floats::kSign | Floats::kInfinity); }
    static constexpr T QuietNaN() { return Floats::Of(Floats::kInfinity | Floats::kLeastNormal / 2); }
    static constexpr T SignalingNaN() { return Floats::Of(Floats::kInfinity | Floats::kLeastNormal / 4); }
    static constexpr T DeNormMin() { return Floats::Of(1); }

#define CUBEGROUP_FILL_WITH(Name)                                                                      \
    static void Name(const LocalTensor<T>& dst, uint32_t count, cubegroup::detail::CallSite at = {}) { \
        Duplicate(dst, Name(), static_cast<int32_t>(count), at);                                       \
    }
    CUBEGROUP_FILL_WITH(Max)
    CUBEGROUP_FILL_WITH(Lowest)
    CUBEGROUP_FILL_WITH(Min)
    CUBEGROUP_FILL_WITH(Infinity)
    CUBEGROUP_FILL_WITH(NegativeInfinity)
    CUBEGROUP_FILL_WITH(QuietNaN)
    CUBEGROUP_FILL_WITH(SignalingNaN)
    CUBEGROUP_FILL_WITH(DeNormMin)
#undef CUBEGROUP_FILL_WITH
};

}  // namespace AscendC
