#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "cubegroup/base/qualifiers.h"

namespace cubegroup {

/// An array in a Device's global memory, which the host reads and writes directly. It may outlive its Device.
template <class T>
class Buffer {
public:
    Buffer() = default;
    ~Buffer() = default;
    Buffer(Buffer&& other) noexcept : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
    Buffer& operator=(Buffer&& other) noexcept {
        memory_ = std::move(other.memory_);
        size_ = std::exchange(other.size_, 0);
        return *this;
    }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    // NOLINTBEGIN(readability-identifier-naming): a container's names
    /// The address to pass to a kernel.
    GM_ADDR gm() const { return static_cast<uint8_t*>(memory_.get()); }

    /// The elements, for the host.
    T* data() const { return static_cast<T*>(memory_.get()); }
    size_t size() const { return size_; }
    size_t size_bytes() const { return size_ * sizeof(T); }
    T* begin() const { return data(); }
    T* end() const { return data() + size_; }
    T& operator[](size_t index) const { return data()[index]; }
    // NOLINTEND(readability-identifier-naming)

    /// Sets every byte to zero, as a workspace needs before each launch.
    void Zero() const {
        if (size_ > 0) {
            __builtin_memset(memory_.get(), 0, size_bytes());
        }
    }

private:
    friend class Device;

    Buffer(std::shared_ptr<void> memory, size_t size) : memory_(std::move(memory)), size_(size) {}

    std::shared_ptr<void> memory_;
    size_t size_ = 0;
};

}  // namespace cubegroup
