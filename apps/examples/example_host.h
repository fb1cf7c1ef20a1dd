// What the .asc examples share: arrays in GM, inputs, and the reference that each is checked against.
#pragma once

#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include "acl/acl.h"
#include "kernel_operator.h"

namespace example {

/// The tensor that begins `offset` elements into GM.
template <class T>
__aicore__ AscendC::GlobalTensor<T> Tensor(GM_ADDR gm, int64_t offset = 0) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(gm) + offset);
    return tensor;
}

/// The device and a stream on it.
struct Session {
    Session() {
        aclInit(nullptr);
        aclrtSetDevice(0);
        aclrtCreateStream(&stream);
    }
    ~Session() {
        aclrtDestroyStream(stream);
        aclrtResetDevice(0);
        aclFinalize();
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    aclrtStream stream = nullptr;
};

/// An array in GM.
template <class T>
struct Array {
    explicit Array(const std::vector<T>& values) : bytes(values.size() * sizeof(T)) {
        aclrtMalloc(reinterpret_cast<void**>(&gm), bytes, ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemcpy(gm, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    }
    /// Zeroed.
    explicit Array(int count) : Array(std::vector<T>(static_cast<size_t>(count))) {}
    ~Array() { aclrtFree(gm); }
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;

    std::vector<T> Download() const {
        std::vector<T> values(bytes / sizeof(T));
        aclrtMemcpy(values.data(), bytes, gm, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
        return values;
    }

    size_t bytes;
    uint8_t* gm = nullptr;
};

/// Sixteenths from -1 to 1, whose products sum exactly in float.
template <class T>
std::vector<T> Pattern(int count, unsigned seed) {
    std::minstd_rand engine(seed);
    std::vector<T> values(static_cast<size_t>(count));
    for (T& value : values) {
        value = static_cast<float>(engine() % 33) / 16 - 1;
    }
    return values;
}

/// A * B on the host.
inline std::vector<float> Multiply(const half* a, const half* b, int m, int n, int k) {
    const std::vector<float> right(b, b + k * n);
    std::vector<float> c(static_cast<size_t>(m * n));
    for (int row = 0; row < m; ++row) {
        float* sums = c.data() + row * n;
        for (int index = 0; index < k; ++index) {
            const float left = a[row * k + index];
            const float* line = right.data() + index * n;
            for (int column = 0; column < n; ++column) {
                sums[column] += left * line[column];
            }
        }
    }
    return c;
}

/// Prints how many elements agree, and returns the exit status.
inline int Compare(const std::vector<float>& found, const std::vector<float>& expected) {
    size_t right = 0;
    for (size_t index = 0; index < expected.size(); ++index) {
        right += std::abs(found.at(index) - expected[index]) <= 1e-5F * (1 + std::abs(expected[index])) ? 1U : 0U;
    }
    std::printf("%zu of %zu elements are right\n", right, expected.size());
    return right == expected.size() ? 0 : 1;
}

}  // namespace example
