#include "cubegroup/host/matmul_tiling.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "cubegroup/base/error.h"
#include "host/host_errors.h"

namespace matmul_tiling {
namespace {

using cubegroup::ElementType;
using cubegroup::Extents;

ElementType ElementTypeOf(DataType type) {
    switch (type) {
        case DataType::DT_FLOAT: return ElementType::Float;
        case DataType::DT_FLOAT16: return ElementType::Half;
        case DataType::DT_BF16:
        case DataType::DT_BFLOAT16: return ElementType::Bfloat16;
        case DataType::DT_INT8: return ElementType::Int8;
        case DataType::DT_INT4: return ElementType::Int4;
        case DataType::DT_INT32: return ElementType::Int32;
        default:
            throw cubegroup::UsageError(
                fmt::format("no tiling: cubegroup cannot multiply DataType {}", static_cast<int>(type)));
    }
}

/// The vendor's -1 is the tiler's 0.
Extents Requested(int32_t m, int32_t n, int32_t k) {
    return {std::max(m, 0), std::max(n, 0), std::max(k, 0)};
}

bool IsInUb(TPosition position) {
    return position == TPosition::VECIN || position == TPosition::VECOUT || position == TPosition::VECCALC;
}

/// Programs try tilings and test the result, so a refusal does not fail them.
int32_t Refuse(const std::string& why) {
    cubegroup::detail::WarnOfHostCall(why);
    return -1;
}

}  // namespace

MatmulApiTilingBase::MatmulApiTilingBase() : MatmulApiTilingBase(platform_ascendc::PlatformAscendC(nullptr)) {}

MatmulApiTilingBase::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& ascendcPlatform)
    : chipBuffers_(cubegroup::CapacitiesOf(ascendcPlatform.Chip().arch)),
      chipCores_(static_cast<int>(ascendcPlatform.GetCoreNumAic())) {
    request_.target.buffers = chipBuffers_;
}

MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo& platform) : MatmulApiTilingBase() {
    const bool is950 = platform.socVersion == platform_ascendc::SocVersion::ASCEND950;
    chipBuffers_ = cubegroup::CapacitiesOf(is950 ? cubegroup::Arch::Ascend950 : cubegroup::Arch::Ascend910B);
    const auto limit = [](uint32_t& capacity, uint64_t given) {
        if (given > 0 && given < capacity) {
            capacity = static_cast<uint32_t>(given);
        }
    };
    limit(chipBuffers_.ub, platform.ubSize);
    limit(chipBuffers_.l1, platform.l1Size);
    limit(chipBuffers_.l0a, platform.l0ASize);
    limit(chipBuffers_.l0b, platform.l0BSize);
    limit(chipBuffers_.l0c, platform.l0CSize);
    request_.target.buffers = chipBuffers_;
}

int32_t MatmulApiTilingBase::SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans) {
    a_ = {pos, type, dataType, a_.axes};
    request_.target.transA = isTrans;
    return 0;
}

int32_t MatmulApiTilingBase::SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans) {
    b_ = {pos, type, dataType, b_.axes};
    request_.target.transB = isTrans;
    return 0;
}

int32_t MatmulApiTilingBase::SetCType(TPosition pos, CubeFormat type, DataType dataType) {
    c_ = {pos, type, dataType, c_.axes};
    return dataType == DataType::DT_INT4 ? Refuse("SetCType: C cannot be int4") : 0;
}

int32_t MatmulApiTilingBase::SetBiasType(TPosition /*pos*/, CubeFormat /*type*/, DataType dataType) {
    bias_ = dataType;
    return 0;
}

int32_t MatmulApiTilingBase::EnableBias(bool isBiasIn) {
    hasBias_ = isBiasIn;
    return 0;
}

int32_t MatmulApiTilingBase::SetShape(int32_t m, int32_t n, int32_t k) {
    if (std::min({m, n, k}) < -1 || m == 0 || n == 0 || k == 0) {
        return Refuse(fmt::format("SetShape({}, {}, {}): an extent is positive, or -1", m, n, k));
    }
    request_.shape = Requested(m, n, k);
    return 0;
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t orgM, int32_t orgN, int32_t orgKa, int32_t orgKb) {
    if (std::min({orgM, orgN, orgKa, orgKb}) <= 0) {
        return Refuse("SetOrgShape: each extent must be positive");
    }
    original_ = {orgM, orgN, orgKa};
    originalKb_ = orgKb;
    return 0;
}

int32_t MatmulApiTilingBase::SetFixSplit(int32_t baseMIn, int32_t baseNIn, int32_t baseKIn) {
    if ((baseMIn != -1 && (baseMIn <= 0 || baseMIn % 16 != 0)) ||
        (baseNIn != -1 && (baseNIn <= 0 || baseNIn % 16 != 0))) {
        return Refuse(fmt::format("SetFixSplit({}, {}): baseM and baseN are multiples of 16, or -1", baseMIn, baseNIn));
    }
    request_.base = Requested(baseMIn, baseNIn, baseKIn);
    return 0;
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1Size, int32_t l0CSize, int32_t ubSize, int32_t btSize) {
    if (std::min({l1Size, l0CSize, ubSize, btSize}) < -1) {
        return Refuse("SetBufferSpace: a size is a number of bytes, or -1");
    }
    // As an unsigned number, -1 is more than any store.
    cubegroup::LocalCapacities& buffers = request_.target.buffers;
    buffers.l1 = std::min(static_cast<uint32_t>(l1Size), chipBuffers_.l1);
    buffers.l0c = std::min(static_cast<uint32_t>(l0CSize), chipBuffers_.l0c);
    buffers.biasTable = std::min(static_cast<uint32_t>(btSize), chipBuffers_.biasTable);
    buffers.ub = std::min(static_cast<uint32_t>(ubSize), chipBuffers_.ub);
    return 0;
}

int32_t MatmulApiTilingBase::SetTraverse(MatrixTraverse traverse) {
    request_.iterateAlongN = traverse == MatrixTraverse::FIRSTN;
    hasTraverse_ = traverse != MatrixTraverse::NOSET;
    return 0;
}

void MatmulApiTilingBase::SetMatmulConfigParams(const MatmulConfigParams& configParams) {
    if (configParams.mmConfigType != 0 && configParams.mmConfigType != 1) {
        Refuse(fmt::format("SetMatmulConfigParams: mmConfigType is {}, and must be 0 or 1", configParams.mmConfigType));
    }
    schedule_ = configParams.scheduleType;
    if (configParams.traverse != MatrixTraverse::NOSET) {
        SetTraverse(configParams.traverse);
    }
}

int32_t MatmulApiTilingBase::SetMadType(MatrixMadType madType) {
    return madType == MatrixMadType::MXMODE ? Refuse("SetMadType: cubegroup has no MX matmul") : 0;
}

int32_t MatmulApiTilingBase::SetLayout(Matrix& matrix, const Axes& axes) {
    if (*std::min_element(axes.begin(), axes.end()) <= 0) {
        return Refuse("each axis of a batch's layout must be positive");
    }
    matrix.axes = axes;
    return 0;
}

int32_t MatmulApiTilingBase::SetBatchNum(int32_t batch) {
    if (batch <= 0) {
        return Refuse(fmt::format("SetBatchNum({}): the number of matrices must be positive", batch));
    }
    batchNum_ = batch;
    return 0;
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) {
    if (std::min({batchA, batchB, m, n, k}) <= 0) {
        return Refuse("SetBatchInfoForNormal: each count and extent must be positive");
    }
    batchNum_ = std::max(batchA, batchB);
    a_.axes = {batchA, m, 1, 1, k};
    b_.axes = {batchB, n, 1, 1, k};
    c_.axes = {batchNum_, m, 1, 1, n};
    return 0;
}

void MatmulApiTilingBase::ApplyTypes(cubegroup::TilingRequest& request) const {
    request.target.input = ElementTypeOf(a_.type);
    if (request.target.input != ElementTypeOf(b_.type) || request.target.input == ElementType::Int32) {
        throw cubegroup::UsageError(
            "no tiling: A and B must have one type, of half, bfloat16_t, float, int8_t and int4b_t");
    }
    if (hasBias_) {
        request.target.bias = ElementTypeOf(bias_);
    }
    if (c_.type == DataType::DT_INT32 && a_.type != DataType::DT_INT8 && a_.type != DataType::DT_INT4) {
        throw cubegroup::UsageError("no tiling: only integer inputs give an int32_t C");
    }
    // A piece of an NZ matrix begins on a strip.
    const auto strip = static_cast<int32_t>(8 * cubegroup::detail::kBlockBytes / ElementBitsOf(request.target.input));
    const auto align = [strip](int32_t& alignment) { alignment = std::lcm(std::max(alignment, 1), strip); };
    if (a_.format == CubeFormat::NZ) {
        align(request.target.transA ? request.alignment.m : request.alignment.k);
    }
    if (b_.format == CubeFormat::NZ) {
        align(request.target.transB ? request.alignment.k : request.alignment.n);
    }
}

void MatmulApiTilingBase::ApplyPlacement(cubegroup::TilingRequest& request) const {
    // A block of C must fit UB. The accumulators are 32 bits whatever C is.
    cubegroup::LocalCapacities& buffers = request.target.buffers;
    if (IsInUb(c_.position) && buffers.ub >= 1024 && (request.base.m == 0 || request.base.n == 0)) {
        const bool isWide = c_.type == DataType::DT_FLOAT || c_.type == DataType::DT_INT32;
        buffers.l0c = std::min(buffers.l0c, buffers.ub * (isWide ? 1 : 2));
    }
    request.allowsSeveralPiecesPerCore = true;
    // A kernel that takes its tiles into UB must count them to know their places. OUTER_PRODUCT needs groups.
    request.ungrouped = (hasTraverse_ || IsInUb(c_.position)) && schedule_ != ScheduleType::OUTER_PRODUCT;

    // A kernel loads a small input into L1 whole, so it is not cut among the cores.
    const auto keepWhole = [&](const Matrix& matrix, int32_t Extents::*axis) {
        const auto bytes =
            static_cast<uint64_t>(int64_t{request.shape.*axis} * request.shape.k) * SizeOf(request.target.input);
        if (matrix.position == TPosition::TSCM && request.singleCore.*axis == 0 && bytes <= buffers.l1 / 4) {
            request.singleCore.*axis = request.shape.*axis;
        }
    };
    keepWhole(a_, &Extents::m);
    keepWhole(b_, &Extents::n);
}

AscendC::tiling::TCubeTiling MatmulApiTilingBase::Plan() const {
    cubegroup::TilingRequest request = request_;
    Extents& shape = request.shape;
    shape = {shape.m > 0 ? shape.m : original_.m, shape.n > 0 ? shape.n : original_.n,
             shape.k > 0 ? shape.k : std::min(original_.k, originalKb_)};
    ApplyTypes(request);
    ApplyPlacement(request);
    AscendC::tiling::TCubeTiling t = cubegroup::PlanTiling(request);
    t.M = std::max(t.M, original_.m);
    t.N = std::max(t.N, original_.n);
    t.Ka = std::max(t.Ka, original_.k);
    t.Kb = std::max(t.Kb, originalKb_);
    t.BatchNum = batchNum_;
    std::tie(t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD) = std::tuple_cat(a_.axes);
    std::tie(t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD) = std::tuple_cat(b_.axes);
    std::tie(t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2) =
        std::tuple_cat(c_.axes);
    return t;
}

int64_t MatmulApiTilingBase::GetTiling(AscendC::tiling::TCubeTiling& tiling) {
    try {
        tiling = planned_ = Plan();
        return 0;
    } catch (const cubegroup::UsageError& error) {
        return Refuse(fmt::format("GetTiling: {}", error.what()));
    }
}

int32_t MultiCoreMatmulTiling::SetDim(int32_t dim) {
    if (dim <= 0) {
        return Refuse(fmt::format("SetDim({}): the number of cores must be positive", dim));
    }
    Request().target.cores = dim;
    return 0;
}

int32_t MultiCoreMatmulTiling::SetSingleShape(int32_t singleMIn, int32_t singleNIn, int32_t singleKIn) {
    Request().singleCore = Requested(singleMIn, singleNIn, singleKIn);
    return 0;
}

int32_t MultiCoreMatmulTiling::SetAlignSplit(int32_t alignM, int32_t alignN, int32_t alignK) {
    Request().alignment = Requested(alignM, alignN, alignK);
    return 0;
}

int32_t MultiCoreMatmulTiling::SetSingleRange(int32_t maxM, int32_t maxN, int32_t maxK, int32_t minM, int32_t minN,
                                              int32_t minK) {
    Request().largestSingleCore = Requested(maxM, maxN, maxK);
    Request().smallestSingleCore = Requested(minM, minN, minK);
    return 0;
}

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& shapeM, int32_t& shapeN, int32_t& shapeK) {
    shapeM = Planned().singleCoreM;
    shapeN = Planned().singleCoreN;
    shapeK = Planned().singleCoreK;
    return shapeM > 0 ? 0 : Refuse("GetSingleShape comes after GetTiling");
}

int32_t MatmulApiTilingBase::CountCores(int32_t& dim, int32_t& mDim, int32_t& nDim) const {
    const AscendC::tiling::TCubeTiling& tiling = Planned();
    if (tiling.usedCoreNum == 0) {
        return Refuse("GetCoreNum comes after GetTiling");
    }
    dim = tiling.usedCoreNum;
    mDim = cubegroup::detail::CeilDiv(request_.shape.m > 0 ? request_.shape.m : tiling.M, tiling.singleCoreM);
    nDim = cubegroup::detail::CeilDiv(request_.shape.n > 0 ? request_.shape.n : tiling.N, tiling.singleCoreN);
    return 0;
}

}  // namespace matmul_tiling
