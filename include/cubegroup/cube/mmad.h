// The cube's product: C in L0C from A in L0A and B in L0B.
#pragma once

#include <cstdint>

#include "cubegroup/base/element_type.h"
#include "cubegroup/base/field.h"
#include "cubegroup/core/tensor_ref.h"

namespace AscendC {

/// A is m by k, and B is k by n. With an m of 1, A is one plain row.
struct MmadParams {
    constexpr MmadParams() = default;
    constexpr MmadParams(cubegroup::detail::Narrow<uint16_t> rows, cubegroup::detail::Narrow<uint16_t> columns,
                         cubegroup::detail::Narrow<uint16_t> depth, bool accumulates, int32_t offset, bool sparse,
                         bool winogradA, bool winogradB)
        : m(rows),
          n(columns),
          k(depth),
          isBias(accumulates),
          fmOffset(offset),
          enSsparse(sparse),
          enWinogradA(winogradA),
          enWinogradB(winogradB) {}
    constexpr MmadParams(cubegroup::detail::Narrow<uint16_t> rows, cubegroup::detail::Narrow<uint16_t> columns,
                         cubegroup::detail::Narrow<uint16_t> depth, uint8_t unitFlagMode, bool startsFromBias,
                         bool startsFromZero)
        : m(rows),
          n(columns),
          k(depth),
          unitFlag(unitFlagMode),
          cmatrixSource(startsFromBias),
          cmatrixInitVal(startsFromZero) {}

    cubegroup::detail::Field<uint16_t> m{0};
    cubegroup::detail::Field<uint16_t> n{0};
    cubegroup::detail::Field<uint16_t> k{0};
    bool isBias = false;  ///< The older way to turn `cmatrixInitVal` off.
    // The chip ignores these four.
    int32_t fmOffset = 0;
    bool enSsparse = false;
    bool enWinogradA = false;
    bool enWinogradB = false;
    uint8_t unitFlag = 0;          ///< 2 waits until L0C is empty. 3 also marks it full.
    bool kDirectionAlign = false;  ///< A float A has its k rounded up to 16, and not to 8.
    bool cmatrixSource = false;    ///< Without `cmatrixInitVal`: C starts from the BiasTable, and not from L0C.
    bool cmatrixInitVal = true;    ///< C starts from zero.
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

/// Makes Mmad round float inputs to HF32.
void SetHF32Mode(bool hf32Mode, cubegroup::detail::CallSite at = {});
inline void SetHF32Mode(HF32Mode mode, cubegroup::detail::CallSite at = {}) {
    SetHF32Mode(mode == HF32Mode::ENABLE, at);
}

/// With false or NEAREST_EVEN, a tie of that rounding goes to the even value. Otherwise it goes away from zero.
void SetHF32TransMode(bool hf32TransMode, cubegroup::detail::CallSite at = {});
inline void SetHF32TransMode(HF32TransMode mode, cubegroup::detail::CallSite at = {}) {
    SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO, at);
}

/// These choose the order in which the cube makes the fractals of C. That changes no result.
inline void SetMMLayoutTransform(bool /*mmLayoutMode*/) {}
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}

}  // namespace AscendC

namespace cubegroup::detail {

/// A tensor of the cube with the type of its elements.
struct CubeTensor {
    CubeTensor() = default;
    CubeTensor(const TensorRef& place, ElementType elements) : tensor(place), type(elements) {}
    template <class T>
    CubeTensor(const AscendC::LocalTensor<T>& given) : tensor(given), type(PackedTypeOf<T>()) {}
    template <class T>
    CubeTensor(const AscendC::GlobalTensor<T>& given) : tensor(given), type(PackedTypeOf<T>()) {}

    TensorRef tensor;
    ElementType type = ElementType::Uint8;
};

struct MmadOperands {
    CubeTensor c;
    CubeTensor a;
    CubeTensor b;
    CubeTensor bias{};
    bool isSparse = false;
};

void MultiplyFractals(const char* name, const MmadOperands& operands, const AscendC::MmadParams& params, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Multiplies half, bfloat16_t or float into float, and int8_t or int4b_t into int32_t.
template <class T, class U, class S>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, const MmadParams& params,
          cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::MultiplyFractals("Mmad", {dst, fm, filter}, params, at);
}

/// Without `cmatrixInitVal`, each row of C starts from `bias`, which is in the BiasTable.
template <class T, class U, class S, class V>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, const LocalTensor<V>& bias,
          const MmadParams& params, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::MultiplyFractals("Mmad", {dst, fm, filter, bias}, params, at);
}

/// B came by LoadDataWithSparse, and holds two of each four elements along k.
template <class T = int32_t, class U = int8_t>
void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<U>& filter,
                    const MmadParams& params, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::MultiplyFractals("MmadWithSparse", {dst, fm, filter, {}, true}, params, at);
}

}  // namespace AscendC
