#include "high_level/elements.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "vector/float_conversion.h"

namespace cubegroup::detail {
namespace {

template <class Integer>
Integer NearestWithin(float value, Integer lowest, Integer highest) {
    if (value <= static_cast<float>(lowest)) {
        return lowest;
    }
    if (value >= static_cast<float>(highest)) {
        return highest;
    }
    return std::isnan(value) ? 0 : static_cast<Integer>(std::rint(value));
}

void LoadInt4(const uint8_t* pairs, size_t first, std::span<float> values) {
    for (size_t index = 0; index < values.size(); ++index) {
        const size_t element = first + index;
        const int value = AscendC::int4b_t(pairs[element / 2] >> (element % 2 * 4));
        values[index] = static_cast<float>(value);
    }
}

void StoreInt4(uint8_t* pairs, size_t first, std::span<const float> values) {
    for (size_t index = 0; index < values.size(); ++index) {
        const size_t element = first + index;
        const size_t shift = element % 2 * 4;
        const int bits = NearestWithin(values[index], -8, 7) & 0xf;
        pairs[element / 2] = static_cast<uint8_t>((pairs[element / 2] & ~(0xf << shift)) | bits << shift);
    }
}

}  // namespace

void Elements::Load(size_t first, std::span<float> values) const {
    if (type == ElementType::Int4) {
        LoadInt4(As<uint8_t>(), first, values);
        return;
    }
    WithElementType(type, [&]<class T>(T /*element*/) {
        const T* source = As<T>() + first;
        if constexpr (kIsOneOf<T, half, bfloat16_t>) {
            ToFloats(source, values.data(), values.size());
        } else if constexpr (std::is_same_v<T, float>) {
            std::copy_n(source, values.size(), values.data());
        } else {
            std::transform(source, source + values.size(), values.begin(), [](T x) { return static_cast<float>(x); });
        }
    });
}

void Elements::Store(size_t first, std::span<const float> values) const {
    if (type == ElementType::Int4) {
        StoreInt4(As<uint8_t>(), first, values);
        return;
    }
    WithElementType(type, [&]<class T>(T /*element*/) {
        T* target = As<T>() + first;
        if constexpr (kIsOneOf<T, half, bfloat16_t>) {
            FromFloats(values.data(), target, values.size());
        } else if constexpr (std::is_floating_point_v<T>) {
            std::copy(values.begin(), values.end(), target);
        } else {
            std::transform(values.begin(), values.end(), target, [](float x) {
                return NearestWithin(x, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
            });
        }
    });
}

}  // namespace cubegroup::detail
