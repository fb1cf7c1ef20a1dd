// The host's side of the softmax family.
#include <algorithm>

#include "high_level/rows/host_sizes.h"

namespace cubegroup::detail {
namespace {

/// A softmax's rows, and the scratch for each.
struct SoftmaxPlan {
    SoftmaxPlan(const char* name, const AscendC::TensorShape& shape, uint32_t statisticBytes, uint32_t rowCopies = 1,
                uint32_t statistics = 1) {
        const HostArguments arguments(name);
        const HostMatrix matrix = arguments.Matrix(shape);
        rows = static_cast<uint32_t>(matrix.rows);
        scratch = {static_cast<uint32_t>(matrix.columns), arguments.Lanes(statisticBytes), rowCopies, statistics};
    }

    uint32_t Least(bool isBasicBlock = false) const {
        return ScratchBytes((isBasicBlock ? std::clamp(rows, 1U, kBasicBlockRows) : 1) * scratch.RowBytes());
    }
    uint32_t Most() const { return ScratchBytes(std::max(rows, 1U) * scratch.RowBytes()); }

    template <class Tiling>
    void Split(uint32_t scratchBytes, Tiling& tiling) const {
        tiling = SplitSoftmaxRows<Tiling>(rows, scratch, scratchBytes);
    }

    uint32_t rows;
    SoftmaxScratch scratch;
};

SoftmaxPlan PlanFlash(const char* name, const AscendC::TensorShape& shape, uint32_t typeSize, bool isUpdate) {
    return isUpdate ? SoftmaxPlan(name, shape, typeSize, 2, 4) : SoftmaxPlan(name, shape, typeSize);
}

SoftmaxPlan PlanFlashV2(const char* name, const AscendC::TensorShape& shape, uint32_t dataBytes,
                        uint32_t statisticBytes, bool withoutBroadcast) {
    SoftmaxPlan plan(name, shape, statisticBytes);
    plan.scratch = FlashV2Scratch(plan.scratch.columns, dataBytes, statisticBytes, withoutBroadcast);
    return plan;
}

SoftmaxPlan PlanFlashV3(const char* name, const AscendC::TensorShape& shape, uint32_t statisticBytes) {
    return {name, shape, statisticBytes, 2, 5};
}

/// Halves need a float copy of each source, beside their product.
SoftmaxPlan PlanSoftmaxGrad(const char* name, const AscendC::TensorShape& shape, uint32_t typeSize) {
    return typeSize < sizeof(float) ? SoftmaxPlan(name, shape, typeSize, 3, 2)
                                    : SoftmaxPlan(name, shape, typeSize, 1, 2);
}

}  // namespace
}  // namespace cubegroup::detail

namespace AscendC {

using namespace cubegroup::detail;

uint32_t GetSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
    return SoftmaxPlan(__func__, srcShape, dataTypeSize).Most();
}

uint32_t GetSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
    return SoftmaxPlan(__func__, srcShape, dataTypeSize).Least();
}

void SoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                       SoftMaxTiling& tiling) {
    SoftmaxPlan(__func__, srcShape, dataTypeSize).Split(localWorkSpaceSize, tiling);
}

bool IsBasicBlockInSoftMax(const SoftMaxTiling& tiling, uint32_t dataTypeSize) {
    constexpr uint32_t kTooManyColumns = 2048;
    constexpr uint32_t kBlocksInRepeat = 8;
    return tiling.splitM != 0 && tiling.splitM % kBasicBlockRows == 0 && tiling.tailM % kBasicBlockRows == 0 &&
           tiling.srcK % kBasicBlockColumns == 0 && tiling.srcK < kTooManyColumns &&
           tiling.srcK >= kBlocksInRepeat * HostArguments(__func__).Lanes(dataTypeSize);
}

uint32_t GetLogSoftMaxMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
    return SoftmaxPlan(__func__, srcShape, dataTypeSize).Most();
}

uint32_t GetLogSoftMaxMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isReuseSource*/) {
    return SoftmaxPlan(__func__, srcShape, dataTypeSize).Least();
}

void LogSoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                          LogSoftMaxTiling& tiling) {
    SoftmaxPlan(__func__, srcShape, dataTypeSize).Split(localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxFlashMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                   bool /*isReuseSource*/) {
    return PlanFlash(__func__, srcShape, dataTypeSize, isUpdate).Most();
}

uint32_t GetSoftMaxFlashMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool isUpdate,
                                   bool /*isReuseSource*/) {
    return PlanFlash(__func__, srcShape, dataTypeSize, isUpdate).Least();
}

void SoftMaxFlashTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                            SoftMaxTiling& tiling, bool isUpdate) {
    PlanFlash(__func__, srcShape, dataTypeSize, isUpdate).Split(localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxFlashV2MaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                     bool /*isUpdate*/, bool /*isBasicBlock*/, bool isFlashOutputBrc) {
    return PlanFlashV2(__func__, srcShape, dataTypeSize1, dataTypeSize2, isFlashOutputBrc).Most();
}

/// Statistics that are not broadcast begin on a block only for whole groups of eight rows.
uint32_t GetSoftMaxFlashV2MinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                     bool /*isUpdate*/, bool isBasicBlock, bool isFlashOutputBrc) {
    return PlanFlashV2(__func__, srcShape, dataTypeSize1, dataTypeSize2, isFlashOutputBrc)
        .Least(isBasicBlock || isFlashOutputBrc);
}

void SoftMaxFlashV2TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, SoftMaxTiling& tiling, bool /*isUpdate*/,
                              bool /*isBasicBlock*/, bool isFlashOutputBrc) {
    PlanFlashV2(__func__, srcShape, dataTypeSize1, dataTypeSize2, isFlashOutputBrc).Split(localWorkSpaceSize, tiling);
}

void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& srcShape, uint32_t /*dataTypeSize1*/, uint32_t dataTypeSize2,
                                    uint32_t& maxValue, uint32_t& minValue, bool /*isUpdate*/, bool isBasicBlock) {
    const SoftmaxPlan plan = PlanFlashV3(__func__, srcShape, dataTypeSize2);
    ScratchRange{plan.Least(isBasicBlock), plan.Most()}.Give(maxValue, minValue);
}

void SoftMaxFlashV3TilingFunc(const TensorShape& srcShape, uint32_t /*dataTypeSize1*/, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, SoftMaxTiling& tiling, bool /*isUpdate*/,
                              bool /*isBasicBlock*/) {
    PlanFlashV3(__func__, srcShape, dataTypeSize2).Split(localWorkSpaceSize, tiling);
}

uint32_t GetSoftMaxGradMaxTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isFront*/,
                                  bool /*isReuseSource*/) {
    return PlanSoftmaxGrad(__func__, srcShape, dataTypeSize).Most();
}

uint32_t GetSoftMaxGradMinTmpSize(const TensorShape& srcShape, uint32_t dataTypeSize, bool /*isFront*/,
                                  bool /*isReuseSource*/) {
    return PlanSoftmaxGrad(__func__, srcShape, dataTypeSize).Least();
}

void SoftMaxGradTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                           SoftMaxTiling& tiling, bool /*isFront*/) {
    PlanSoftmaxGrad(__func__, srcShape, dataTypeSize).Split(localWorkSpaceSize, tiling);
}

}  // namespace AscendC
