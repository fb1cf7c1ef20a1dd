// High-level calls compute in float, whatever their tensors hold.
#pragma once

#include <cstddef>
#include <span>

#include "cubegroup/base/element_type.h"

namespace cubegroup::detail {

/// The elements of an operand that has been issued.
struct Elements {
    std::byte* data = nullptr;  ///< Null for a tensor that was not given.
    ElementType type = ElementType::Uint8;

    template <class T>
    T* As() const {
        return reinterpret_cast<T*>(data);
    }

    /// Fills `values` from element `first` on. The elements may be of any type.
    void Load(size_t first, std::span<float> values) const;
    /// Rounds to nearest even. An integer type also saturates, and takes 0 for a NaN.
    void Store(size_t first, std::span<const float> values) const;

    float Load(size_t index) const {
        float value = 0;
        Load(index, {&value, 1});
        return value;
    }
    void Store(size_t index, float value) const { Store(index, {&value, 1}); }
};

}  // namespace cubegroup::detail
