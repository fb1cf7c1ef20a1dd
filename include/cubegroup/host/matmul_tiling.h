// The vendor's tiling classes, over cubegroup::PlanTiling. Setters return 0, or -1 for a bad value.
#pragma once

#include <array>
#include <cstdint>

#include "cubegroup/host/platform.h"
#include "cubegroup/tiling/tiler.h"
#include "cubegroup/tiling/tiling_data.h"

namespace matmul_tiling {

/// The host's own copies of the kernel's enums.
enum class TPosition : int32_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    MAX
};
enum class CubeFormat : int32_t { ND = 0, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };

/// An element type.
enum class DataType : int32_t {
    DT_FLOAT = 0,
    DT_FLOAT16 = 1,
    DT_INT8 = 2,
    DT_INT32 = 3,
    DT_UINT8 = 4,
    DT_INT16 = 6,
    DT_UINT16 = 7,
    DT_UINT32 = 8,
    DT_INT64 = 9,
    DT_UINT64 = 10,
    DT_BF16 = 27,
    DT_UNDEFINED = 28,
    DT_INT4 = 29,
    DT_BFLOAT16 = 33,
};

/// The axis along which Iterate advances first.
enum class MatrixTraverse : int32_t { NOSET = 0, FIRSTM, FIRSTN };

/// One scale for a quantised output, or one for each column.
enum class DequantType : int32_t { SCALAR = 0, TENSOR };

enum class MatrixMadType : int32_t { NORMAL = 0, HF32, MXMODE };
enum class ScheduleType : int32_t { INNER_PRODUCT = 0, OUTER_PRODUCT, N_BUFFER_33 };

/// What the tiler needs to know of the kernel's MatmulConfig. `mmConfigType` is 0 for Norm and 1 for MDL; every tiling
/// here suits both.
struct MatmulConfigParams {
    MatmulConfigParams(int32_t mmConfigTypeIn = 1, bool enableL1CacheUBIn = false,
                       ScheduleType scheduleTypeIn = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse traverseIn = MatrixTraverse::NOSET, bool enVecND2NZIn = false)
        : mmConfigType(mmConfigTypeIn),
          enableL1CacheUB(enableL1CacheUBIn),
          scheduleType(scheduleTypeIn),
          traverse(traverseIn),
          enVecND2NZ(enVecND2NZIn) {}

    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
};

/// A chip by its sizes.
struct PlatformInfo {
    platform_ascendc::SocVersion socVersion = platform_ascendc::SocVersion::ASCEND910B;
    uint64_t l1Size = 0;
    uint64_t l0CSize = 0;
    uint64_t ubSize = 0;
    uint64_t l0ASize = 0;
    uint64_t l0BSize = 0;
};

/// What the three classes share.
class MatmulApiTilingBase {
public:
    /// Without an argument, for the default Device's chip.
    MatmulApiTilingBase();
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& ascendcPlatform);
    explicit MatmulApiTilingBase(const PlatformInfo& platform);

    /// The operands.
    int32_t SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false);
    int32_t SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false);
    int32_t SetCType(TPosition pos, CubeFormat type, DataType dataType);
    int32_t SetBiasType(TPosition pos, CubeFormat type, DataType dataType);
    int32_t EnableBias(bool isBiasIn = false);
    int32_t SetBias(bool isBiasIn = false) { return EnableBias(isBiasIn); }

    /// The product to divide; -1 is the whole of the original shape.
    int32_t SetShape(int32_t m, int32_t n, int32_t k);

    /// The whole matrices, which give the row pitches.
    int32_t SetOrgShape(int32_t orgM, int32_t orgN, int32_t orgK) { return SetOrgShape(orgM, orgN, orgK, orgK); }
    int32_t SetOrgShape(int32_t orgM, int32_t orgN, int32_t orgKa, int32_t orgKb);

    /// A fixed base block; -1 leaves an extent to the tiler. M and N are multiples of 16.
    int32_t SetFixSplit(int32_t baseMIn = -1, int32_t baseNIn = -1, int32_t baseKIn = -1);

    /// The bytes of each store that the matmul may use; -1 for all. UB holds only a block of C.
    int32_t SetBufferSpace(int32_t l1Size = -1, int32_t l0CSize = -1, int32_t ubSize = -1, int32_t btSize = -1);

    /// Once it is set, Iterate goes through whole columns or rows of tiles.
    int32_t SetTraverse(MatrixTraverse traverse);

    void SetMatmulConfigParams(const MatmulConfigParams& configParams);
    void SetMatmulConfigParams(int32_t mmConfigTypeIn = 1, bool enableL1CacheUBIn = false,
                               ScheduleType scheduleTypeIn = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse traverseIn = MatrixTraverse::NOSET, bool enVecND2NZIn = false) {
        SetMatmulConfigParams({mmConfigTypeIn, enableL1CacheUBIn, scheduleTypeIn, traverseIn, enVecND2NZIn});
    }

    /// The axes of a batch in the BSNGD, SBNGD or BNGS1S2 layout, and the most matrices in one IterateBatch.
    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { return SetLayout(a_, {b, s, n, g, d}); }
    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { return SetLayout(b_, {b, s, n, g, d}); }
    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { return SetLayout(c_, {b, s, n, g, d}); }
    int32_t SetBatchNum(int32_t batch);

    /// The same for the NORMAL layout.
    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k);

    /// The vendor's documents say that these have no effect, and they have none here. MXMODE is refused.
    int32_t SetMadType(MatrixMadType madType);
    int32_t SetDoubleBuffer(bool /*a*/, bool /*b*/, bool /*c*/, bool /*bias*/, bool /*transND2NZ*/ = true,
                            bool /*transNZ2ND*/ = true) {
        return 0;
    }
    int32_t SetSplitRange(int32_t /*maxBaseM*/ = -1, int32_t /*maxBaseN*/ = -1, int32_t /*maxBaseK*/ = -1,
                          int32_t /*minBaseM*/ = -1, int32_t /*minBaseN*/ = -1, int32_t /*minBaseK*/ = -1) {
        return 0;
    }

    /// Whether the tiling keeps L1's halves apart. None here does.
    bool EnableL1BankConflictOptimise() const { return false; }

    /// The scales take no room in a tiling here, so either kind gives the same one.
    int32_t SetDequantType(DequantType /*dequantType*/) { return 0; }

    /// A sparse B takes less room than the dense one, so the same tiling serves.
    int32_t SetSparse(bool /*isSparseIn*/ = false) { return 0; }

    /// 0; or -1, with the reason on stderr, if there is no tiling.
    int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling);

    /// After GetTiling, its base block.
    int32_t GetBaseM() const { return planned_.baseM; }
    int32_t GetBaseN() const { return planned_.baseN; }
    int32_t GetBaseK() const { return planned_.baseK; }

protected:
    cubegroup::TilingRequest& Request() { return request_; }
    const AscendC::tiling::TCubeTiling& Planned() const { return planned_; }
    int ChipCores() const { return chipCores_; }

    /// After GetTiling, the cores in all and along M and N.
    int32_t CountCores(int32_t& dim, int32_t& mDim, int32_t& nDim) const;

private:
    using Axes = std::array<int32_t, 5>;

    struct Matrix {
        TPosition position = TPosition::GM;
        CubeFormat format = CubeFormat::ND;
        DataType type = DataType::DT_FLOAT;
        Axes axes{};
    };

    static int32_t SetLayout(Matrix& matrix, const Axes& axes);
    void ApplyTypes(cubegroup::TilingRequest& request) const;
    void ApplyPlacement(cubegroup::TilingRequest& request) const;
    AscendC::tiling::TCubeTiling Plan() const;

    cubegroup::TilingRequest request_;
    cubegroup::LocalCapacities chipBuffers_{};
    int chipCores_ = 1;
    cubegroup::Extents original_;
    int32_t originalKb_ = 0;
    Matrix a_;
    Matrix b_;
    Matrix c_;
    DataType bias_ = DataType::DT_FLOAT;
    bool hasBias_ = false;
    bool hasTraverse_ = false;
    ScheduleType schedule_ = ScheduleType::INNER_PRODUCT;
    int32_t batchNum_ = 0;
    AscendC::tiling::TCubeTiling planned_;
};

/// A tiling for one core.
class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

/// A tiling for several.
class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
    MultiCoreMatmulTiling() { SetDim(ChipCores()); }
    template <class Platform>
    explicit MultiCoreMatmulTiling(const Platform& platform) : MatmulApiTilingBase(platform) {
        SetDim(ChipCores());
    }

    /// The most cores: AICs for a cube-only kernel, and AIVs for a mixed one.
    int32_t SetDim(int32_t dim);

    /// A fixed piece for each core, or multiples for its extents; -1 leaves one to the tiler.
    int32_t SetSingleShape(int32_t singleMIn = -1, int32_t singleNIn = -1, int32_t singleKIn = -1);
    int32_t SetAlignSplit(int32_t alignM, int32_t alignN, int32_t alignK);

    /// Bounds on a piece's extents; -1 for none.
    int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                           int32_t minN = -1, int32_t minK = -1);

    /// Lets cores share K. Each must then add its part atomically to a zeroed C.
    void EnableMultiCoreSplitK(bool flag) { Request().splitK = flag; }
    void SetSplitK(bool flag) { EnableMultiCoreSplitK(flag); }

    /// After GetTiling, its piece, and the cores in all and along M and N.
    int32_t GetSingleShape(int32_t& shapeM, int32_t& shapeN, int32_t& shapeK);
    int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim) { return CountCores(dim, mDim, nDim); }
};

/// A tiling for a batch on one core.
class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    /// The shape of one product.
    int32_t SetSingleShape(int32_t singleMIn = -1, int32_t singleNIn = -1, int32_t singleKIn = -1) {
        return SetShape(singleMIn, singleNIn, singleKIn);
    }

    int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim, int32_t& batchCoreM, int32_t& batchCoreN) {
        batchCoreM = batchCoreN = 1;
        return CountCores(dim, mDim, nDim);
    }
};

/// The bytes of each store that a matmul takes.
struct SysTilingTempBufSize {
    int32_t ubSize = 0;
    int32_t l1Size = 0;
    int32_t l0cSize = 0;
};

}  // namespace matmul_tiling

/// What a tiling from GetTiling takes. The vendor has a name for each class of tiler and for each TCubeTiling.
inline int32_t MatmulGetTmpBufSize(const AscendC::tiling::TCubeTiling& tiling,
                                   matmul_tiling::SysTilingTempBufSize& bufSize) {
    bufSize = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};
    return 0;
}
inline constexpr auto& MatmulGetTmpBufSizeV2 = MatmulGetTmpBufSize;
inline constexpr auto& MultiCoreMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto& MultiCoreMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSize;
inline constexpr auto& BatchMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto& BatchMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSize;
