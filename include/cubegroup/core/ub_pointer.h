#pragma once

#include <cstddef>
#include <type_traits>

#include "cubegroup/core/local_tensor.h"

namespace cubegroup::detail {

/// A C API argument that points into UB. Given an array, it also knows where that ends.
template <class T>
struct UbPointer {
    template <class Pointer, std::enable_if_t<std::is_convertible_v<Pointer, const T*>, int> = 0>
    UbPointer(Pointer&& pointer)  // NOLINT(bugprone-forwarding-reference-overload): it takes only pointers
        : address(pointer),
          arrayBytes(std::is_bounded_array_v<std::remove_reference_t<Pointer>> ? sizeof(Pointer) : 0) {}

    const T* address;
    size_t arrayBytes;  ///< 0 for a mere pointer.
};

/// Faults with `invalid-operand` if the pointer is null or in GM. `role` names the argument of `call`.
LocalSpan SpanOfPointer(const void* address, size_t arrayBytes, const char* call, const char* role, SourceLine at);

void* PlaceUbArray(const void* declaration, size_t bytes, SourceLine at);

/// Faults with `invalid-operand` unless `count` is a multiple of `unit`, and not negative. Returns it.
uint32_t CheckedCount(uint32_t count, uint32_t unit, const char* call, SourceLine at);

}  // namespace cubegroup::detail
