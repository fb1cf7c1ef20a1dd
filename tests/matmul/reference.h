// A product in double precision, with none of the library's code.
#pragma once

#include <cmath>
#include <random>
#include <vector>

#include "cubegroup/matmul/matmul.h"
#include "support/devices.h"

namespace cubegroup::test {

template <class T, bool kMayTranspose = false, CubeFormat kFormat = CubeFormat::ND>
using InGm = AscendC::MatmulType<AscendC::TPosition::GM, kFormat, T, kMayTranspose>;

/// Integers over the range of int8_t, or floats from -1 to 1.
template <class T>
Buffer<T> RandomBuffer(Device& device, int64_t count, std::mt19937& engine) {
    Buffer<T> buffer = device.Allocate<T>(static_cast<size_t>(count));
    for (T& element : buffer) {
        if constexpr (std::is_integral_v<T>) {
            element = static_cast<T>(std::uniform_int_distribution(-128, 127)(engine));
        } else {
            element = static_cast<T>(std::uniform_real_distribution(-1.0F, 1.0F)(engine));
        }
    }
    return buffer;
}

/// A matrix of any type and strides.
struct Operand {
    template <class T>
    Operand(const Buffer<T>& buffer, int64_t rowStrideIn, int64_t columnStrideIn = 1)
        : values(buffer.begin(), buffer.end()), rowStride(rowStrideIn), columnStride(columnStrideIn) {}

    double operator()(int64_t row, int64_t column) const {
        return values.at(static_cast<size_t>(row * rowStride + column * columnStride));
    }

    std::vector<double> values;
    int64_t rowStride;
    int64_t columnStride;
};

struct Exact {
    double value = 0;
    double tolerance = 0;  ///< The most that summing in float can be off by.
};

inline Exact ExactElement(const Operand& a, const Operand& b, int64_t row, int64_t column, int k, double start = 0) {
    Exact exact{start, std::abs(start)};
    for (int index = 0; index < k; ++index) {
        const double term = a(row, index) * b(index, column);
        exact.value += term;
        exact.tolerance += std::abs(term);
    }
    exact.tolerance *= (k + 3) * 0x1p-24;
    return exact;
}

}  // namespace cubegroup::test
