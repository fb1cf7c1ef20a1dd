#pragma once

#include <cstddef>

#include "common/spellings.h"

namespace cubegroup::apps {

/// C = A * B + bias, as it lies in memory.
struct Problem {
    Extents shape;
    ElementType input = ElementType::Half;
    bool transA = false;  ///< A is stored [K, M].
    bool transB = false;  ///< B is stored [N, K].
    bool hasBias = false;

    size_t ElementsOfA() const { return static_cast<size_t>(shape.m) * static_cast<size_t>(shape.k); }
    size_t ElementsOfB() const { return static_cast<size_t>(shape.k) * static_cast<size_t>(shape.n); }
    size_t ElementsOfC() const { return static_cast<size_t>(shape.m) * static_cast<size_t>(shape.n); }
    double Operations() const { return 2.0 * static_cast<double>(ElementsOfC()) * shape.k; }
};

/// The problem's matrices. C and the bias are of SumTypeOf(input).
struct Matrices {
    std::byte* a = nullptr;
    std::byte* b = nullptr;
    std::byte* bias = nullptr;
    std::byte* c = nullptr;
};

}  // namespace cubegroup::apps
