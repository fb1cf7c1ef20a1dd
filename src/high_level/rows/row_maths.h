// Arithmetic on one row of floats, in loops that the compiler vectorises.
#pragma once

#include <span>
#include <vector>

#include "vector/loops.h"

namespace cubegroup::detail {

using Row = std::vector<float>;

/// Replaces each value x by `change(x)`, which must capture by value.
template <class Change>
void ChangeEach(std::span<float> values, Change change) {
    float* data = values.data();
    ForEachLane(values.size(), [=](size_t lane) { data[lane] = change(data[lane]); });
}

/// Replaces each value x by `change(x, y)`, where y is in the same lane of `others`.
template <class Change>
void ChangeEach(std::span<float> values, std::span<const float> others, Change change) {
    float* data = values.data();
    const float* other = others.data();
    ForEachLane(values.size(), [=](size_t lane) { data[lane] = change(data[lane], other[lane]); });
}

/// A NaN wins.
inline float Larger(float one, float other) {
    return one > other || one != one ? one : other;
}
inline float Smaller(float one, float other) {
    return one < other || one != one ? one : other;
}

/// These take at least one value. They combine the two halves of the row again and again, so errors stay small.
float SumOf(std::span<const float> values);
float MaxOf(std::span<const float> values);
float MinOf(std::span<const float> values);
float ProductOf(std::span<const float> values);
float SumOfProducts(std::span<const float> values, std::span<const float> others);

/// Replaces each value x by exp(x - shift).
void ShiftedExp(std::span<float> values, float shift);
float ExpOf(float value);

/// The nearest value that a float type holds.
float RoundedTo(ElementType type, float value);

}  // namespace cubegroup::detail
