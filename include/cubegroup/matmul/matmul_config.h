// A matmul's compile-time configuration.
//
// Most of it tunes the chip's data movement and leaves the result alone; such fields are accepted and have no effect
// here. What counts is the constant shape, the iteration order, whether a bias is allowed, and MDL's rules for tilings.
#pragma once

#include <algorithm>
#include <cstdint>

#include "cubegroup/base/chip.h"
#include "cubegroup/tiling/cube_tiling.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

enum class BatchMode : int32_t { NONE = 0, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum class IterateOrder : int32_t { ORDER_M = 0, ORDER_N, UNDEF };
enum class ScheduleType : int32_t { INNER_PRODUCT = 0, OUTER_PRODUCT };
enum class MatmulConfigMode : int32_t { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t { ITERATE_MODE_NORMAL = 1, ITERATE_MODE_ALL = 2, ITERATE_MODE_DEFAULT = 0xff };

/// The CFG argument of Matmul and MatmulImpl.
struct MatmulConfig {
    bool doNorm = false;
    bool doBasicBlock = false;
    bool doMultiDataLoad = false;
    uint32_t basicM = 0;
    uint32_t basicN = 0;
    uint32_t basicK = 0;
    bool intrinsicsCheck = false;
    bool isNBatch = false;
    bool enVecND2NZ = false;
    uint32_t doMTE2Preload = 0;
    uint32_t singleCoreM = 0;
    uint32_t singleCoreN = 0;
    uint32_t singleCoreK = 0;
    bool doSpecialMDL = false;
    bool doIBShareNorm = false;
    BatchMode batchMode = BatchMode::NONE;
    bool enUnitFlag = true;
    bool enableEnd = true;
    bool enableGetTensorC = true;
    bool enableSetOrgShape = true;
    bool enableSetBias = true;
    bool enableSetTail = true;
    bool enableQuantVector = true;
    bool enableSetDefineData = true;
    uint8_t iterateMode = ITERATE_MODE_DEFAULT;
    bool enableReuse = true;
    bool enableUBReuse = true;
    bool enableL1CacheUB = false;
    bool enableDoubleCache = false;
    bool enableKdimReorderLoad = false;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
};

/// A constant shape for GetMMConfig. With singleCore* of 0, only the base block is constant.
struct MatmulShapeParams {
    uint32_t singleCoreM = 0;
    uint32_t singleCoreN = 0;
    uint32_t singleCoreK = 0;
    uint32_t basicM = 0;
    uint32_t basicN = 0;
    uint32_t basicK = 0;
};

/// Whether GetMMConfig's matmul may have a bias.
struct MatmulBiasParams {
    bool enableBias = true;
};

/// Tuning for GetMMConfig.
struct MatmulFuncParams {
    bool intrinsicsCheck = false;
    bool enVecND2NZ = false;
    bool enableDoubleCache = false;
    bool enableL1CacheUB = false;
    uint32_t doMTE2Preload = 0;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableReuse = true;
    bool enableUBReuse = true;
};

namespace cubegroup::detail {

constexpr void Configure(MatmulConfig& config, const MatmulShapeParams& shape) {
    config.singleCoreM = shape.singleCoreM;
    config.singleCoreN = shape.singleCoreN;
    config.singleCoreK = shape.singleCoreK;
    config.basicM = shape.basicM;
    config.basicN = shape.basicN;
    config.basicK = shape.basicK;
}

constexpr void Configure(MatmulConfig& config, const MatmulBiasParams& bias) {
    config.enableSetBias = bias.enableBias;
}

constexpr void Configure(MatmulConfig& config, const MatmulFuncParams& tuning) {
    config.intrinsicsCheck = tuning.intrinsicsCheck;
    config.enVecND2NZ = tuning.enVecND2NZ;
    config.enableDoubleCache = tuning.enableDoubleCache;
    config.enableL1CacheUB = tuning.enableL1CacheUB;
    config.doMTE2Preload = tuning.doMTE2Preload;
    config.iterateOrder = tuning.iterateOrder;
    config.scheduleType = tuning.scheduleType;
    config.enableReuse = tuning.enableReuse;
    config.enableUBReuse = tuning.enableUBReuse;
}

}  // namespace cubegroup::detail

/// A configuration of the given kind, with any of the Params structs above, in any order.
template <MatmulConfigMode configMode, class... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params) {
    MatmulConfig config;
    config.doNorm = configMode == MatmulConfigMode::CONFIG_NORM;
    config.doMultiDataLoad = configMode == MatmulConfigMode::CONFIG_MDL;
    config.doSpecialMDL = configMode == MatmulConfigMode::CONFIG_SPECIALMDL;
    config.doIBShareNorm = configMode == MatmulConfigMode::CONFIG_IBSHARE;
    (cubegroup::detail::Configure(config, params), ...);
    return config;
}

/// The Norm configuration.
constexpr MatmulConfig GetNormalConfig(bool intrinsicsLimit = false, bool batchLoop = false, bool isVecND2NZ = false,
                                       BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool /*isMsgReuse*/ = true,
                                       IterateOrder iterateOrder = IterateOrder::UNDEF,
                                       ScheduleType scheduleType = ScheduleType::INNER_PRODUCT,
                                       bool enUnitFlag = true) {
    MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(
        MatmulFuncParams{intrinsicsLimit, isVecND2NZ, false, false, 0, iterateOrder, scheduleType});
    config.isNBatch = batchLoop;
    config.batchMode = bmmMode;
    config.enUnitFlag = enUnitFlag;
    return config;
}

/// The multi-data-load (MDL) configuration.
constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false, uint32_t doMTE2Preload = 0,
                                    bool isVecND2NZ = false, bool /*isPerTensor*/ = false,
                                    bool /*hasAntiQuantOffset*/ = false, bool enUnitFlag = false) {
    MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(
        MatmulFuncParams{intrinsicsLimit, isVecND2NZ, false, false, doMTE2Preload});
    config.isNBatch = batchLoop;
    config.enUnitFlag = enUnitFlag;
    return config;
}

/// The configuration for a constant base block.
constexpr MatmulConfig GetBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK, bool intrinsicsLimit = false) {
    MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{0, 0, 0, basicM, basicN, basicK},
                                                                     MatmulFuncParams{intrinsicsLimit});
    config.doNorm = false;
    config.doBasicBlock = true;
    return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetMMConfig<MatmulConfigMode::CONFIG_IBSHARE>();

/// A tiling fixed at compile time, used as CFG. A field of -1 is left to the tiling given at run time.
struct MatmulApiStaticTiling {
#define CUBEGROUP_TILING_FIELD(name) int32_t name = -1;
    CUBEGROUP_FOR_EACH_TILING_FIELD(CUBEGROUP_TILING_FIELD)
#undef CUBEGROUP_TILING_FIELD
    MatmulConfig cfg = CFG_NORM;
};

// NOLINTEND(readability-identifier-naming)

namespace AscendC {

using ::CFG_IBSHARE_NORM;
using ::CFG_MDL;
using ::CFG_NORM;
using ::GetBasicConfig;
using ::GetMDLConfig;
using ::GetMMConfig;
using ::GetNormalConfig;
using ::MatmulApiStaticTiling;
using ::MatmulConfig;
using ::MatmulConfigMode;
using ::MatmulShapeParams;

/// The constant tiling for a configuration with a shape. It keeps one block of A and of B in L1, twice if they fit.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& mmCFG, int32_t l1Size = 512 * 1024) {
    constexpr cubegroup::LocalCapacities kStores = cubegroup::CapacitiesOf(cubegroup::Arch::Ascend910B);
    const auto constant = [](uint32_t value) { return value > 0 ? static_cast<int32_t>(value) : -1; };
    const auto copies = [](uint64_t bytes, uint64_t capacity) { return 2 * bytes <= capacity ? 2 : 1; };
    const uint64_t blockA = uint64_t{mmCFG.basicM} * mmCFG.basicK * sizeof(typename A_TYPE::T);
    const uint64_t blockB = uint64_t{mmCFG.basicN} * mmCFG.basicK * sizeof(typename B_TYPE::T);
    MatmulApiStaticTiling tiling;
    tiling.cfg = mmCFG;
    tiling.singleCoreM = constant(mmCFG.singleCoreM);
    tiling.singleCoreN = constant(mmCFG.singleCoreN);
    tiling.singleCoreK = constant(mmCFG.singleCoreK);
    tiling.baseM = constant(mmCFG.basicM);
    tiling.baseN = constant(mmCFG.basicN);
    tiling.baseK = constant(mmCFG.basicK);
    tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = 1;
    tiling.depthA1 = tiling.depthB1 = copies(blockA + blockB + kStores.biasTable, static_cast<uint64_t>(l1Size));
    tiling.dbL0A = copies(blockA, kStores.l0a);
    tiling.dbL0B = copies(blockB, kStores.l0b);
    tiling.dbL0C = 1;
    return tiling;
}

}  // namespace AscendC
