// The host's side of the normalisations. Each takes some rows in a round, in a few buffers of floats.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "high_level/rows/host_sizes.h"

namespace cubegroup::detail {
namespace {

constexpr uint32_t kFloatsInBlock = kBlockBytes / sizeof(float);

/// How many rows a round takes, and where the last round begins.
struct Rounds {
    uint32_t rowsInRound;
    uint32_t count;
    uint32_t tailRows;

    uint32_t TailStart() const { return rowsInRound * count; }
};

/// The scratch of a normalisation: `fixedFloats`, and then `buffers` of some rows each.
struct RoundPlan {
    uint32_t rows;
    uint32_t columns;
    uint32_t buffers;
    uint32_t fixedFloats;
    uint32_t rowUnit = 1;  ///< A round takes a multiple of this many.

    uint64_t RowBytes() const { return uint64_t{buffers} * RoundUp(columns, kFloatsInBlock) * sizeof(float); }
    uint64_t BytesFor(uint32_t count) const { return fixedFloats * sizeof(float) + count * RowBytes(); }
    ScratchRange Range() const { return {BytesFor(rowUnit), BytesFor(rows)}; }

    /// A round has no rows if the scratch is too small.
    Rounds Within(uint64_t bytes) const {
        if (bytes < BytesFor(rowUnit) || rows == 0 || columns == 0) {
            return {0, 0, 0};
        }
        const uint64_t fitting = (bytes - BytesFor(0)) / RowBytes() / rowUnit * rowUnit;
        const auto taken = static_cast<uint32_t>(std::min<uint64_t>(fitting, rows));
        return {taken, rows / taken, rows % taken};
    }
};

struct BshShape {
    uint32_t b;
    uint32_t s;
    uint32_t h;
    uint32_t originalH;

    uint32_t Rows() const { return b * s; }
    bool IsBasicBlock() const {
        constexpr uint32_t kTooManyColumns = 2048;
        return Rows() % kBasicBlockRows == 0 && h % kBasicBlockColumns == 0 && h < kTooManyColumns && originalH == h;
    }

    template <class Tiling>
    void StoreIn(Tiling& tiling) const {
        tiling = {};
        tiling.bLength = b;
        tiling.sLength = s;
        tiling.hLength = h;
        tiling.originalHLength = originalH;
    }
};

/// From {B, S, H}, or from {B, S, H with its padding, H}.
BshShape BshOf(const char* name, const AscendC::TensorShape& shape) {
    const HostArguments arguments(name);
    std::vector<int64_t> given = shape.GetDims();
    const bool hasOriginal = given.size() == 4;
    const int64_t original = given.empty() ? 0 : given.back();
    given.resize(given.size() - (hasOriginal ? 1 : 0));
    const std::vector<uint32_t> extents = arguments.Extents(AscendC::TensorShape(given), 3);
    if (original < 0 || original > extents[2]) {
        arguments.Refuse(fmt::format("H is {}, and {} with its padding", original, extents[2]));
    }
    return {extents[0], extents[1], extents[2], static_cast<uint32_t>(original)};
}

/// For the functions that return false. Nothing unless both are {B, S, H}, with rows of whole blocks.
std::optional<BshShape> FindBsh(const AscendC::TensorShape& shape, const AscendC::TensorShape& original,
                                uint32_t typeSize, bool isBasicBlock) {
    const auto isUsable = [](const AscendC::TensorShape& given) {
        const std::vector<int64_t> extents = given.GetDims();
        return extents.size() == 3 &&
               std::ranges::all_of(extents, [](int64_t extent) { return extent > 0 && extent < (1 << 20); }) &&
               given.GetShapeSize() <= UINT32_MAX;
    };
    if (!isUsable(shape) || !isUsable(original) || original.GetDim(2) > shape.GetDim(2) ||
        (typeSize != sizeof(half) && typeSize != sizeof(float))) {
        return std::nullopt;
    }
    const auto extent = [](const AscendC::TensorShape& of, size_t axis) {
        return static_cast<uint32_t>(of.GetDim(axis));
    };
    const BshShape bsh{extent(shape, 0), extent(shape, 1), extent(shape, 2), extent(original, 2)};
    return isBasicBlock && !bsh.IsBasicBlock() ? std::nullopt : std::optional(bsh);
}

/// Three buffers, of which a float source can be one, and the means and the variances as floats.
RoundPlan PlanWithMoments(uint32_t rows, uint32_t columns, uint32_t typeSize, bool isReuseSource,
                          uint32_t rowUnit = 1) {
    const uint32_t buffers = isReuseSource && typeSize == sizeof(float) ? 2 : 3;
    return {rows, columns, buffers, 2 * RoundUp(rows, 2 * kFloatsInBlock), rowUnit};
}

/// The places of the buffers, in floats.
template <class Tiling>
void StoreBuffers(const RoundPlan& plan, const Rounds& rounds, uint32_t scratchBytes, Tiling& tiling) {
    tiling.meanVarSize = plan.rows;
    tiling.tmpBufSize = scratchBytes / static_cast<uint32_t>(sizeof(float));
    tiling.oneTmpSize = rounds.rowsInRound * plan.columns;
    tiling.firstTmpStartPos = plan.fixedFloats;
    tiling.secondTmpStartPos = tiling.firstTmpStartPos + tiling.oneTmpSize;
    tiling.thirdTmpStartPos = tiling.secondTmpStartPos + tiling.oneTmpSize;
    tiling.varianceTmpTensorPos = plan.fixedFloats / 2;
    tiling.loopRound = rounds.count;
    tiling.inputTailSize = rounds.tailRows * plan.columns;
    tiling.inputTailPos = rounds.TailStart() * plan.columns;
    tiling.meanVarTailSize = rounds.tailRows;
    tiling.meanVarTailPos = rounds.TailStart();
}

/// The fields that all but BatchNorm have.
template <class Tiling>
Rounds StoreRounds(const RoundPlan& plan, uint32_t scratchBytes, Tiling& tiling) {
    const Rounds rounds = plan.Within(scratchBytes);
    StoreBuffers(plan, rounds, scratchBytes, tiling);
    tiling.inputXSize = plan.rows * plan.columns;
    tiling.numberOfTmpBuf = plan.buffers;
    tiling.varianceTmpTensorSize = plan.fixedFloats / 2;
    tiling.inputRoundSize = tiling.oneTmpSize;
    tiling.meanVarRoundSize = rounds.rowsInRound;
    if constexpr (requires { tiling.bshCurLength; }) {
        tiling.meanTmpTensorSize = plan.fixedFloats / 2;
        tiling.bshCurLength = tiling.oneTmpSize;
        tiling.bsCurLength = rounds.rowsInRound;
    }
    return rounds;
}

float ReciprocalOf(uint32_t count) {
    return 1 / static_cast<float>(count);
}

/// The numbers of buffers are those in the vendor's header.
RoundPlan PlanLayerNormGrad(const BshShape& shape, uint32_t typeSize, bool isReuseSource) {
    const uint32_t floatBuffers = isReuseSource ? 4 : 6;
    return {shape.Rows(), shape.h, typeSize == sizeof(float) ? floatBuffers : 9, 0};
}

RoundPlan PlanLayerNormGradBeta(const BshShape& shape, uint32_t typeSize, bool isReuseSource) {
    const uint32_t floatBuffers = isReuseSource ? 1 : 2;
    return {shape.Rows(), shape.h, typeSize == sizeof(float) ? floatBuffers : 4, 0};
}

/// The documents count the gradients' scratch in elements, and the vendor's example in bytes. One row fits either way.
Rounds GradientRounds(const RoundPlan& plan, uint32_t scratchSize) {
    return plan.Within(std::max<uint64_t>(scratchSize, plan.BytesFor(1)));
}

/// The chip takes eight rows at a time, and keeps gamma and beta as floats.
RoundPlan PlanSeparateRows(const char* name, const AscendC::TensorShape& shape, uint32_t typeSize) {
    const HostArguments arguments(name);
    const HostMatrix matrix = arguments.Matrix(shape);
    const auto rows = static_cast<uint32_t>(matrix.rows);
    const uint32_t columns = RoundUp(static_cast<uint32_t>(matrix.columns), arguments.Lanes(typeSize));
    return {rows, columns, 2, 2 * (RoundUp(rows, 2 * kFloatsInBlock) + columns), std::clamp(rows, 1U, kBasicBlockRows)};
}

RoundPlan PlanRmsNorm(const BshShape& shape, uint32_t typeSize, bool isBasicBlock) {
    // Beside the buffers, each row of a round has a sum.
    return {shape.Rows(), shape.h, typeSize == sizeof(float) ? 1U : 2U, RoundUp(shape.Rows(), kFloatsInBlock),
            isBasicBlock ? kBasicBlockRows : 1};
}

std::optional<RoundPlan> PlanDeepNorm(const std::optional<BshShape>& shape, uint32_t typeSize, bool isReuseSource,
                                      bool isBasicBlock) {
    constexpr uint32_t kLongestRow = 2040;
    if (!shape || shape->h > kLongestRow) {
        return std::nullopt;
    }
    return PlanWithMoments(shape->Rows(), shape->h, typeSize, isReuseSource, isBasicBlock ? kBasicBlockRows : 1);
}

/// Here a row is the B values of one feature. A round takes whole blocks of features.
std::optional<RoundPlan> PlanBatchNorm(const AscendC::TensorShape& shape, const AscendC::TensorShape& original,
                                       uint32_t typeSize, bool isBasicBlock) {
    const std::optional<BshShape> bsh = FindBsh(shape, original, typeSize, false);
    if (!bsh) {
        return std::nullopt;
    }
    const uint32_t features = bsh->s * bsh->h;
    const auto batches = static_cast<uint32_t>(original.GetDim(0));
    const uint32_t unit = isBasicBlock ? kBasicBlockColumns : static_cast<uint32_t>(kBlockBytes) / typeSize;
    if (features % unit != 0 || (isBasicBlock && !BshShape{batches, 1, features, features}.IsBasicBlock())) {
        return std::nullopt;
    }
    return PlanWithMoments(features, batches, typeSize, false, unit);
}

/// Here a row is one group of channels.
RoundPlan PlanGroupNorm(const char* name, const AscendC::TensorShape& shape, uint32_t typeSize, bool isReuseSource,
                        uint32_t groups, GroupNormTiling& tiling) {
    const HostArguments arguments(name);
    const std::vector<uint32_t> extents = arguments.Extents(shape, 4);
    if (groups == 0 || extents[1] % groups != 0) {
        arguments.Refuse(fmt::format("{} groups do not divide {} channels", groups, extents[1]));
    }
    tiling = {.n = extents[0], .c = extents[1], .hw = extents[2] * extents[3], .g = groups, .d = extents[1] / groups};
    tiling.hwAlignSize = RoundUp(tiling.hw, arguments.Lanes(typeSize));
    tiling.dhwAlignSize = tiling.d * tiling.hwAlignSize;
    tiling.factor = ReciprocalOf(tiling.d * tiling.hw);
    // A round takes whole samples.
    return PlanWithMoments(tiling.n * groups, tiling.dhwAlignSize, typeSize, isReuseSource, groups);
}

}  // namespace
}  // namespace cubegroup::detail

namespace AscendC {

using namespace cubegroup::detail;

void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                               uint32_t& minValue) {
    const BshShape shape = BshOf(__func__, srcShape);
    PlanWithMoments(shape.Rows(), shape.h, typeSize, isReuseSource).Range().Give(maxValue, minValue);
}

void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, LayerNormTiling& tiling) {
    const BshShape shape = BshOf(__func__, srcShape);
    shape.StoreIn(tiling);
    StoreRounds(PlanWithMoments(shape.Rows(), shape.h, typeSize, isReuseSource), stackBufferSize, tiling);
    tiling.lastDimValueBack = ReciprocalOf(shape.originalH);
}

void GetLayerNormNDTillingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                               bool isReuseSource, LayerNormTiling& tiling) {
    GetLayerNormNDTilingInfo(srcShape, stackBufferSize, typeSize, isReuseSource, tiling);
}

void GetLayerNormGradMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                   uint32_t& maxValue, uint32_t& minValue) {
    PlanLayerNormGrad(BshOf(__func__, srcShape), typeSize, isReuseSource).Range().Give(maxValue, minValue);
}

void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                  bool isReuseSource, LayerNormGradTiling& tiling) {
    const BshShape shape = BshOf(__func__, srcShape);
    const Rounds rounds = GradientRounds(PlanLayerNormGrad(shape, typeSize, isReuseSource), stackBufferSize);
    shape.StoreIn(tiling);
    tiling.stackBufferSize = stackBufferSize;
    tiling.oneCalSize = rounds.rowsInRound * shape.h;
    tiling.nohCalSize = rounds.rowsInRound;
    tiling.loopNum = rounds.count;
    tiling.tailSize = rounds.tailRows * shape.h;
    tiling.nohTailSize = rounds.tailRows;
    tiling.lastDimValueBack = std::bit_cast<uint32_t>(ReciprocalOf(shape.originalH));
    tiling.lastDimValueBackMulTwo = std::bit_cast<uint32_t>(2 * ReciprocalOf(shape.originalH));
}

void GetLayerNormGradBetaMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                       uint32_t& maxValue, uint32_t& minValue) {
    PlanLayerNormGradBeta(BshOf(__func__, srcShape), typeSize, isReuseSource).Range().Give(maxValue, minValue);
}

void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                      bool isReuseSource, LayerNormGradBetaTiling& tiling) {
    const BshShape shape = BshOf(__func__, srcShape);
    const RoundPlan plan = PlanLayerNormGradBeta(shape, typeSize, isReuseSource);
    const Rounds rounds = GradientRounds(plan, stackBufferSize);
    shape.StoreIn(tiling);
    tiling.stackBufferSize = stackBufferSize;
    tiling.bsLength = shape.Rows();
    tiling.bshLength = shape.Rows() * shape.h;
    tiling.numberOfTmpBuf = plan.buffers;
    tiling.bsCurLength = rounds.rowsInRound;
    tiling.oneCalSize = tiling.bshCurLength = rounds.rowsInRound * shape.h;
    tiling.loopRound = rounds.count;
    tiling.bsTailSize = rounds.tailRows;
    tiling.inputTailSize = rounds.tailRows * shape.h;
    tiling.inputTailPos = rounds.TailStart() * shape.h;
}

void GetLayerNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/,
                               bool /*isComputeRstd*/, bool /*isOnlyOutput*/, uint32_t& maxValue, uint32_t& minValue) {
    PlanSeparateRows(__func__, srcShape, typeSize).Range().Give(maxValue, minValue);
}

void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool /*isReuseSource*/, bool /*isComputeRstd*/, LayerNormSeparateTiling& tiling) {
    const RoundPlan plan = PlanSeparateRows(__func__, srcShape, typeSize);
    tiling = {.aLength = plan.rows, .rLength = static_cast<uint32_t>(HostArguments(__func__).Matrix(srcShape).columns)};
    tiling.aCurLength = StoreRounds(plan, stackBufferSize, tiling).rowsInRound;
    tiling.arCurLength = tiling.oneTmpSize;
    tiling.rValueBack = ReciprocalOf(tiling.rLength);
}

void GetNormalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSizeU*/, uint32_t typeSizeT,
                               bool /*isReuseSource*/, bool /*isComputeRstd*/, bool /*isOnlyOutput*/,
                               uint32_t& maxValue, uint32_t& minValue) {
    PlanSeparateRows(__func__, srcShape, typeSizeT).Range().Give(maxValue, minValue);
}

bool GetRmsNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue,
                             bool isBasicBlock) {
    const std::optional<BshShape> shape = FindBsh(srcShape, srcShape, typeSize, isBasicBlock);
    if (shape) {
        PlanRmsNorm(*shape, typeSize, isBasicBlock).Range().Give(maxValue, minValue);
    }
    return shape.has_value();
}

bool GetRmsNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferByteSize,
                          uint32_t typeSize, RmsNormTiling& tiling, bool isBasicBlock) {
    const std::optional<BshShape> shape = FindBsh(srcShape, originSrcShape, typeSize, isBasicBlock);
    if (!shape || shape->h * typeSize % kBlockBytes != 0) {
        return false;
    }
    const Rounds rounds = PlanRmsNorm(*shape, typeSize, isBasicBlock).Within(stackBufferByteSize);
    shape->StoreIn(tiling);
    tiling.reciprocalOfHLength = ReciprocalOf(shape->originalH);
    tiling.mainBsLength = rounds.rowsInRound;
    tiling.mainBsLengthAlign = RoundUp(rounds.rowsInRound, kFloatsInBlock);
    tiling.mainBshLength = rounds.rowsInRound * shape->h;
    tiling.loopRound = rounds.count;
    tiling.inputTailPos = rounds.TailStart() * shape->h;
    tiling.tailBsLength = rounds.tailRows;
    tiling.tailBshLength = rounds.tailRows * shape->h;
    return rounds.rowsInRound != 0;
}

bool GetDeepNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, bool isBasicBlock,
                              uint32_t& maxValue, uint32_t& minValue) {
    const auto plan =
        PlanDeepNorm(FindBsh(srcShape, srcShape, typeSize, isBasicBlock), typeSize, isReuseSource, isBasicBlock);
    if (plan) {
        plan->Range().Give(maxValue, minValue);
    }
    return plan.has_value();
}

bool GetDeepNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t stackBufferSize,
                           uint32_t typeSize, bool isReuseSource, bool isBasicBlock, DeepNormTiling& tiling) {
    const std::optional<BshShape> shape = FindBsh(srcShape, originSrcShape, typeSize, isBasicBlock);
    const std::optional<RoundPlan> plan = PlanDeepNorm(shape, typeSize, isReuseSource, isBasicBlock);
    if (!shape || !plan || shape->h * typeSize % kBlockBytes != 0) {
        return false;
    }
    shape->StoreIn(tiling);
    tiling.lastDimValueBack = ReciprocalOf(shape->originalH);
    return StoreRounds(*plan, stackBufferSize, tiling).rowsInRound != 0;
}

bool GetBatchNormMaxMinTmpSize(const TensorShape& srcShape, const TensorShape& originSrcShape, uint32_t typeSize,
                               bool /*isReuseSource*/, uint32_t& maxValue, uint32_t& minValue, bool isBasicBlock) {
    const std::optional<RoundPlan> plan = PlanBatchNorm(srcShape, originSrcShape, typeSize, isBasicBlock);
    if (plan) {
        plan->Range().Give(maxValue, minValue);
    }
    return plan.has_value();
}

bool GetBatchNormNDTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                              uint32_t stackBufferByteSize, uint32_t typeSize, bool /*isReuseSource*/,
                              BatchNormTiling& tiling, bool isBasicBlock) {
    const std::optional<RoundPlan> plan = PlanBatchNorm(srcShape, originSrcShape, typeSize, isBasicBlock);
    if (!plan) {
        return false;
    }
    const Rounds rounds = plan->Within(stackBufferByteSize);
    tiling = {.originalBLength = plan->columns};
    StoreBuffers(*plan, rounds, stackBufferByteSize, tiling);
    tiling.bshCurLength = tiling.oneTmpSize;
    tiling.shCurLength = rounds.rowsInRound;
    tiling.firstDimValueBack = ReciprocalOf(plan->columns);
    return rounds.rowsInRound != 0;
}

void GetGroupNormMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t groupNum,
                               uint32_t& maxValue, uint32_t& minValue) {
    GroupNormTiling unused;
    PlanGroupNorm(__func__, srcShape, typeSize, isReuseSource, groupNum, unused).Range().Give(maxValue, minValue);
}

void GetGroupNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, uint32_t groupNum, GroupNormTiling& tiling) {
    StoreRounds(PlanGroupNorm(__func__, srcShape, typeSize, isReuseSource, groupNum, tiling), stackBufferSize, tiling);
}

}  // namespace AscendC
