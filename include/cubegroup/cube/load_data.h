// Loads of fractals into L0A and L0B, and fills of the cube's stores. A fractal is 16 rows of 32 bytes.
#pragma once

#include <cstdint>

#include "cubegroup/core/copy.h"

namespace AscendC {

/// `repeatTimes` fractals, from number `startIndex` on. `srcStride` is from head to head and `dstGap` from tail to
/// head, both in fractals. With an `addrMode` of 1 the source goes backwards.
struct LoadData2DParams {
    constexpr LoadData2DParams() = default;
    constexpr LoadData2DParams(cubegroup::detail::Narrow<uint16_t> start, cubegroup::detail::Narrow<uint8_t> repeats,
                               cubegroup::detail::Narrow<uint16_t> stride, uint8_t streamId,
                               cubegroup::detail::Narrow<uint16_t> gap, bool transposes, uint8_t direction)
        : startIndex(start),
          dstGap(gap),
          srcStride(stride),
          ifTranspose(transposes),
          repeatTimes(repeats),
          sid(streamId),
          addrMode(direction) {}

    cubegroup::detail::Field<uint16_t> startIndex{0};
    cubegroup::detail::Field<uint16_t> dstGap{0};
    cubegroup::detail::Field<uint16_t> srcStride{0};
    bool ifTranspose = false;  ///< Each fractal by itself, of 16-bit elements.
    cubegroup::detail::Field<uint8_t> repeatTimes{0};
    uint8_t sid = 0;
    uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

/// The same for squares: one fractal of 16-bit elements, two of 8 or 32 bits, or four of int4b_t. The source counts
/// squares. `dstGap` lies between the first fractals of two squares, and `dstFracGap` between the fractals of one.
struct LoadData2dTransposeParams {
    constexpr LoadData2dTransposeParams() = default;
    constexpr LoadData2dTransposeParams(cubegroup::detail::Narrow<uint16_t> start,
                                        cubegroup::detail::Narrow<uint8_t> repeats,
                                        cubegroup::detail::Narrow<uint16_t> stride,
                                        cubegroup::detail::Narrow<uint16_t> gap,
                                        cubegroup::detail::Narrow<uint16_t> fractalGap, uint8_t direction = 0)
        : startIndex(start),
          repeatTimes(repeats),
          srcStride(stride),
          dstGap(gap),
          dstFracGap(fractalGap),
          addrMode(direction) {}

    cubegroup::detail::Field<uint16_t> startIndex{0};
    cubegroup::detail::Field<uint8_t> repeatTimes{0};
    cubegroup::detail::Field<uint16_t> srcStride{0};
    cubegroup::detail::Field<uint16_t> dstGap{0};
    cubegroup::detail::Field<uint16_t> dstFracGap{0};
    uint8_t addrMode = 0;
};

/// `repeatTimes` rows of `blockNum` units, with `dstGap` units between them. The unit is a block in L1, and a fractal
/// in L0A and L0B.
template <class T>
struct InitConstValueParams {
    constexpr InitConstValueParams() = default;
    constexpr InitConstValueParams(cubegroup::detail::Narrow<uint16_t> repeats,
                                   cubegroup::detail::Narrow<uint16_t> units, cubegroup::detail::Narrow<uint16_t> gap,
                                   T value)
        : repeatTimes(repeats), blockNum(units), dstGap(gap), initValue(value) {}
    constexpr InitConstValueParams(cubegroup::detail::Narrow<uint16_t> repeats, T value)
        : repeatTimes(repeats), initValue(value) {}

    cubegroup::detail::Field<uint16_t> repeatTimes{0};
    cubegroup::detail::Field<uint16_t> blockNum{0};
    cubegroup::detail::Field<uint16_t> dstGap{0};
    T initValue = 0;
};

}  // namespace AscendC

namespace cubegroup::detail {

struct CubeFill {
    uint32_t rows;
    uint32_t units;
    uint32_t gap;
    uint64_t value;
    uint32_t elementBytes;
};

void LoadFractals(const char* name, const TensorRef& target, const TensorRef& source, uint32_t elementBits,
                  const AscendC::LoadData2DParams& params, SourceLine at);
void LoadSquares(const char* name, const TensorRef& target, const TensorRef& source, uint32_t elementBits,
                 const AscendC::LoadData2dTransposeParams& params, SourceLine at);
void LoadSparse(const char* name, const TensorRef& target, const TensorRef& source, const TensorRef& indexes,
                uint32_t first, uint32_t count, SourceLine at);
void FillCubeStore(const char* name, const TensorRef& target, const CubeFill& fill, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

/// Loads fractals from L1 into L0A or L0B.
template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params,
              cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::LoadFractals("LoadData", dst, src, cubegroup::detail::kElementBits<T>, params, at);
}

/// Loads fractals from GM into L1, L0A or L0B.
template <class T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& params,
              cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::LoadFractals("LoadData", dst, src, cubegroup::detail::kElementBits<T>, params, at);
}

/// Loads squares from L1 into L0A or L0B, and transposes each.
template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params, cubegroup::detail::CallSite at = {}) {
    cubegroup::detail::LoadSquares("LoadDataWithTranspose", dst, src, cubegroup::detail::kElementBits<T>, params, at);
}

/// Loads fractals of a compressed B into L0B, each with 128 bytes of `idx`. Only `startIndex` and `repeatTimes` count.
template <class T = int8_t, class U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& idx,
                        const LoadData2DParams& params, cubegroup::detail::CallSite at = {}) {
    static_assert(sizeof(PrimT<T>) == 1 && sizeof(PrimT<U>) == 1,
                  "LoadDataWithSparse takes int8_t weights and uint8_t indexes");
    cubegroup::detail::LoadSparse("LoadDataWithSparse", dst, src, idx, params.startIndex, params.repeatTimes, at);
}

/// Sets rows of L1, L0A or L0B to one value. The two are names for one call.
template <class T, class U = PrimT<T>>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params, cubegroup::detail::CallSite at = {}) {
    static_assert(std::is_same_v<PrimT<T>, U>, "the value must have the tensor's type");
    cubegroup::detail::FillCubeStore(
        "Fill", dst,
        {params.repeatTimes, params.blockNum, params.dstGap, cubegroup::detail::BitsOf(params.initValue), sizeof(U)},
        at);
}
template <class T, class U = PrimT<T>>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params,
                    cubegroup::detail::CallSite at = {}) {
    Fill<T, U>(dst, params, at);
}

}  // namespace AscendC
