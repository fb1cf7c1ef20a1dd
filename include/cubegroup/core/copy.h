// Copies by DMA, which bypass the data cache.
//
// A copy to or from UB does nothing on an AIC, as on the chip.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "cubegroup/base/chip.h"
#include "cubegroup/base/element_type.h"
#include "cubegroup/base/field.h"
#include "cubegroup/core/checked_calls.h"
#include "cubegroup/core/tensor_ref.h"

namespace AscendC {

/// `blockCount` rows of `blockLen`. A stride is the gap from the end of a row to the start of the next. DataCopy counts
/// in blocks of 32 bytes, and DataCopyPad as DataCopyExtParams does.
struct DataCopyParams {
    constexpr DataCopyParams() {}
    constexpr DataCopyParams(cubegroup::detail::CopyField count, cubegroup::detail::CopyField len,
                             cubegroup::detail::CopyField srcGapIn, cubegroup::detail::CopyField dstGapIn)
        : blockCount(count), blockLen(len), srcStride(srcGapIn), dstStride(dstGapIn) {}

    cubegroup::detail::Field<uint16_t> blockCount{1};
    cubegroup::detail::Field<uint16_t> blockLen{0};
    union {
        cubegroup::detail::Field<uint16_t> srcStride{0};
        cubegroup::detail::Field<uint16_t> srcGap;
    };
    union {
        cubegroup::detail::Field<uint16_t> dstStride{0};
        cubegroup::detail::Field<uint16_t> dstGap;
    };
};

/// `blockCount` rows of `blockLen` bytes. A gap is in bytes in GM, and in blocks in UB.
struct DataCopyExtParams {
    constexpr DataCopyExtParams() = default;
    constexpr DataCopyExtParams(cubegroup::detail::CopyField count, uint32_t len, uint32_t srcGap, uint32_t dstGap,
                                uint32_t reserved)
        : blockCount(count), blockLen(len), srcStride(srcGap), dstStride(dstGap), rsv(reserved) {}

    cubegroup::detail::Field<uint16_t> blockCount{1};
    uint32_t blockLen = 0;
    uint32_t srcStride = 0;
    uint32_t dstStride = 0;
    uint32_t rsv = 0;
};

/// Elements to put before and after each row, at most 32 bytes on a side. Without `isPad` their value is the last that
/// was set. With none on either side, the rest of a row's last block is the row's first element.
template <class T>
struct DataCopyPadExtParams {
    constexpr DataCopyPadExtParams() = default;
    constexpr DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
        : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

    bool isPad = false;
    uint8_t leftPadding = 0;
    uint8_t rightPadding = 0;
    T paddingValue = 0;
};

/// The same, with the value as bits.
using DataCopyPadParams = DataCopyPadExtParams<uint64_t>;

/// `ndNum` row-major matrices of `nValue` rows by `dValue`, to NZ. Source strides and the destination's between
/// matrices are in elements, and the other two in blocks.
struct Nd2NzParams {
    constexpr Nd2NzParams() = default;
    constexpr Nd2NzParams(cubegroup::detail::Narrow<uint16_t> matrices, cubegroup::detail::Narrow<uint16_t> rows,
                          cubegroup::detail::Narrow<uint16_t> columns, cubegroup::detail::CopyField srcMatrixStride,
                          cubegroup::detail::CopyField srcPitch, cubegroup::detail::Narrow<uint16_t> dstStripStride,
                          cubegroup::detail::Narrow<uint16_t> dstRowStride,
                          cubegroup::detail::Narrow<uint16_t> dstMatrixStride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(srcMatrixStride),
          srcDValue(srcPitch),
          dstNzC0Stride(dstStripStride),
          dstNzNStride(dstRowStride),
          dstNzMatrixStride(dstMatrixStride) {}

    cubegroup::detail::Field<uint16_t> ndNum{0};
    cubegroup::detail::Field<uint16_t> nValue{0};
    cubegroup::detail::Field<uint16_t> dValue{0};
    cubegroup::detail::Field<uint16_t> srcNdMatrixStride{0};
    cubegroup::detail::Field<uint16_t> srcDValue{0};
    cubegroup::detail::Field<uint16_t> dstNzC0Stride{0};
    cubegroup::detail::Field<uint16_t> dstNzNStride{0};
    cubegroup::detail::Field<uint16_t> dstNzMatrixStride{0};
};

/// NZ matrices to row-major. The source's stride between matrices is in 256 elements, and between strips in 16.
struct Nz2NdParamsFull {
    constexpr Nz2NdParamsFull() = default;
    constexpr Nz2NdParamsFull(cubegroup::detail::Narrow<uint16_t> matrices, cubegroup::detail::Narrow<uint16_t> rows,
                              cubegroup::detail::Narrow<uint16_t> columns,
                              cubegroup::detail::Narrow<uint16_t> srcMatrixStride,
                              cubegroup::detail::Narrow<uint16_t> srcStripStride,
                              cubegroup::detail::Narrow<uint16_t> dstPitch,
                              cubegroup::detail::Narrow<uint16_t> dstMatrixStride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(srcMatrixStride),
          srcNStride(srcStripStride),
          dstDStride(dstPitch),
          dstNdMatrixStride(dstMatrixStride) {}

    cubegroup::detail::Field<uint16_t> ndNum{1};
    cubegroup::detail::Field<uint16_t> nValue{0};
    cubegroup::detail::Field<uint16_t> dValue{0};
    cubegroup::detail::Field<uint16_t> srcNdMatrixStride{1};
    cubegroup::detail::Field<uint16_t> srcNStride{0};
    cubegroup::detail::Field<uint16_t> dstDStride{0};
    cubegroup::detail::Field<uint16_t> dstNdMatrixStride{1};
};

}  // namespace AscendC

namespace cubegroup::detail {

/// Rows to copy, in bytes.
struct CopyRows {
    uint64_t rows = 1;
    uint64_t rowBytes = 0;
    uint64_t sourceGap = 0;
    uint64_t targetGap = 0;
};

/// What DataCopyPad puts around each row.
struct CopyPadding {
    uint32_t elementBytes = 1;
    uint32_t left = 0;  ///< In elements.
    uint32_t right = 0;
    bool hasValue = false;
    uint64_t value = 0;
};

/// Rounds `rows.rowBytes` down to whole blocks.
void CopyBlocks(const char* name, const TensorRef& target, const TensorRef& source, const CopyRows& rows,
                SourceLine at);
/// Rows in the units of their route: blocks, or more for the BiasTable and the Fixpipe buffer. With `widens`, each
/// half becomes a float.
void CopyBursts(const char* name, const TensorRef& target, const TensorRef& source,
                const AscendC::DataCopyParams& params, bool widens, SourceLine at);
/// A gap in UB begins where the row's last block ends.
void CopyPadded(const char* name, const TensorRef& target, const TensorRef& source, const CopyRows& rows,
                const CopyPadding& padding, SourceLine at);
void CopyToNz(const TensorRef& target, const TensorRef& source, const AscendC::Nd2NzParams& params, size_t elementBytes,
              SourceLine at);
void CopyFromNz(const TensorRef& target, const TensorRef& source, const AscendC::Nz2NdParamsFull& params,
                size_t elementBytes, SourceLine at);
/// By way of rows in GM, which `rows` describes.
void CopyPaddedToL1(const TensorRef& target, const TensorRef& source, const CopyRows& rows,
                    const AscendC::Nd2NzParams& params, size_t elementBytes, SourceLine at);
void FillGm(const TensorRef& target, uint64_t count, size_t elementBytes, uint64_t value, SourceLine at);
void SetCopyAtomic(AtomicOp op, ElementType type, SourceLine at);
void SetCopyAtomicType(ElementType type, SourceLine at);
void SetCopyPadValue(uint64_t value, SourceLine at);

/// DataCopyPad's rows, from a DataCopyParams or a DataCopyExtParams.
template <class Params>
constexpr CopyRows PaddedRowsIn(const Params& params) {
    return {params.blockCount, params.blockLen, params.srcStride, params.dstStride * uint64_t{kBlockBytes}};
}
template <class Params>
constexpr CopyRows PaddedRowsOut(const Params& params) {
    return {params.blockCount, params.blockLen, params.srcStride * uint64_t{kBlockBytes}, params.dstStride};
}

template <class T>
uint64_t BitsOf(T value) {
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(value));
    return bits;
}

}  // namespace cubegroup::detail

namespace AscendC {

// The vendor's calls have the element type as their one template parameter, so each direction is spelled out.
#define CUBEGROUP_DATA_COPY(Target, Source)                                                                          \
    template <class T>                                                                                               \
    void DataCopy(const Target<T>& dst, const Source<T>& src, uint32_t count, cubegroup::detail::CallSite at = {}) { \
        cubegroup::detail::CopyBlocks("DataCopy", dst, src, {1, cubegroup::detail::BytesOfElements<T>(count)}, at);  \
    }                                                                                                                \
    template <class T>                                                                                               \
    void DataCopy(const Target<T>& dst, const Source<T>& src, const DataCopyParams& params,                          \
                  cubegroup::detail::CallSite at = {}) {                                                             \
        cubegroup::detail::CopyBursts("DataCopy", dst, src, params, false, at);                                      \
    }

/// Copies `count` elements, rounded down to whole blocks; or rows of blocks.
CUBEGROUP_DATA_COPY(LocalTensor, GlobalTensor)
CUBEGROUP_DATA_COPY(GlobalTensor, LocalTensor)
CUBEGROUP_DATA_COPY(LocalTensor, LocalTensor)

#undef CUBEGROUP_DATA_COPY

/// Copies a bias of half from L1 into the BiasTable, as float. `blockLen` counts the source's bytes, in units of 64.
template <class T, class U>
requires(!std::is_same_v<T, U>) void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                                              const DataCopyParams& params, cubegroup::detail::CallSite at = {}) {
    constexpr bool kWidens = std::is_same_v<PrimT<T>, float> && std::is_same_v<PrimT<U>, half>;
    static_assert(kWidens || std::is_same_v<PrimT<T>, PrimT<U>>, "DataCopy converts only half to float");
    cubegroup::detail::CopyBursts("DataCopy", dst, src, params, kWidens, at);
}

/// Copies row-major matrices into NZ, and fills the last strip's rows with zeroes.
template <class T, cubegroup::detail::TensorOf<T> Source>
void DataCopy(const LocalTensor<T>& dst, const Source& src, const Nd2NzParams& params,
              cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CopyToNz(dst, src, params, sizeof(T), at);
}

/// Copies NZ matrices out as row-major.
template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params,
              cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CopyFromNz(dst, src, params, sizeof(T), at);
}

/// Copies rows of any length in. Each is padded to whole blocks.
template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<std::type_identity_t<T>>& pad, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CopyPadded(
        "DataCopyPad", dst, src, cubegroup::detail::PaddedRowsIn(params),
        {sizeof(T), pad.leftPadding, pad.rightPadding, pad.isPad, cubegroup::detail::BitsOf(pad.paddingValue)}, at);
}
template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& pad, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CopyPadded("DataCopyPad", dst, src, cubegroup::detail::PaddedRowsIn(params),
                                  {sizeof(T), pad.leftPadding, pad.rightPadding, pad.isPad, pad.paddingValue}, at);
}

/// Copies rows of any length out. Each begins on a block in UB.
template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                 cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CopyPadded("DataCopyPad", dst, src, cubegroup::detail::PaddedRowsOut(params), {sizeof(T)}, at);
}
template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
                 cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CopyPadded("DataCopyPad", dst, src, cubegroup::detail::PaddedRowsOut(params), {sizeof(T)}, at);
}

/// Copies rows of any length from UB to L1, as NZ. `params` lays them out as if in GM, where `nd2nzParams` reads them.
template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                 const Nd2NzParams& nd2nzParams, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CopyPaddedToL1(dst, src, cubegroup::detail::PaddedRowsOut(params), nd2nzParams, sizeof(T), at);
}
template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
                 const Nd2NzParams& nd2nzParams, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::CopyPaddedToL1(dst, src, cubegroup::detail::PaddedRowsOut(params), nd2nzParams, sizeof(T), at);
}

/// What DataCopyPad pads with when `isPad` is false.
template <class T, TPosition pos = TPosition::MAX>
void SetPadValue(T paddingValue, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetCopyPadValue(cubegroup::detail::BitsOf(paddingValue), at);
}

/// Makes this core's later copies to GM combine with what is there, as elements of T.
template <class T>
void SetAtomicAdd(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetCopyAtomic(cubegroup::detail::AtomicOp::Add, cubegroup::detail::ElementTypeOf<T>(), at);
}
template <class T>
void SetAtomicMax(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetCopyAtomic(cubegroup::detail::AtomicOp::Max, cubegroup::detail::ElementTypeOf<T>(), at);
}
template <class T>
void SetAtomicMin(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetCopyAtomic(cubegroup::detail::AtomicOp::Min, cubegroup::detail::ElementTypeOf<T>(), at);
}
template <class T>
void SetAtomicType(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetCopyAtomicType(cubegroup::detail::ElementTypeOf<T>(), at);
}

/// Makes them plain stores again.
inline void SetAtomicNone(cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::SetCopyAtomic(cubegroup::detail::AtomicOp::None, cubegroup::ElementType::Float, at);
}
inline void DisableDmaAtomic(cubegroup::detail::CallSite at = {}) {
    SetAtomicNone(at);
}

/// Sets `size` elements of GM to one value. The three are names for one call, which does nothing on an AIC.
template <class T>
void Fill(const GlobalTensor<T>& gm, uint64_t size, std::type_identity_t<T> value,
          cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::FillGm(gm, size, sizeof(T), cubegroup::detail::BitsOf(value), at);
}
template <class T>
void InitGlobalMemory(const GlobalTensor<T>& gm, uint64_t size, std::type_identity_t<T> value,
                      cubegroup::detail::CallSite at = {}) {
    Fill(gm, size, value, at);
}
template <class T>
void InitOutput(const GlobalTensor<T>& gm, uint32_t size, std::type_identity_t<T> value = 0,
                cubegroup::detail::CallSite at = {}) {
    Fill(gm, size, value, at);
}

}  // namespace AscendC
