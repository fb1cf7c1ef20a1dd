// The host's side of Sort and TopK.
#include <algorithm>

#include "cubegroup/vector/sort.h"
#include "high_level/rows/host_sizes.h"
#include "high_level/rows/top_k_shape.h"

namespace cubegroup::detail {
namespace {

/// Two lists of values with their indices, and a count for each value of a byte if it sorts by radix.
uint64_t ConfiguredSortBytes(uint64_t count, uint64_t valueBytes, uint64_t indexBytes, bool byRadix) {
    constexpr uint64_t kHistogramBytes = 256 * sizeof(uint32_t);
    const uint64_t entryBytes = std::max<uint64_t>(valueBytes + indexBytes, kSortEntryBytes);
    return 2 * RoundUp<uint64_t>(count, kTopKRowUnit) * entryBytes + (byRadix ? kHistogramBytes : 0);
}

}  // namespace
}  // namespace cubegroup::detail

namespace AscendC {

using namespace cubegroup::detail;
using platform_ascendc::PlatformAscendC;

/// Only older chips build records in Concat.
uint32_t GetConcatTmpSize(const PlatformAscendC& /*platform*/, uint32_t /*elemCount*/, uint32_t /*dataTypeSize*/) {
    return 0;
}

uint32_t GetSortTmpSize(const PlatformAscendC& /*platform*/, uint32_t elemCount, uint32_t /*dataTypeSize*/) {
    return ScratchBytes(RoundUp<uint64_t>(elemCount, kTopKRowUnit) * kSortEntryBytes);
}

/// Two lists to merge between, and the indices unless they are given.
bool GetTopKMaxMinTmpSize(const PlatformAscendC& /*platform*/, int32_t inner, int32_t outter, bool /*isReuseSource*/,
                          bool isInitIndex, TopKMode mode, bool /*isLargest*/, uint32_t dataTypeSize,
                          uint32_t& maxValue, uint32_t& minValue) {
    if (!IsTopKShape(outter, inner, mode) || (dataTypeSize != sizeof(half) && dataTypeSize != sizeof(float))) {
        return false;
    }
    const uint64_t entryBytes = 2 * kSortEntryBytes + (isInitIndex ? 0 : sizeof(int32_t));
    ScratchRange{TopKSortedAtOnce(outter, inner, mode) * entryBytes}.Give(maxValue, minValue);
    return true;
}

bool TopKTilingFunc(const PlatformAscendC& platform, int32_t inner, int32_t outter, int32_t k, uint32_t dataTypeSize,
                    bool isInitIndex, TopKMode mode, bool isLargest, TopkTiling& tiling) {
    uint32_t most = 0;
    uint32_t least = 0;
    if (k < 1 || k > inner ||
        !GetTopKMaxMinTmpSize(platform, inner, outter, false, isInitIndex, mode, isLargest, dataTypeSize, most,
                              least)) {
        return false;
    }
    tiling = {.tmpLocalSize = static_cast<int32_t>(least / dataTypeSize),
              .allDataSize = static_cast<int32_t>(int64_t{inner} * outter),
              .sortRepeat = static_cast<uint32_t>(inner / kTopKRowUnit),
              .kAlignFourBytes = RoundUp<int32_t>(k, kBlockBytes / sizeof(float)),
              .kAlignTwoBytes = RoundUp<int32_t>(k, kBlockBytes / sizeof(half))};
    return true;
}

void GetSortMaxMinTmpSize(const TensorShape& srcShape, TensorDataType valueType, TensorDataType indexType,
                          bool /*isReuseSource*/, const SortConfig& config, uint32_t& maxValue, uint32_t& minValue) {
    const HostArguments arguments(__func__);
    ScratchRange{ConfiguredSortBytes(arguments.Matrix(srcShape).Elements(), arguments.BytesOf(valueType),
                                     arguments.BytesOf(indexType), config.type == SortType::RADIX_SORT)}
        .Give(maxValue, minValue);
}

bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool /*isReuseSource*/, bool isInitIndex,
                          TopKMode mode, bool /*isLargest*/, TensorDataType dataType, const TopKConfig& config,
                          uint32_t& maxValue, uint32_t& minValue) {
    if (outter < 0 || k < 1 || k > inner) {
        return false;
    }
    const uint64_t count = TopKSortedAtOnce(outter, inner, mode);
    const uint64_t sortBytes = ConfiguredSortBytes(count, HostArguments(__func__).BytesOf(dataType), sizeof(int32_t),
                                                   config.algo == TopKAlgo::RADIX_SELECT);
    ScratchRange{sortBytes + (isInitIndex ? 0 : count * sizeof(int32_t))}.Give(maxValue, minValue);
    return true;
}

}  // namespace AscendC
