// The host's side of the calls that need little or no tiling. Each size follows the steps in the vendor's documents.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/footprint.h"
#include "cubegroup/vector/transpose.h"
#include "high_level/rows/host_sizes.h"
#include "high_level/rows/transpose_shape.h"

namespace cubegroup::detail {
namespace {

uint64_t InBlocks(uint64_t bytes) {
    return RoundUp<uint64_t>(bytes, kBlockBytes);
}

uint64_t InRepeats(uint64_t bytes) {
    return RoundUp<uint64_t>(std::max<uint64_t>(bytes, 1), kRepeatBytes);
}

/// Elementwise steps on `buffers` of floats, which take at least a repeat at a time.
ScratchRange FloatBuffers(uint64_t buffers, uint64_t elements) {
    return {buffers * kRepeatBytes, buffers * InRepeats(elements * sizeof(float))};
}

/// A sum for each repeat of a row.
uint64_t RepeatSumBytes(uint64_t count, uint32_t typeSize) {
    return InBlocks(InRepeats(count * typeSize) / kRepeatBytes * typeSize);
}

/// The chip folds an axis onto the largest power of two below its length. It widens bytes to halves first. Operators
/// also ask with other patterns than AR and RA, for the basic reductions. Those get the size for AR.
ScratchRange AxisReductionScratch(const char* name, const AscendC::TensorShape& shape, ge::DataType type,
                                  AscendC::ReducePattern pattern, bool isReuseSource) {
    const HostArguments arguments(name);
    const HostMatrix matrix = arguments.Matrix(shape);
    const uint32_t typeSize = arguments.BytesOf(type);
    const uint64_t rowBytes = InBlocks(matrix.columns * typeSize);
    const bool alongRows = pattern != AscendC::ReducePattern::RA;
    const uint64_t widened = typeSize == 1 && alongRows ? 2 * rowBytes + matrix.rows * kBlockBytes : 0;
    if (isReuseSource) {
        return {widened};
    }
    const auto folded = [](uint64_t length) { return std::bit_floor(std::max<uint64_t>(length, 2) - 1); };
    return {widened + (alongRows ? matrix.rows * std::max<uint64_t>(folded(rowBytes), kBlockBytes)
                                 : folded(matrix.rows) * rowBytes)};
}

/// Two buffers of 16 groups of rows, in which a group of rows is whole blocks whatever their width.
ScratchRange ShiftScratch(const char* name, const AscendC::TensorShape& shape, uint32_t typeSize) {
    const HostArguments arguments(name);
    const uint32_t lanes = arguments.Lanes(typeSize);
    const uint64_t least = 2 * kFractalSide * lanes * kBlockBytes;
    return {least, least * CeilDiv(arguments.Extents(shape, 2)[1], lanes)};
}

constexpr auto kPlainMatrix = static_cast<uint32_t>(AscendC::TransposeType::TRANSPOSE_ND2ND_ONLY);

HeadsShape HeadsOf(const char* name, const AscendC::TensorShape& shape, uint32_t transposeType) {
    const HostArguments arguments(name);
    if (transposeType == 0 || transposeType > kPlainMatrix) {
        arguments.Refuse(fmt::format("the type is {}, and cubegroup has types 1 to {}", transposeType, kPlainMatrix));
    }
    if (transposeType == kPlainMatrix) {
        const std::vector<uint32_t> extents = arguments.Extents(shape, 2);
        return {1, 1, extents[0], extents[1]};
    }
    const std::vector<uint32_t> extents = arguments.Extents(shape, 4);
    return {extents[0], extents[1], extents[2], extents[3]};
}

/// The mask as halves, the bits that a comparison makes of them, the scalar, and the mask without its gaps.
ScratchRange SelectScratch(const char* name, const AscendC::TensorShape& src0, const AscendC::TensorShape& src1,
                           const AscendC::TensorShape& mask, uint32_t maskTypeSize, bool isReuseMask) {
    const HostArguments arguments(name);
    const HostMatrix first = arguments.Matrix(src0);
    const HostMatrix source = first.Elements() > 1 ? first : arguments.Matrix(src1);
    const bool copiesMask = !isReuseMask && arguments.Matrix(mask).columns != source.columns;
    const uint64_t fixed = kRepeatBytes + (copiesMask ? InBlocks(source.Elements() * maskTypeSize) : 0);
    const auto bytesFor = [fixed](uint64_t elements) {
        return fixed + InRepeats(elements * sizeof(half)) + InRepeats(elements / 8);
    };
    return {bytesFor(kRepeatBytes), bytesFor(source.Elements())};
}

}  // namespace
}  // namespace cubegroup::detail

namespace AscendC {

using namespace cubegroup;
using namespace cubegroup::detail;
using platform_ascendc::PlatformAscendC;

void GetWelfordUpdateMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSizeT, uint32_t /*typeSizeU*/,
                                   bool /*isReuseSource*/, bool /*isInplace*/, uint32_t& maxValue, uint32_t& minValue) {
    FloatBuffers(typeSizeT == sizeof(float) ? 2 : 3, HostArguments(__func__).Matrix(srcShape).Elements())
        .Give(maxValue, minValue);
}

void GetWelfordFinalizeMaxMinTmpSize(const TensorShape& srcShape, uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                     uint32_t& maxValue, uint32_t& minValue) {
    FloatBuffers(4, HostArguments(__func__).Matrix(srcShape).Elements()).Give(maxValue, minValue);
}

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue,
                         uint32_t& minValue) {
    ScratchRange{RepeatSumBytes(n, typeSize)}.Give(maxValue, minValue);
}

void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool /*isReuseSource*/,
                          uint32_t& maxValue, uint32_t& minValue) {
    const uint64_t padded = RoundUp<uint64_t>(n, HostArguments(__func__).Lanes(srcTypeSize));
    ScratchRange{(accTypeSize > srcTypeSize ? padded * accTypeSize : 0) + RepeatSumBytes(n, accTypeSize)}.Give(
        maxValue, minValue);
}

/// Halves may be widened, which takes twice their room. The sums of the repeats take less than the source.
void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer) {
    maxLiveNodeCount = typeSize == sizeof(float) ? 1 : 3;
    extraBuffer = 0;
}

/// One buffer for the xor, and two for it as floats, unless the sources serve.
void GetReduceXorSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& maxValue, uint32_t& minValue) {
    const uint64_t bytes = InRepeats(HostArguments(__func__).Matrix(srcShape).Elements() * typeSize);
    ScratchRange{(isReuseSource ? 2 : 3) * bytes}.Give(maxValue, minValue);
}

#define CUBEGROUP_DEFINE_REDUCTION_SIZE(Name)                                                                        \
    void GetReduce##Name##MaxMinTmpSize(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern, \
                                        bool /*isSrcInnerPad*/, bool isReuseSource, uint32_t& maxValue,              \
                                        uint32_t& minValue) {                                                        \
        AxisReductionScratch(__func__, srcShape, dataType, pattern, isReuseSource).Give(maxValue, minValue);         \
    }
CUBEGROUP_FOR_EACH_PATTERN_REDUCTION(CUBEGROUP_DEFINE_REDUCTION_SIZE)
#undef CUBEGROUP_DEFINE_REDUCTION_SIZE

void GetBroadCastMaxMinTmpSize(const PlatformAscendC& /*platform*/, const TensorShape& srcShape,
                               const TensorShape& dstShape, uint32_t typeSize, bool /*isReuseSource*/,
                               uint32_t& maxValue, uint32_t& minValue) {
    const HostArguments arguments(__func__);
    const HostMatrix source = arguments.Matrix(srcShape);
    const HostMatrix result = arguments.Matrix(dstShape);
    // Bytes are widened to halves, and narrowed again.
    const bool widens = arguments.Lanes(typeSize) == kBlockBytes;
    const uint64_t laneBytes = widens ? sizeof(half) : typeSize;
    const uint64_t widened =
        widens ? InBlocks(source.Elements() * laneBytes) + InBlocks(result.Elements() * laneBytes) : 0;
    // A row has a block of its element. One that is not whole blocks is also made with padding first.
    const uint64_t rowBytes = result.columns * laneBytes;
    const uint64_t bytesForRow = kBlockBytes + (rowBytes % kBlockBytes == 0 ? 0 : InBlocks(rowBytes));
    const uint64_t fewestRows = kBlockBytes / laneBytes;
    if (source.columns == result.columns || source.Elements() == 1) {
        ScratchRange{widened + kBlockBytes}.Give(maxValue, minValue);
    } else {
        ScratchRange{widened + fewestRows * bytesForRow, widened + RoundUp(result.rows, fewestRows) * bytesForRow}.Give(
            maxValue, minValue);
    }
}

void GetPadMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue) {
    ShiftScratch(__func__, srcShape, typeSize).Give(maxValue, minValue);
}

void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape, uint32_t /*stackBufferSize*/,
                   uint32_t typeSize, PadTiling& tiling) {
    const HostArguments arguments(__func__);
    const std::vector<uint32_t> extents = arguments.Extents(srcShape, 2);
    tiling = {.srcHeight = extents[0], .srcWidth = extents[1], .srcOriWidth = arguments.Extents(oriSrcShape, 2)[1]};
    tiling.blocksPerRow = CeilDiv(tiling.srcWidth, arguments.Lanes(typeSize));
}

void GetUnPadMaxMinTmpSize(const PlatformAscendC& /*platform*/, const TensorShape& srcShape, uint32_t typeSize,
                           uint32_t& maxValue, uint32_t& minValue) {
    ShiftScratch(__func__, srcShape, typeSize).Give(maxValue, minValue);
}

void UnPadTilingFunc(const TensorShape& srcShape, uint32_t /*stackBufferSize*/, uint32_t /*typeSize*/,
                     UnPadTiling& tiling) {
    const std::vector<uint32_t> extents = HostArguments(__func__).Extents(srcShape, 2);
    tiling = {.srcHeight = extents[0], .srcWidth = extents[1]};
}

/// Types 1 and 2 transpose one strip of fractals at a time. Splitting heads takes a second strip, and joining them a
/// row.
void GetTransposeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t transposeType,
                               uint32_t& maxValue, uint32_t& minValue) {
    const HeadsShape shape = HeadsOf(__func__, srcShape, transposeType);
    const uint64_t strip = RoundUp<uint64_t>(shape.rows, kFractalSide) * kFractalSide * typeSize;
    const uint64_t stripsOfRow = CeilDiv<uint64_t>(uint64_t{shape.heads} * shape.columns, kFractalSide);
    const std::array<uint64_t, kPlainMatrix> stripsByType{1, 1, 2, 2, 1 + stripsOfRow, 1 + stripsOfRow, 0};
    ScratchRange{stripsByType[transposeType - 1] * strip}.Give(maxValue, minValue);
}

void GetTransposeTilingInfo(const TensorShape& srcShape, uint32_t /*stackBufferSize*/, uint32_t typeSize,
                            uint32_t transposeType, ConfusionTransposeTiling& tiling) {
    tiling = {.param0 = HostArguments(__func__).Lanes(typeSize)};
    HeadsOf(__func__, srcShape, transposeType).StoreIn(tiling);
}

void GetConfusionTransposeOnlyTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                         ConfusionTransposeTiling& tiling) {
    GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize, kPlainMatrix, tiling);
}

/// The sizes are at least those in the vendor's example.
bool GetTransDataMaxMinTmpSize(const PlatformAscendC& /*platform*/, const TensorShape& srcShape,
                               const TensorShape& dstShape, TensorDataType dataType, const TransDataConfig& config,
                               uint32_t& maxValue, uint32_t& minValue) {
    const bool fromPlanes = config.srcFormat == DataFormat::NCDHW;
    const TensorShape& planes = fromPlanes ? srcShape : dstShape;
    if (!ConvertsVolumes(config) || planes.GetDimNum() != 5 || planes.GetShapeSize() <= 0 ||
        ge::GetSizeByDataType(dataType) != sizeof(half)) {
        return false;
    }
    const std::vector<uint32_t> extents = HostArguments(__func__).Extents(planes);
    const auto padded = [](uint64_t count) { return RoundUp<uint64_t>(count, kFractalSide); };
    const uint64_t channel = extents[2] * padded(uint64_t{extents[3]} * extents[4]);
    const uint64_t sample = padded(extents[1]) * channel;
    const uint64_t batch = padded(extents[0]) * sample;
    uint64_t elements = sample + std::max<uint64_t>(channel, 2 * kFractalSide * kFractalSide);
    if (config.dstFormat == DataFormat::FRACTAL_Z_3D) {
        elements = batch + sample;
    } else if (config.srcFormat == DataFormat::FRACTAL_Z_3D) {
        elements = extents[0] % kFractalSide == 0 && extents[1] % kFractalSide == 0 ? batch : 2 * batch;
    }
    ScratchRange{elements * sizeof(half)}.Give(maxValue, minValue);
    return true;
}

void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) {
    ScratchRange{0}.Give(maxValue, minValue);
}

/// A mask of bytes becomes halves, and for floats it is widened again.
void GetDropOutMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxValue,
                             uint32_t& minValue) {
    const uint64_t laneBytes = sizeof(half) + (typeSize == sizeof(half) ? 0 : sizeof(float));
    const uint64_t elements = HostArguments(__func__).Matrix(srcShape).Elements();
    ScratchRange{kRepeatBytes * laneBytes, InRepeats(elements) * laneBytes}.Give(maxValue, minValue);
}

uint32_t GetDropOutMaxTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource) {
    uint32_t most = 0;
    uint32_t least = 0;
    GetDropOutMaxMinTmpSize(srcShape, typeSize, isReuseSource, most, least);
    return most;
}

uint32_t GetDropOutMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource) {
    uint32_t most = 0;
    uint32_t least = 0;
    GetDropOutMaxMinTmpSize(srcShape, typeSize, isReuseSource, most, least);
    return least;
}

void GetSelectMaxMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t /*srcTypeSize*/,
                            const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask, uint32_t& maxValue,
                            uint32_t& minValue) {
    SelectScratch(__func__, src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask).Give(maxValue, minValue);
}

uint32_t GetSelectMaxTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t /*srcTypeSize*/,
                             const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask) {
    const ScratchRange range = SelectScratch(__func__, src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask);
    return ScratchBytes(std::max(range.least, range.most));
}

uint32_t GetSelectMinTmpSize(const TensorShape& src0Shape, const TensorShape& src1Shape, uint32_t /*srcTypeSize*/,
                             const TensorShape& maskShape, uint32_t maskTypeSize, bool isReuseMask) {
    return ScratchBytes(SelectScratch(__func__, src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask).least);
}

}  // namespace AscendC
