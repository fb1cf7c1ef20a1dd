// TCubeTiling: how a matmul is divided among cores, and into the blocks that fit a core's buffers.
#pragma once

#include <cstdint>

// clang-format off
/// Applies X to each field of TCubeTiling, in the order of its bytes.
#define CUBEGROUP_FOR_EACH_TILING_FIELD(X) \
    X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) X(singleCoreM) X(singleCoreN) X(singleCoreK) X(baseM) X(baseN) X(baseK) \
    X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength) X(iterateOrder) X(shareMode) X(shareL1Size) \
    X(shareL0CSize) X(shareUbSize) X(batchM) X(batchN) X(singleBatchM) X(singleBatchN) X(stepKa) X(stepKb) \
    X(depthAL1CacheUB) X(depthBL1CacheUB) X(dbL0A) X(dbL0B) X(dbL0C) X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) \
    X(ALayoutInfoG) X(ALayoutInfoD) X(BLayoutInfoB) X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD) \
    X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) X(CLayoutInfoG) X(CLayoutInfoS2) X(BatchNum) X(mxTypePara)
// clang-format on

namespace AscendC::tiling {

/// Fifty int32_t. M, N, Ka and Kb are the whole matrices; singleCore* one core's piece; base* one cube operation.
/// It is aligned as a nested tiling struct is, so that a plain struct in a kernel can mirror one that the macros
/// define.
struct alignas(8) TCubeTiling {
#define CUBEGROUP_TILING_FIELD(name) int32_t name = 0;
    CUBEGROUP_FOR_EACH_TILING_FIELD(CUBEGROUP_TILING_FIELD)
#undef CUBEGROUP_TILING_FIELD
};
static_assert(sizeof(TCubeTiling) == 200);

}  // namespace AscendC::tiling

using AscendC::tiling::TCubeTiling;
