// What the cube's calls have in common: the size of a fractal, and how they test and describe an operand.
#pragma once

#include <initializer_list>

#include "core/instruction.h"

namespace cubegroup::detail {

/// A fractal of inputs is 16 rows of one block. One of sums is 16 rows of 16 sums.
inline constexpr size_t kFractalSide = kFractalRows;
inline constexpr size_t kFractalBytes = kFractalSide * kBlockBytes;
inline constexpr size_t kSumBytes = sizeof(uint32_t);
inline constexpr size_t kSumRowBytes = kFractalSide * kSumBytes;
inline constexpr size_t kSumFractalBytes = kFractalSide * kSumRowBytes;

/// The elements in one row of a fractal of inputs, which the vendor calls C0.
constexpr size_t ElementsInBlock(uint32_t elementBits) {
    return 8 * kBlockBytes / elementBits;
}

/// Faults with `invalid-operand` unless the tensor is in one of the stores, and returns which.
Store RequireStore(const char* call, const char* role, const TensorRef& tensor, std::initializer_list<Store> stores);

/// Faults with `unsupported` on a chip whose L0A has another layout.
void RequireArch2201(const char* call);

/// Runs of `runBytes` along `axes`, from `offset` bytes into a tensor.
Footprint CubeSource(const char* role, const TensorRef& tensor, uint64_t runBytes, std::array<Axis, 3> axes = {},
                     uint64_t offset = 0);
/// It is an atomic update if it is in GM and the core's atomic mode is on.
Footprint CubeTarget(const char* role, const TensorRef& tensor, uint64_t runBytes, std::array<Axis, 3> axes = {},
                     uint64_t offset = 0);

/// `copy-limit`, for a field of one of the cube's instructions.
void CheckCubeField(const char* call, const char* field, uint64_t value, uint64_t most);

}  // namespace cubegroup::detail
