// CumSum: running totals along the rows or down the columns of a matrix.
#pragma once

#include "cubegroup/high_level/operands.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names.
namespace AscendC {

enum class CumSumAlgorithm : uint8_t { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
    bool isLastAxis = true;
    bool isReuseSource = false;
    bool outputLastRow = false;
    CumSumAlgorithm algorithm{};
};

inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

struct CumSumInfo {
    uint32_t outter = 0;
    uint32_t inner = 0;
};

}  // namespace AscendC
// NOLINTEND(readability-identifier-naming)

namespace cubegroup::detail {

struct CumSumCall {
    TypedSpan dst;
    TypedSpan lastRow;
    TypedSpan src;
    TypedSpan scratch;
    AscendC::CumSumInfo shape;
    AscendC::CumSumConfig config;
};

void RunCumSum(const CumSumCall& call, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const CumSumInfo& cumSumInfo,
            cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RunCumSum({dst, lastRow, src, sharedTmpBuffer, cumSumInfo, config}, at);
}

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const CumSumInfo& cumSumInfo, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::RunCumSum({dst, lastRow, src, {}, cumSumInfo, config}, at);
}

}  // namespace AscendC
