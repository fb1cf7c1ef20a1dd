// A matmul's compile-time configuration.
//
// Much of it tunes the chip's data movement and leaves the result alone. docs/matmul.md lists the fields that count.
// The order of the fields is the vendor's, since kernels initialise them by position and by name.
#pragma once

#include <algorithm>
#include <cstdint>

#include "cubegroup/base/arch.h"
#include "cubegroup/base/chip.h"
#include "cubegroup/base/int4.h"
#include "cubegroup/tiling/cube_tiling.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

enum class BatchMode : int32_t { NONE = 0, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum class IterateOrder : int32_t { ORDER_M = 0, ORDER_N, UNDEF };
enum class ScheduleType : int32_t { INNER_PRODUCT = 0, OUTER_PRODUCT };
enum class MatmulConfigMode : int32_t { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum BatchOutMode : int32_t { SINGLE_BATCH = 0, MULTI_BATCH, DYNAMIC };

/// A bit for each kind of Iterate call that the kernel makes.
enum IterateMode : uint8_t {
    ITERATE_MODE_NORMAL = 1,
    ITERATE_MODE_ALL = 2,
    ITERATE_MODE_BATCH = 4,
    ITERATE_MODE_N_BATCH = 8,
    ITERATE_MODE_DEFAULT = 0xff
};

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
    bool doSpecialBasicBlock = false;
    uint32_t doMTE2Preload = 0;
    uint32_t singleCoreM = 0;
    uint32_t singleCoreN = 0;
    uint32_t singleCoreK = 0;
    uint32_t stepM = 0;
    uint32_t stepN = 0;
    uint32_t baseMN = 0;
    uint32_t singleCoreMN = 0;
    bool enUnitFlag = true;
    bool isPerTensor = false;
    bool hasAntiQuantOffset = false;
    bool doIBShareNorm = false;
    bool doSpecialMDL = false;
    bool enableInit = true;
    BatchMode batchMode = BatchMode::NONE;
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
    bool intraBlockPartSum = false;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableDoubleCache = false;
    bool isBiasBatch = true;
    bool enableStaticPadZeros = false;
    bool isPartialOutput = false;
    bool enableMixDualMaster = false;
    bool isA2B2Shared = false;
    bool isEnableChannelSplit = false;
    bool enableKdimReorderLoad = false;
    bool isCO1Shared = false;
    uint32_t sharedCO1BufferSize = 64 * 1024;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
    bool enableL1BankConflictOptimise = false;
    bool enableRelu = false;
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
    bool enableSetBias = true;
    bool enableBias = true;  ///< cubegroup's own name for the same. Either turns the bias off.
};

/// For a B of int8_t beside an A of half, which neither architecture has.
struct MatmulQuantParams {
    bool isPerTensor = false;
    bool hasAntiQuantOffset = false;
};

/// How GetMMConfig's matmul computes batches.
struct MatmulBatchParams {
    bool isNBatch = false;
    BatchMode batchMode = BatchMode::NONE;
    bool isBiasBatch = true;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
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
    bool isPartialOutput = false;
    bool isA2B2Shared = false;
    bool isEnableChannelSplit = false;
    bool enableKdimReorderLoad = false;
    bool enableL1BankConflictOptimise = false;
    bool enableRelu = false;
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
    config.enableSetBias = bias.enableSetBias && bias.enableBias;
}

constexpr void Configure(MatmulConfig& config, const MatmulQuantParams& quant) {
    config.isPerTensor = quant.isPerTensor;
    config.hasAntiQuantOffset = quant.hasAntiQuantOffset;
}

constexpr void Configure(MatmulConfig& config, const MatmulBatchParams& batch) {
    config.isNBatch = batch.isNBatch;
    config.batchMode = batch.batchMode;
    config.isBiasBatch = batch.isBiasBatch;
    config.bmmOutMode = batch.bmmOutMode;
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
    config.isPartialOutput = tuning.isPartialOutput;
    config.isA2B2Shared = tuning.isA2B2Shared;
    config.isEnableChannelSplit = tuning.isEnableChannelSplit;
    config.enableKdimReorderLoad = tuning.enableKdimReorderLoad;
    config.enableL1BankConflictOptimise = tuning.enableL1BankConflictOptimise;
    config.enableRelu = tuning.enableRelu;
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
                                       BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool isMsgReuse = true,
                                       IterateOrder iterateOrder = IterateOrder::UNDEF,
                                       ScheduleType scheduleType = ScheduleType::INNER_PRODUCT, bool enUnitFlag = true,
                                       bool enableMixDualMaster = false, BatchOutMode bmmOutMode = SINGLE_BATCH) {
    return {.doNorm = true,
            .intrinsicsCheck = intrinsicsLimit,
            .isNBatch = batchLoop,
            .enVecND2NZ = isVecND2NZ,
            .enUnitFlag = enUnitFlag,
            .batchMode = bmmMode,
            .enableReuse = isMsgReuse,
            .iterateOrder = iterateOrder,
            .scheduleType = scheduleType,
            .enableMixDualMaster = enableMixDualMaster,
            .bmmOutMode = bmmOutMode};
}

/// The multi-data-load (MDL) configuration.
constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false, uint32_t doMTE2Preload = 0,
                                    bool isVecND2NZ = false, bool isPerTensor = false, bool hasAntiQuantOffset = false,
                                    bool enUnitFlag = false, bool isMsgReuse = true, bool enableUBReuse = true,
                                    bool enableL1CacheUB = false, bool enableMixDualMaster = false,
                                    bool enableKdimReorderLoad = false, bool enableL1BankConflictOptimise = false) {
    return {.doMultiDataLoad = true,
            .intrinsicsCheck = intrinsicsLimit,
            .isNBatch = batchLoop,
            .enVecND2NZ = isVecND2NZ,
            .doMTE2Preload = doMTE2Preload,
            .enUnitFlag = enUnitFlag,
            .isPerTensor = isPerTensor,
            .hasAntiQuantOffset = hasAntiQuantOffset,
            .enableReuse = isMsgReuse,
            .enableUBReuse = enableUBReuse,
            .enableL1CacheUB = enableL1CacheUB,
            .enableMixDualMaster = enableMixDualMaster,
            .enableKdimReorderLoad = enableKdimReorderLoad,
            .enableL1BankConflictOptimise = enableL1BankConflictOptimise};
}

/// MDL with a stepN of up to 2 when L1 does not hold all of K.
constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                           uint32_t doMTE2Preload = 0, bool isVecND2NZ = false,
                                           bool isPerTensor = false, bool hasAntiQuantOffset = false) {
    MatmulConfig config =
        GetMDLConfig(intrinsicsLimit, batchLoop, doMTE2Preload, isVecND2NZ, isPerTensor, hasAntiQuantOffset);
    config.doMultiDataLoad = false;
    config.doSpecialMDL = true;
    return config;
}

/// The configuration in which a block's AIVs share A or B in L1.
constexpr MatmulConfig GetIBShareNormConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                            bool isVecND2NZ = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool isDoubleCache = false, bool enUnitFlag = true) {
    return {.intrinsicsCheck = intrinsicsLimit,
            .isNBatch = batchLoop,
            .enVecND2NZ = isVecND2NZ,
            .enUnitFlag = enUnitFlag,
            .doIBShareNorm = true,
            .batchMode = bmmMode,
            .enableDoubleCache = isDoubleCache};
}

/// The configuration for a constant base block.
constexpr MatmulConfig GetBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK, bool intrinsicsLimit = false,
                                      bool batchLoop = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1) {
    return {.doBasicBlock = true,
            .basicM = basicM,
            .basicN = basicN,
            .basicK = basicK,
            .intrinsicsCheck = intrinsicsLimit,
            .isNBatch = batchLoop,
            .batchMode = bmmMode};
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);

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
using ::GetIBShareNormConfig;
using ::GetMDLConfig;
using ::GetMMConfig;
using ::GetNormalConfig;
using ::GetSpecialMDLConfig;
using ::MatmulApiStaticTiling;
using ::MatmulBatchParams;
using ::MatmulBiasParams;
using ::MatmulConfig;
using ::MatmulConfigMode;
using ::MatmulFuncParams;
using ::MatmulQuantParams;
using ::MatmulShapeParams;
using ::MM_CFG_BB;

/// The constant tiling for a configuration with a shape. It keeps one block of A and of B in L1, twice if they fit.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& mmCFG, int32_t l1Size = 512 * 1024) {
    constexpr cubegroup::LocalCapacities kStores =
        cubegroup::CapacitiesOf(__NPU_ARCH__ == 3510 ? cubegroup::Arch::Ascend950 : cubegroup::Arch::Ascend910B);
    const auto constant = [](uint32_t value) { return value > 0 ? static_cast<int32_t>(value) : -1; };
    const auto copies = [](uint64_t bytes, uint64_t capacity) { return 2 * bytes <= capacity ? 2 : 1; };
    const uint64_t blockA =
        cubegroup::detail::BytesOfElements<typename A_TYPE::T>(uint64_t{mmCFG.basicM} * mmCFG.basicK);
    const uint64_t blockB =
        cubegroup::detail::BytesOfElements<typename B_TYPE::T>(uint64_t{mmCFG.basicN} * mmCFG.basicK);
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
