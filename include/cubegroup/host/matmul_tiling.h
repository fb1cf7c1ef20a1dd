// The vendor's tiling classes, over cubegroup::PlanTiling. Setters return 0, or -1 for a bad value.
#pragma once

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
enum class CubeFormat : int32_t { ND = 0, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };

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

/// A chip by its sizes.
struct PlatformInfo {
    platform_ascendc::SocVersion socVersion = platform_ascendc::SocVersion::ASCEND910B;
    uint64_t l1Size = 0;
    uint64_t l0CSize = 0;
    uint64_t ubSize = 0;
    uint64_t l0ASize = 0;
    uint64_t l0BSize = 0;
};

/// What the two classes share.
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

    int32_t SetTraverse(MatrixTraverse traverse);

    /// The scales take no room in a tiling here, so either kind gives the same one.
    int32_t SetDequantType(DequantType /*dequantType*/) { return 0; }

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

private:
    AscendC::tiling::TCubeTiling Plan() const;

    cubegroup::TilingRequest request_;
    cubegroup::LocalCapacities chipBuffers_{};
    int chipCores_ = 1;
    cubegroup::Extents original_;
    int32_t originalKb_ = 0;
    DataType a_ = DataType::DT_FLOAT16;
    DataType b_ = DataType::DT_FLOAT16;
    DataType c_ = DataType::DT_FLOAT;
    DataType bias_ = DataType::DT_FLOAT;
    bool hasBias_ = false;
    bool cInUb_ = false;
    bool nzA_ = false;
    bool nzB_ = false;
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

    /// Lets cores share K. Each must then add its part atomically to a zeroed C.
    void EnableMultiCoreSplitK(bool flag) { Request().splitK = flag; }

    /// After GetTiling, its piece, and the cores in all and along M and N.
    int32_t GetSingleShape(int32_t& shapeM, int32_t& shapeN, int32_t& shapeK);
    int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim);
};

}  // namespace matmul_tiling
