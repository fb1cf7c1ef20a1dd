// The matmul object: C = A * B + bias. docs/matmul.md describes its use.
#pragma once

#include <concepts>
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
    if constexpr (!kIsInt4<In> && kM > 0 && kN > 0 && kK > 0 && kBaseM > 0 && kBaseN > 0) {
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

template <class Type>
inline constexpr bool kIsSparse = requires {
    Type::indexPosition;
};

/// True, or a compile error that says why the cube cannot multiply these types.
template <class A, class B, class C>
constexpr bool CheckMatmulTypes() {
    using In = typename A::T;
    using Out = typename C::T;
    static_assert(std::is_same_v<In, typename B::T>, "A and B of a matmul must have the same element type");
    static_assert(kIsOneOf<In, half, bfloat16_t, float, int8_t, AscendC::int4b_t>,
                  "a matmul's inputs must be half, bfloat16_t, float, int8_t or int4b_t");
    if constexpr (kIsInt4<In>) {
        static_assert(kIsOneOf<Out, int32_t, half>, "an int4b_t matmul gives int32_t, or scaled half");
    } else if constexpr (std::is_same_v<In, int8_t>) {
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
    using enum CubeFormat;
    const auto known = [](CubeFormat format, auto... others) {
        return format == ND || format == NZ || format == COLUMN_MAJOR || ((format == others) || ...);
    };
    static_assert(known(A::format, VECTOR, SCALAR) && known(B::format, SCALAR) && known(C::format, ND_ALIGN),
                  "cubegroup multiplies ND and NZ matrices; A may also be VECTOR, and C ND_ALIGN");
    return true;
}

}  // namespace cubegroup::detail

namespace AscendC {

/// Multiplies on the current AIC or, once REGIST_MATMUL_OBJ has registered it on an AIV, on that AIV's AIC.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>,
          template <const auto&, class...> class MATMUL_POLICY = Impl::Detail::MatmulPolicy>
class MatmulImpl {
    using CallSite = cubegroup::detail::CallSite;
    using In = typename A_TYPE::T;
    using Out = typename C_TYPE::T;
    using Bias = typename BIAS_TYPE::T;

    static_assert(cubegroup::detail::CheckMatmulTypes<A_TYPE, B_TYPE, C_TYPE>());

    using Policy = MATMUL_POLICY<MM_CFG, MatmulImpl, A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE>;
    static_assert(std::is_same_v<Policy, typename Policy::BuiltIn>, "cubegroup has only the built-in matmul policies");

    template <class Type>
    static constexpr cubegroup::detail::OperandType kOperand{cubegroup::detail::PackedTypeOf<typename Type::T>(),
                                                             Type::pos,
                                                             Type::format,
                                                             Type::layout,
                                                             Type::isTrans,
                                                             Type::ibShare,
                                                             cubegroup::detail::kIsSparse<Type>};
    static constexpr cubegroup::detail::MatmulTypes kTypes{kOperand<A_TYPE>,
                                                           kOperand<B_TYPE>,
                                                           kOperand<C_TYPE>,
                                                           kOperand<BIAS_TYPE>,
                                                           cubegroup::detail::ConstantsOf(MM_CFG),
                                                           Policy::kTiles,
                                                           MM_CB::kCallbacks};
    static_assert(!kTypes.constants.cfg.intraBlockPartSum && !kTypes.constants.cfg.isCO1Shared,
                  "cubegroup has no intraBlockPartSum and no isCO1Shared");

public:
    using AType = A_TYPE;
    using BType = B_TYPE;
    using CType = C_TYPE;
    using BiasType = BIAS_TYPE;
    using CallBack = MM_CB;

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

    /// Which AIV of its block the object works for. REGIST_MATMUL_OBJ sets it.
    void SetSubBlockIdx(uint8_t subBlockIdx) { engine_.SetSubBlock(subBlockIdx); }
    uint8_t GetSubBlockIdx() const { return engine_.SubBlock(); }

    /// The whole matrices' extents, which give the row pitches. `orgKc` is C's pitch, or 0 for `orgN`. On an AIV it
    /// must come before the other Set calls.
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
        engine_.SetTail(tailM, tailN, tailK, at);
    }

    /// The first element of the piece of A. Transposed, it is stored [K, M].
    template <cubegroup::detail::TensorOf<In> Tensor>
    void SetTensorA(const Tensor& a, bool isTransposeA = false, CallSite at = {}) {
        engine_.SetMatrix(cubegroup::detail::kMatrixA, a, isTransposeA, at);
    }

    /// The first element of the piece of B. Transposed, it is stored [N, K].
    template <cubegroup::detail::TensorOf<In> Tensor>
    void SetTensorB(const Tensor& b, bool isTransposeB = false, CallSite at = {}) {
        engine_.SetMatrix(cubegroup::detail::kMatrixB, b, isTransposeB, at);
    }

    /// A matrix in which every element is one value.
    void SetTensorA(In aScalar, CallSite at = {}) { engine_.SetScalar(cubegroup::detail::kMatrixA, &aScalar, at); }
    void SetTensorB(In bScalar, CallSite at = {}) { engine_.SetScalar(cubegroup::detail::kMatrixB, &bScalar, at); }

    /// A row to add to each row of the piece. On an AIC it lasts until DisableBias, and on an AIV for one product.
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

    /// For a sparse B: two bits for each stored element, in NZ with strips of 8 bytes.
    void SetSparseIndex(const GlobalTensor<uint8_t>& indexGlobal, CallSite at = {}) {
        engine_.SetSparseIndex(indexGlobal, at);
    }

    /// The last two arguments of each function in MM_CB.
    void SetUserDefInfo(uint64_t tilingPtr, CallSite at = {}) { engine_.SetUserInfo(tilingPtr, at); }
    void SetSelfDefineData(uint64_t dataPtr, CallSite at = {}) { engine_.SetUserData(dataPtr, at); }

    /// Rounds float inputs to HF32. A tie goes to even with `transMode` 0, and away from zero with 1.
    void SetHF32(bool enableHF32 = false, int32_t transMode = 0, CallSite at = {}) {
        engine_.SetHf32(enableHF32, transMode, at);
    }

    /// GM for the tiles of Iterate<false>, or for the results of IterateNBatch.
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
    /// goes on at once; with `waitIterateAll`, WaitIterateAll then waits for the result. A `fakeMsg` computes nothing.
    template <bool sync = true>
    void IterateAll(const GlobalTensor<Out>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                    bool waitIterateAll = false, bool fakeMsg = false, CallSite at = {}) {
        engine_.IterateAll({gm, enAtomic, enSequentialWrite}, {sync, waitIterateAll}, fakeMsg, at);
    }
    template <bool sync = true>
    void IterateAll(const LocalTensor<Out>& ubCmatrix, uint8_t enAtomic = 0, CallSite at = {}) {
        engine_.IterateAll({ubCmatrix, enAtomic}, {sync, false}, false, at);
    }
    void WaitIterateAll(CallSite at = {}) { engine_.WaitForResult("WaitIterateAll", "waitIterateAll", at); }

    /// Computes the next baseM x baseN tile; false when none is left. On an AIV without `sync`, one call starts them
    /// all.
    template <bool sync = true>
    bool Iterate(bool enPartialSum = false, CallSite at = {}) {
        return engine_.Iterate(enPartialSum, sync, at);
    }

    /// The same on an AIC, into the kernel's own room in L0C. The kernel copies it out with Fixpipe.
    template <bool sync = true, class T>
    bool Iterate(bool enPartialSum, const LocalTensor<T>& localCmatrix, CallSite at = {}) {
        static_assert(C_TYPE::pos == TPosition::CO1 && C_TYPE::format == CubeFormat::NZ && std::is_same_v<T, Out> &&
                          std::is_same_v<T, typename GetMmDstType<In>::Type>,
                      "Iterate takes a tensor only if C is in CO1, is NZ, and has the type of the sums");
        return engine_.IterateIntoL0c(enPartialSum, localCmatrix, at);
    }

    template <bool isTurnOnDebug = true>
    MatrixOffset GetOffsetC() const {
        return engine_.OffsetOfHeldTile();
    }

    /// Stores the tile: at its place in the piece, or with `enSequentialWrite` packed at the start of `c`.
    template <bool sync = true>
    void GetTensorC(const GlobalTensor<Out>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                    CallSite at = {}) {
        engine_.GetTile({gm, enAtomic, enSequentialWrite}, sync, at);
    }
    template <bool sync = true>
    void GetTensorC(const GlobalTensor<Out>& gm, const LocalTensor<Out>& co2Local, uint8_t enAtomic = 0,
                    bool enSequentialWrite = false, CallSite at = {}) {
        engine_.GetTileTwice({gm, enAtomic, enSequentialWrite}, co2Local, sync, at);
    }

    /// With `doPad`, the packed tile is `height` x `width`. Its rows are padded with zeroes to whole blocks, and have
    /// `dstGap` blocks between them.
    template <bool sync = true, bool doPad = false>
    void GetTensorC(const LocalTensor<Out>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                    uint32_t height = 0, uint32_t width = 0, uint32_t srcGap = 0, uint32_t dstGap = 0,
                    CallSite at = {}) {
        const cubegroup::detail::RowPadding padding{height, width, srcGap, dstGap};
        engine_.GetTile({c, enAtomic, enSequentialWrite || doPad, doPad ? &padding : nullptr}, sync, at);
    }

    /// After Iterate<false>: the next tile in the workspace, where tiles are always packed.
    template <bool sync = true>
    GlobalTensor<Out> GetTensorC(uint8_t enAtomic = 0, bool /*enSequentialWrite*/ = false, CallSite at = {}) {
        return InGm(engine_.GetTileInWorkspace(enAtomic, at));
    }

    /// After Iterate<false>: the next tile, packed in `c`. Vector calls on it must follow WaitGetTensorC.
    void AsyncGetTensorC(const LocalTensor<Out>& c, CallSite at = {}) { engine_.GetTile({c, 0, true}, false, at); }
    void WaitGetTensorC(CallSite at = {}) { engine_.WaitForTile(at); }

    /// Computes the piece for each of max(batchA, batchB) pairs of matrices, which lie as the MatmulTypes' layouts say.
    /// The operand with fewer matrices is broadcast. A stride that is not 0 is the elements from one matrix to the
    /// next.
    template <bool sync = true, bool waitIterateBatch = false, cubegroup::detail::TensorOf<Out> Tensor, class Count>
    requires(!std::is_same_v<Count, bool>) void IterateBatch(const Tensor& c, Count batchA, uint32_t batchB,
                                                             bool enSequentialWrite, uint32_t matrixStrideA = 0,
                                                             uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                                                             bool enPartialSum = false, uint8_t enAtomic = 0,
                                                             CallSite at = {}) {
        engine_.IterateBatch({static_cast<uint32_t>(batchA), batchB, matrixStrideA, matrixStrideB, enPartialSum},
                             {c, enAtomic, enSequentialWrite}, {sync, waitIterateBatch}, at);
    }

    /// The form for an AIC, whose counts come from SetBatchNum or else from the tiling.
    template <cubegroup::detail::TensorOf<Out> Tensor>
    void IterateBatch(const Tensor& c, std::same_as<bool> auto enPartialSum, uint8_t enAtomic, bool enSequentialWrite,
                      uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                      CallSite at = {}) {
        engine_.IterateBatch({engine_.BatchesOfA(), engine_.BatchesOfB(), matrixStrideA, matrixStrideB, enPartialSum},
                             {c, enAtomic, enSequentialWrite}, {}, at);
    }
    void SetBatchNum(int32_t batchA, int32_t batchB, CallSite at = {}) { engine_.SetBatches(batchA, batchB, at); }

    /// `batchLoop` batches, one after another in the workspace.
    template <bool sync = true, bool waitIterateBatch = false>
    void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                       uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                       CallSite at = {}) {
        engine_.IterateBatches(batchLoop, {batchA, batchB, matrixStrideA, matrixStrideB}, enSequentialWrite,
                               {sync, waitIterateBatch}, at);
    }
    void WaitIterateBatch(CallSite at = {}) { engine_.WaitForResult("WaitIterateBatch", "waitIterateBatch", at); }

    /// After IterateNBatch<false>: the next batch in the workspace, or a copy of it in `c`.
    template <bool sync = true>
    GlobalTensor<Out> GetBatchTensorC(uint32_t batchA, uint32_t batchB, bool /*enSequentialWrite*/ = false,
                                      CallSite at = {}) {
        return InGm(engine_.GetBatch(std::max(batchA, batchB), {}, at));
    }
    template <bool sync = true>
    void GetBatchTensorC(const LocalTensor<Out>& c, uint32_t batchA, uint32_t batchB,
                         bool /*enSequentialWrite*/ = false, CallSite at = {}) {
        engine_.GetBatch(std::max(batchA, batchB), c, at);
    }

    /// Older names of the same.
    template <bool sync = true>
    GlobalTensor<Out> GetBatchC(uint32_t batchA, uint32_t batchB, bool enSequentialWrite = false, CallSite at = {}) {
        return GetBatchTensorC<sync>(batchA, batchB, enSequentialWrite, at);
    }
    template <bool sync = true>
    void GetBatchC(const LocalTensor<Out>& c, uint32_t batchA, uint32_t batchB, bool enSequentialWrite = false,
                   CallSite at = {}) {
        GetBatchTensorC<sync>(c, batchA, batchB, enSequentialWrite, at);
    }

    /// Ends the current product.
    void End(CallSite at = {}) { engine_.End(at); }

    /// For cubegroup's own use.
    cubegroup::detail::MatmulEngine& Engine() { return engine_; }

private:
    static GlobalTensor<Out> InGm(const void* address) {
        GlobalTensor<Out> tensor;
        tensor.SetGlobalBuffer(static_cast<Out*>(const_cast<void*>(address)));
        return tensor;
    }

    cubegroup::detail::MatmulEngine engine_;
};

/// The name used with REGIST_MATMUL_OBJ.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>,
          template <const auto&, class...> class MATMUL_POLICY = Impl::Detail::MatmulPolicy>
using Matmul = MatmulImpl<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, MATMUL_POLICY>;

/// The MatmulConfig of either kind of CFG argument.
template <class Config>
constexpr MatmulConfig ToMatmulConfig(const Config& config) {
    return cubegroup::detail::ConstantsOf(config).cfg;
}

/// A matmul's template arguments, under one name.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE, const auto& MM_CFG>
struct MatmulApiConfig {
    using AType = A_TYPE;
    using BType = B_TYPE;
    using CType = C_TYPE;
    using BiasType = BIAS_TYPE;
    static constexpr MatmulConfig Config = ToMatmulConfig(MM_CFG);  // NOLINT(readability-identifier-naming)
};

}  // namespace AscendC
