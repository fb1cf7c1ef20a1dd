// Copies of sums out of L0C, which can convert, quantise and rectify them, and turn NZ into rows.
#pragma once

#include <cstdint>

#include "cubegroup/base/chip.h"
#include "cubegroup/cube/mmad.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
/// A mode that begins with V has a scale for each column. The others have one for all, or none.
enum QuantMode_t : uint32_t {  // NOLINT(performance-enum-size): the C API passes it as a number
    NoQuant = 0,
    F322F16 = 1,
    VREQ8 = 8,
    REQ8 = 9,
    VDEQF16 = 10,
    DEQF16 = 11,
    F322BF16 = 16,
    VREQ4 = 21,
    REQ4 = 22,
    VQF322B8_PRE = 23,
    QF322B8_PRE = 24,
    VQF322S4_PRE = 25,
    QF322S4_PRE = 26,
    // Those of arch 3510, which a kernel for several chips names. The numbers are ours, and no call here takes them.
    QF322F16_PRE = 64,
    VQF322F16_PRE = 65,
    QF322BF16_PRE = 66,
    VQF322BF16_PRE = 67,
    QF322F32_PRE = 68,
    VQF322F32_PRE = 69,
    QF322FP8_PRE = 70,
    VQF322FP8_PRE = 71,
    QF322HIF8_PRE = 72,
    VQF322HIF8_PRE = 73,
    QF322HIF8_PRE_HYBRID = 74,
    VQF322HIF8_PRE_HYBRID = 75,
    QS322BF16_PRE = 76,
    VQS322BF16_PRE = 77,
};
// NOLINTEND(readability-identifier-naming)

namespace AscendC {

using ::QuantMode_t;

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
    constexpr FixpipeConfig(CO2Layout layout, bool toUb = false) : format(layout), isToUB(toUb) {}

    CO2Layout format;
    bool isToUB;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

/// `mSize` rows by `nSize` columns. `srcStride` counts the rows from one strip of L0C to the next. `dstStride` counts
/// elements from row to row, or for NZ blocks from strip to strip.
struct FixpipeParamsV220 {
    constexpr FixpipeParamsV220() = default;
    constexpr FixpipeParamsV220(cubegroup::detail::Narrow<uint16_t> columns, cubegroup::detail::Narrow<uint16_t> rows,
                                cubegroup::detail::Narrow<uint16_t> stripRows, uint32_t pitch, bool rectifies)
        : nSize(columns), mSize(rows), srcStride(stripRows), dstStride(pitch), reluEn(rectifies) {}
    constexpr FixpipeParamsV220(cubegroup::detail::Narrow<uint16_t> columns, cubegroup::detail::Narrow<uint16_t> rows,
                                cubegroup::detail::Narrow<uint16_t> stripRows, uint32_t pitch, bool rectifies,
                                QuantMode_t mode, int64_t scale, cubegroup::detail::Narrow<uint16_t> matrices,
                                cubegroup::detail::Narrow<uint16_t> srcMatrixStride,
                                cubegroup::detail::Narrow<uint16_t> dstMatrixStride, uint8_t unitFlagMode,
                                bool splitsChannels = false)
        : nSize(columns),
          mSize(rows),
          srcStride(stripRows),
          dstStride(pitch),
          quantPre(mode),
          deqScalar(static_cast<uint64_t>(scale)),
          ndNum(matrices),
          srcNdStride(srcMatrixStride),
          dstNdStride(dstMatrixStride),
          reluEn(rectifies),
          unitFlag(unitFlagMode),
          isChannelSplit(splitsChannels) {}

    cubegroup::detail::Field<uint16_t> nSize{0};
    cubegroup::detail::Field<uint16_t> mSize{0};
    cubegroup::detail::Field<uint16_t> srcStride{0};
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    cubegroup::detail::Field<uint16_t> ndNum{1};
    cubegroup::detail::Field<uint16_t> srcNdStride{0};  ///< In fractals of 1,024 bytes.
    cubegroup::detail::Field<uint16_t> dstNdStride{0};  ///< In elements.
    bool reluEn = false;
    uint8_t unitFlag = 0;         ///< 2 waits until L0C is full. 3 also marks it empty.
    bool isChannelSplit = false;  ///< An NZ result of float has strips of 8 columns.
};
using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

/// The same for DataCopy, which takes the scales and the strides between matrices from the registers.
struct DataCopyCO12DstParams {
    constexpr DataCopyCO12DstParams() = default;
    constexpr DataCopyCO12DstParams(cubegroup::detail::Narrow<uint16_t> columns,
                                    cubegroup::detail::Narrow<uint16_t> rows, uint32_t pitch,
                                    cubegroup::detail::Narrow<uint16_t> stripRows, QuantMode_t mode, uint8_t reluMode,
                                    bool splitsChannels, bool makesRows)
        : nSize(columns),
          mSize(rows),
          dstStride(pitch),
          srcStride(stripRows),
          quantPre(mode),
          reluPre(reluMode),
          channelSplit(splitsChannels),
          nz2ndEn(makesRows) {}

    uint8_t sid = 0;
    cubegroup::detail::Field<uint16_t> nSize{0};
    cubegroup::detail::Field<uint16_t> mSize{0};
    uint32_t dstStride = 0;
    cubegroup::detail::Field<uint16_t> srcStride{0};
    uint8_t unitFlag = 0;
    uint8_t clipReluPre = 0;  ///< These two are for other chips.
    uint8_t eltWiseOp = 0;
    QuantMode_t quantPre = NoQuant;
    uint8_t reluPre = 0;  ///< 1 for ReLU, and 2 for leaky ReLU.
    bool channelSplit = false;
    bool nz2ndEn = false;
};

struct QuantParams {
    constexpr QuantParams(QuantMode_t mode = NoQuant, uint64_t scale = 0) : quantPre(mode), deqScalar(scale) {}

    QuantMode_t quantPre;
    uint64_t deqScalar;
};

struct Nz2NdParams {
    constexpr Nz2NdParams() = default;
    constexpr Nz2NdParams(bool makesRows, uint16_t matrices, uint16_t srcStride, uint16_t dstStride, uint16_t columns)
        : nz2ndEn(makesRows), ndNum(matrices), srcNdStride(srcStride), dstNdStride(dstStride), originalNSize(columns) {}

    bool nz2ndEn = false;
    uint16_t ndNum = 1;
    uint16_t srcNdStride = 0;
    uint16_t dstNdStride = 0;
    uint16_t originalNSize = 0;  ///< The columns, if the last strip is not whole.
};

/// The older parameters: `cburstNum` strips of `burstLen` blocks of Sum, with gaps between them.
template <class Sum = int32_t>
struct FixpipeParams {
    constexpr FixpipeParams() = default;
    constexpr FixpipeParams(uint16_t strips, uint16_t blocks, uint16_t srcGap, uint32_t dstGap)
        : cburstNum(strips), burstLen(blocks), srcStride(srcGap), dstStride(dstGap) {}

    uint16_t cburstNum = 1;
    uint16_t burstLen = 1;
    uint16_t srcStride = 0;  ///< In fractals.
    uint32_t dstStride = 0;  ///< In blocks. With `nz2ndEn`, the elements from row to row.
    QuantParams quantParams;
    bool reluEn = false;
    Nz2NdParams nz2ndParams;
    uint8_t unitFlag = 0;
};

/// For DataCopy: the one scale of all columns.
void SetFixpipePreQuantFlag(uint64_t config, cubegroup::detail::CallSite at = {});

}  // namespace AscendC

namespace cubegroup::detail {

/// `scales` is in L1. If it is not given, they are in the Fixpipe buffer.
void CopySums(const char* name, const CubeTensor& target, const CubeTensor& source,
              const AscendC::DataCopyCO12DstParams& params, const TensorRef& scales, SourceLine at);
/// Sets the registers, and then copies.
void RunFixpipe(const CubeTensor& target, const CubeTensor& source, const AscendC::FixpipeParamsV220& params,
                AscendC::CO2Layout layout, const TensorRef& scales, SourceLine at);
void SetNdMatrices(uint16_t count, uint16_t sourceStride, uint16_t targetStride, SourceLine at);
/// The addresses are in the Fixpipe buffer. Only their low bits count.
void SetFixpipeTables(uint64_t slopesAddress, uint64_t scalesAddress, bool clearsUnitFlags, SourceLine at);

template <class T>
uint64_t AddressOf(const AscendC::LocalTensor<T>& tensor) {
    return reinterpret_cast<uint64_t>(tensor.Span().Data());
}

template <class T, class Sum>
constexpr AscendC::FixpipeParamsV220 Modernised(const AscendC::FixpipeParams<Sum>& old) {
    const AscendC::Nz2NdParams& rows = old.nz2ndParams;
    const auto height = static_cast<uint16_t>(old.burstLen * kBlockBytes / (kFractalRows * sizeof(Sum)));
    const bool hasTail = rows.nz2ndEn && rows.originalNSize != 0;
    return {hasTail ? rows.originalNSize : static_cast<uint16_t>(old.cburstNum * kFractalRows),
            height,
            static_cast<uint16_t>(RoundUp<int>(height, kFractalRows) + old.srcStride * kFractalRows),
            old.dstStride + static_cast<uint32_t>(rows.nz2ndEn ? 0 : old.burstLen * sizeof(T) / sizeof(Sum)),
            old.reluEn,
            old.quantParams.quantPre,
            static_cast<int64_t>(old.quantParams.deqScalar),
            rows.ndNum,
            rows.srcNdStride,
            rows.dstNdStride,
            old.unitFlag};
}

}  // namespace cubegroup::detail

namespace AscendC {

#define CUBEGROUP_FIXPIPE(Target)                                                                                 \
    template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                      \
    void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params,                \
                 cubegroup::detail::CallSite at = {}) {                                                           \
        cubegroup::detail::RunFixpipe(dst, src, params, config.format, {}, at);                                   \
    }                                                                                                             \
    template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, class S = uint64_t>                  \
    void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace,            \
                 const FixpipeParamsV220& params, cubegroup::detail::CallSite at = {}) {                          \
        static_assert(sizeof(S) == sizeof(uint64_t), "the scales must be uint64_t");                              \
        cubegroup::detail::RunFixpipe(dst, src, params, config.format, cbufWorkspace, at);                        \
    }                                                                                                             \
    template <class T, class U, class Sum>                                                                        \
    void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const FixpipeParams<Sum>& params,               \
                 cubegroup::detail::CallSite at = {}) {                                                           \
        cubegroup::detail::RunFixpipe(dst, src, cubegroup::detail::Modernised<T>(params),                         \
                                      params.nz2ndParams.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, {}, at); \
    }                                                                                                             \
    template <class T, class U, class Sum>                                                                        \
    void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& cbufWorkspace,     \
                 const FixpipeParams<Sum>& params, cubegroup::detail::CallSite at = {}) {                         \
        cubegroup::detail::RunFixpipe(dst, src, cubegroup::detail::Modernised<T>(params),                         \
                                      params.nz2ndParams.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ,          \
                                      cbufWorkspace, at);                                                         \
    }                                                                                                             \
    template <class T, class U>                                                                                   \
    void DataCopy(const Target<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params,           \
                  cubegroup::detail::CallSite at = {}) {                                                          \
        cubegroup::detail::CopySums("DataCopy", dst, src, params, {}, at);                                        \
    }

/// Copies sums to GM, or to L1, where they stay NZ. `cbufWorkspace` is in L1, and has a scale for each column.
CUBEGROUP_FIXPIPE(GlobalTensor)
CUBEGROUP_FIXPIPE(LocalTensor)

#undef CUBEGROUP_FIXPIPE

/// For DataCopy with `nz2ndEn`: the number of matrices and the strides between them, as in FixpipeParamsV220.
inline void SetFixpipeNz2ndFlag(cubegroup::detail::Narrow<uint16_t> ndNum,
                                cubegroup::detail::Narrow<uint16_t> srcNdStride,
                                cubegroup::detail::Narrow<uint16_t> dstNdStride, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetNdMatrices(ndNum, srcNdStride, dstNdStride, at);
}

/// For DataCopy: where in the Fixpipe buffer the scales of the columns are. `isUnitFlag` marks all of L0C empty.
template <class T>
void SetFixPipeConfig(const LocalTensor<T>& reluPre, const LocalTensor<T>& quantPre, bool isUnitFlag = false,
                      cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetFixpipeTables(cubegroup::detail::AddressOf(reluPre), cubegroup::detail::AddressOf(quantPre),
                                        isUnitFlag, at);
}
template <class T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false, cubegroup::detail::CallSite at = {}) {
    const uint64_t address = cubegroup::detail::AddressOf(preData);
    cubegroup::detail::SetFixpipeTables(setRelu ? address : 0, setRelu ? 0 : address, isUnitFlag, at);
}

}  // namespace AscendC
