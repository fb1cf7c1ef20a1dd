// The matmul object: C = A * B + bias. docs/matmul.md describes its use.
#pragma once

#include <cstdint>
#include <type_traits>

#include "cubegroup/base/arch.h"
#include "cubegroup/core/pipe.h"
#include "cubegroup/matmul/detail/engine.h"
#include "cubegroup/tiling/aot.h"

// Unoptimised, a kernel compiled for its constants would be many times slower than the library's run-time kernel.
#ifdef __OPTIMIZE__
#include "cubegroup/matmul/detail/kernels.h"
#endif

namespace cubegroup::detail {

/// The kernels for a piece of m x n x k and for its base block; null in an unoptimised build.
template <class In, int kM, int kN, int kK, int kBaseM, int kBaseN>
const FixedKernels* FixedKernelsFor() {
#ifdef __OPTIMIZE__
    if constexpr (kM > 0 && kN > 0 && kK > 0 && kBaseM > 0 && kBaseN > 0) {
        constexpr int kRows = std::min(kBaseM, kM);
        constexpr int kColumns = std::min(kBaseN, kN);
        static constexpr FixedKernels kKernels{
            {{kM, kN, kK, KernelsFor<In, StaticShape<kM, kN, kK>>()},
             {kRows, kColumns, kK, KernelsFor<In, StaticShape<kRows, kColumns, kK>>()}}};
        return &kKernels;
    }
#endif
    return nullptr;
}

constexpr MatmulApiStaticTiling ConstantsOf(const MatmulApiStaticTiling& tiling) {
    return tiling;
}

constexpr MatmulApiStaticTiling ConstantsOf(const MatmulConfig& config) {
    MatmulApiStaticTiling tiling;
    tiling.cfg = config;
    return tiling;
}

/// True, or a compile error that says why the cube cannot multiply these types.
template <class A, class B, class C>
constexpr bool CheckMatmulTypes() {
    using In = typename A::T;
    using Out = typename C::T;
    static_assert(std::is_same_v<In, typename B::T>, "A and B of a matmul must have the same element type");
    static_assert(kIsOneOf<In, half, bfloat16_t, float, int8_t>,
                  "a matmul's inputs must be half, bfloat16_t, float or int8_t");
    if constexpr (std::is_same_v<In, int8_t>) {
        static_assert(kIsOneOf<Out, int32_t, half, int8_t, bfloat16_t>,
                      "an int8_t matmul gives int32_t, or scaled half or int8_t");
#if __NPU_ARCH__ == 2201
        static_assert(
            !std::is_same_v<Out, bfloat16_t>,
            "arch 2201 cannot turn int32_t sums into bfloat16_t: take int32_t, and Cast through float on an AIV");
#endif
    } else {
        static_assert(
            kIsOneOf<Out, float, half, bfloat16_t> || (std::is_same_v<Out, int8_t> && sizeof(In) == 2),
            "a floating-point matmul gives float, half or bfloat16_t, or from 16-bit inputs quantised int8_t");
    }
    const auto known = [](CubeFormat format, CubeFormat other) {
        return format == CubeFormat::ND || format == CubeFormat::NZ || format == other;
    };
    static_assert(known(A::format, CubeFormat::VECTOR) && known(B::format, CubeFormat::ND) &&
                      known(C::format, CubeFormat::ND_ALIGN),
                  "cubegroup multiplies ND and NZ matrices; A may also be VECTOR, and C ND_ALIGN");
    static_assert(A::layout == LayoutMode::NONE && B::layout == LayoutMode::NONE, "cubegroup has no batched matmul");
    return true;
}

}  // namespace cubegroup::detail

namespace AscendC {

/// Multiplies on the current AIC or, once REGIST_MATMUL_OBJ has registered it on an AIV, on that AIV's AIC.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM>
class MatmulImpl {
    using CallSite = cubegroup::detail::CallSite;
    using In = typename A_TYPE::T;
    using Out = typename C_TYPE::T;
    using Bias = typename BIAS_TYPE::T;

    static_assert(cubegroup::detail::CheckMatmulTypes<A_TYPE, B_TYPE, C_TYPE>());

    template <class Type>
    static constexpr cubegroup::detail::OperandType kOperand{cubegroup::detail::ElementTypeOf<typename Type::T>(),
                                                             Type::format, Type::isTrans};
    static constexpr cubegroup::detail::MatmulTypes kTypes{kOperand<A_TYPE>, kOperand<B_TYPE>, kOperand<C_TYPE>,
                                                           cubegroup::detail::ElementTypeOf<Bias>(),
                                                           cubegroup::detail::ConstantsOf(MM_CFG)};
    static_assert(kTypes.constants.cfg.scheduleType == ScheduleType::INNER_PRODUCT,
                  "cubegroup has no OUTER_PRODUCT schedule");

public:
    using AType = A_TYPE;
    using BType = B_TYPE;
    using CType = C_TYPE;
    using BiasType = BIAS_TYPE;

    MatmulImpl() : engine_(kTypes) {}

    /// Checks and copies the tiling. It may be null if MM_CFG is a constant tiling with a whole shape.
    void Init(const TCubeTiling* cubeTiling, TPipe* /*tpipe*/ = nullptr, CallSite at = {}) {
        constexpr MatmulApiStaticTiling kFixed = kTypes.constants;
        engine_.Init(cubeTiling,
                     cubegroup::detail::FixedKernelsFor<In, kFixed.singleCoreM, kFixed.singleCoreN, kFixed.singleCoreK,
                                                        kFixed.baseM, kFixed.baseN>(),
                     at);
    }

    /// The same for an AOT holder's tiling, which also selects kernels compiled for its constants.
    template <class Holder>
    void Init(const cubegroup::detail::HeldValue<TCubeTiling, Holder>* cubeTiling, TPipe* /*tpipe*/ = nullptr,
              CallSite at = {}) {
        constexpr TCubeTiling kFixed = Holder::value;
        engine_.Init(cubeTiling,
                     cubegroup::detail::FixedKernelsFor<In, kFixed.singleCoreM, kFixed.singleCoreN, kFixed.singleCoreK,
                                                        kFixed.baseM, kFixed.baseN>(),
                     at);
    }

    /// Names the AIV that the object works for, which only the chip's buffers care about.
    void SetSubBlockIdx(uint8_t subBlockIdx) { subBlock_ = subBlockIdx; }
    uint8_t GetSubBlockIdx() const { return subBlock_; }

    /// The whole matrices' extents, which give the row pitches. `orgKc` is C's pitch, or 0 for `orgN`.
    void SetOrgShape(int orgM, int orgN, int orgK, CallSite at = {}) {
        engine_.SetOrgShape(orgM, orgN, orgK, orgK, 0, at);
    }
    void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0, CallSite at = {}) {
        engine_.SetOrgShape(orgM, orgN, orgKa, orgKb, orgKc, at);
    }

    /// The piece that this core computes, until it is set again. -1 keeps an extent.
    void SetSingleShape(int singleM, int singleN, int singleK, CallSite at = {}) {
        engine_.SetShape(singleM, singleN, singleK, at);
    }
    void SetTail(int tailM = -1, int tailN = -1, int tailK = -1, CallSite at = {}) {
        engine_.SetShape(tailM, tailN, tailK, at);
    }

    /// The first element of the piece of A. Transposed, it is stored [K, M].
    template <cubegroup::detail::TensorOf<In> Tensor>
    void SetTensorA(const Tensor& a, bool isTransposeA = false, CallSite at = {}) {
        engine_.SetA(a, isTransposeA, at);
    }

    /// The first element of the piece of B. Transposed, it is stored [N, K].
    template <cubegroup::detail::TensorOf<In> Tensor>
    void SetTensorB(const Tensor& b, bool isTransposeB = false, CallSite at = {}) {
        engine_.SetB(b, isTransposeB, at);
    }

    /// A row to add to each row of the piece, until DisableBias.
    template <cubegroup::detail::TensorOf<Bias> Tensor>
    void SetBias(const Tensor& bias, CallSite at = {}) {
        engine_.SetBias(bias, at);
    }
    void DisableBias() { engine_.ClearBias(); }
    void ClearBias() { engine_.ClearBias(); }

    /// The scale and offset of a quantised output: one for all, or one for each column.
    void SetQuantScalar(uint64_t quantScalar, CallSite at = {}) { engine_.SetScale(quantScalar, nullptr, at); }
    template <cubegroup::detail::TensorOf<uint64_t> Tensor>
    void SetQuantVector(const Tensor& quantTensor, CallSite at = {}) {
        const cubegroup::detail::TensorRef scales(quantTensor);
        engine_.SetScale(0, &scales, at);
    }

    /// GM for the tiles of Iterate<false>.
    template <class T>
    void SetWorkspace(const GlobalTensor<T>& addr) {
        engine_.SetWorkspace(addr);
    }
    template <class T>
    void SetWorkspace(__gm__ const T* addr, int size) {
        GlobalTensor<const T> tensor;
        tensor.SetGlobalBuffer(addr, static_cast<uint64_t>(size));
        engine_.SetWorkspace(tensor);
    }

    /// Scratch for the chip's format conversions, which need none here.
    void SetLocalWorkspace(const LocalTensor<uint8_t>& /*tmpBuffer*/) {}

    /// Computes the whole piece. `enAtomic` is 0 to store, 1 to add, 2 for max and 3 for min. Without `sync`, an AIV
    /// goes on at once, and WaitIterateAll waits for the result. A `fakeMsg` computes nothing.
    template <bool sync = true>
    void IterateAll(const GlobalTensor<Out>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                    bool /*waitIterateAll*/ = false, bool fakeMsg = false, CallSite at = {}) {
        if (!fakeMsg) {
            engine_.IterateAll(gm, enAtomic, enSequentialWrite, sync, at);
        }
    }
    template <bool sync = true>
    void IterateAll(const LocalTensor<Out>& ubCmatrix, uint8_t enAtomic = 0, CallSite at = {}) {
        engine_.IterateAll(ubCmatrix, enAtomic, false, sync, at);
    }
    void WaitIterateAll(CallSite at = {}) { engine_.Drain(at); }

    /// Computes the next baseM x baseN tile; false when none is left. On an AIV without `sync`, one call starts them
    /// all.
    template <bool sync = true>
    bool Iterate(bool enPartialSum = false, CallSite at = {}) {
        return engine_.Iterate(enPartialSum, sync, at);
    }

    /// Stores the tile: at its place in the piece, or with `enSequentialWrite` packed at the start of `c`.
    template <bool sync = true, cubegroup::detail::TensorOf<Out> Tensor>
    void GetTensorC(const Tensor& c, uint8_t enAtomic = 0, bool enSequentialWrite = false, CallSite at = {}) {
        engine_.GetTile(c, enAtomic, enSequentialWrite, at);
    }

    /// After Iterate<false>: the next tile, packed in the workspace.
    template <bool sync = true>
    GlobalTensor<Out> GetTensorC(uint8_t /*enAtomic*/ = 0, bool /*enSequentialWrite*/ = false, CallSite at = {}) {
        GlobalTensor<Out> tile;
        tile.SetGlobalBuffer(static_cast<Out*>(engine_.GetTileInWorkspace(at)));
        return tile;
    }

    /// After Iterate<false>: the next tile, packed in `c`.
    void AsyncGetTensorC(const LocalTensor<Out>& c, CallSite at = {}) { engine_.GetTile(c, 0, true, at); }
    void WaitGetTensorC(CallSite at = {}) { engine_.Drain(at); }

    /// Ends the current product.
    void End(CallSite at = {}) { engine_.End(at); }

    /// For cubegroup's own use.
    cubegroup::detail::MatmulEngine& Engine() { return engine_; }

private:
    cubegroup::detail::MatmulEngine engine_;
    uint8_t subBlock_ = 0;
};

/// The name used with REGIST_MATMUL_OBJ.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM>
using Matmul = MatmulImpl<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG>;

}  // namespace AscendC
