#include "cubegroup/cube/intrinsics.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
namespace cubegroup::detail::cube_intrinsics {

using enum AscendC::TPosition;

#define CUBEGROUP_LOAD_INTRINSICS(suffix, position)                                                                   \
    void load_cbuf_to_##suffix(CubePointer dst, CubePointer src, uint16_t first, uint8_t repeat, uint16_t srcStride,  \
                               uint16_t dstGap, uint8_t sid, bool transposes, uint8_t direction, CallSite at) {       \
        RawCubeCall(__func__, at)                                                                                     \
            .Load(position, A1, dst, src, {first, repeat, srcStride, sid, dstGap, transposes, direction});            \
    }                                                                                                                 \
    void load_cbuf_to_##suffix(CubePointer dst, CubePointer src, uint16_t first, uint8_t repeat, uint16_t srcStride,  \
                               uint8_t sid, bool transposes, uint8_t direction, CallSite at) {                        \
        load_cbuf_to_##suffix(dst, src, first, repeat, srcStride, 0, sid, transposes, direction, at);                 \
    }                                                                                                                 \
    void load_cbuf_to_##suffix##_transpose(CubePointer dst, CubePointer src, uint16_t first, uint8_t repeat,          \
                                           uint16_t srcStride, uint16_t dstGap, bool goesBack, uint16_t dstFracGap,   \
                                           CallSite at) {                                                             \
        RawCubeCall(__func__, at)                                                                                     \
            .LoadSquares(position, dst, src, {first, repeat, srcStride, dstGap, dstFracGap, goesBack ? dec : inc});   \
    }                                                                                                                 \
    void img2colv2_cbuf_to_##suffix(                                                                                  \
        CubePointer dst, CubePointer src, uint16_t kExtension, uint16_t mExtension, uint16_t kStart, uint16_t mStart, \
        uint8_t strideW, uint8_t strideH, uint8_t filterW, uint8_t filterH, uint8_t dilationW, uint8_t dilationH,     \
        bool widerBy256, bool higherBy256, bool transposes, bool usesRightMap, uint16_t channels, CallSite at) {      \
        RawCubeCall(__func__, at)                                                                                     \
            .LoadWindows(position, dst, src,                                                                          \
                         {kExtension,                                                                                 \
                          mExtension,                                                                                 \
                          kStart,                                                                                     \
                          mStart,                                                                                     \
                          {strideW, strideH},                                                                         \
                          {FilterSize(filterW, widerBy256), FilterSize(filterH, higherBy256)},                        \
                          {dilationW, dilationH},                                                                     \
                          transposes,                                                                                 \
                          usesRightMap,                                                                               \
                          channels});                                                                                 \
    }
CUBEGROUP_LOAD_INTRINSICS(ca, A2)
CUBEGROUP_LOAD_INTRINSICS(cb, B2)
#undef CUBEGROUP_LOAD_INTRINSICS

#define CUBEGROUP_STORE_INTRINSICS(suffix, position)                                                               \
    void load_gm_to_##suffix(CubePointer dst, CubePointer src, uint16_t first, uint8_t repeat, uint16_t srcStride, \
                             uint16_t dstGap, uint8_t sid, uint8_t direction, CallSite at) {                       \
        RawCubeCall(__func__, at)                                                                                  \
            .Load(position, GM, dst, src, {first, repeat, srcStride, sid, dstGap, false, direction});              \
    }                                                                                                              \
    void create_##suffix##_matrix(CubePointer dst, int64_t config, FillBits value, CallSite at) {                  \
        RawCubeCall(__func__, at).Fill(position, dst, static_cast<uint64_t>(config), value);                       \
    }
CUBEGROUP_STORE_INTRINSICS(ca, A2)
CUBEGROUP_STORE_INTRINSICS(cb, B2)
CUBEGROUP_STORE_INTRINSICS(cbuf, A1)
#undef CUBEGROUP_STORE_INTRINSICS

#define CUBEGROUP_ND2NZ_INTRINSIC(suffix, type)                                                                  \
    void copy_gm_to_cbuf_multi_nd2nz_##suffix(CubePointer dst, CubePointer src, uint8_t /*sid*/, uint16_t ndNum, \
                                              uint16_t nValue, uint16_t dValue, uint16_t srcNdMatrixStride,      \
                                              uint16_t srcDValue, uint16_t dstNzC0Stride, uint16_t dstNzNStride, \
                                              uint16_t dstNzMatrixStride, CallSite at) {                         \
        RawCubeCall(__func__, at)                                                                                \
            .CopyToNz(dst.As(ElementType::type), src,                                                            \
                      {ndNum, nValue, dValue, srcNdMatrixStride, srcDValue, dstNzC0Stride, dstNzNStride,         \
                       dstNzMatrixStride});                                                                      \
    }
CUBEGROUP_ND2NZ_INTRINSIC(b8, Uint8)
CUBEGROUP_ND2NZ_INTRINSIC(b16, Uint16)
CUBEGROUP_ND2NZ_INTRINSIC(b32s, Uint32)
#undef CUBEGROUP_ND2NZ_INTRINSIC

void copy_gm_to_cbuf(CubePointer dst, CubePointer src, uint8_t /*sid*/, uint16_t bursts, uint16_t length,
                     uint16_t srcGap, uint16_t dstGap, int padMode, CallSite at) {
    RawCubeCall(__func__, at).CopyWithPadMode(dst, src, {bursts, length, srcGap, dstGap}, padMode);
}

void copy_cbuf_to_gm(CubePointer dst, CubePointer src, uint8_t /*sid*/, uint16_t bursts, uint16_t length,
                     uint16_t srcGap, uint16_t dstGap, CallSite at) {
    RawCubeCall(__func__, at).Copy(GM, A1, dst, src, {bursts, length, srcGap, dstGap});
}

void copy_cbuf_to_bt(uint64_t dst, CubePointer src, uint16_t widens, uint16_t bursts, uint16_t length, uint16_t srcGap,
                     uint16_t dstGap, CallSite at) {
    RawCubeCall(__func__, at).Copy(C2, C1, {dst, src.type}, src, {bursts, length, srcGap, dstGap}, widens != 0);
}

void copy_cbuf_to_fbuf(CubePointer dst, CubePointer src, uint16_t bursts, uint16_t length, uint16_t srcGap,
                       uint16_t dstGap, CallSite at) {
    RawCubeCall(__func__, at).Copy(C2PIPE2GM, C1, dst, src, {bursts, length, srcGap, dstGap});
}

void mad(CubePointer c, CubePointer a, CubePointer b, uint64_t bias, uint16_t m, uint16_t k, uint16_t n,
         uint8_t unitFlag, bool alignsK, bool startsFromBias, bool startsFromZero, CallSite at) {
    RawCubeCall(__func__, at).Multiply(c, a, b, {m, n, k, unitFlag, startsFromBias, startsFromZero}, alignsK, bias);
}

void mad(CubePointer c, CubePointer a, CubePointer b, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag,
         bool alignsK, bool startsFromBias, bool startsFromZero, CallSite at) {
    mad(c, a, b, 0, m, k, n, unitFlag, alignsK, startsFromBias, startsFromZero, at);
}

void mad(CubePointer c, CubePointer a, CubePointer b, uint16_t m, uint16_t k, uint16_t n, bool startsFromZero,
         CallSite at) {
    mad(c, a, b, 0, m, k, n, 0, false, false, startsFromZero, at);
}

void mad_s4(CubePointer c, CubePointer a, CubePointer b, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag,
            bool alignsK, bool startsFromBias, bool startsFromZero, CallSite at) {
    RawCubeCall(__func__, at)
        .Multiply(c, a.As(ElementType::Int4), b.As(ElementType::Int4),
                  {m, n, k, unitFlag, startsFromBias, startsFromZero}, alignsK);
}

#define CUBEGROUP_SUMS_INTRINSIC(suffix, position)                                                                \
    void copy_matrix_cc_to_##suffix(CubePointer dst, CubePointer src, uint8_t /*sid*/, uint16_t n, uint16_t m,    \
                                    uint32_t dstStride, uint16_t srcStride, uint8_t unitFlag, uint64_t quantMode, \
                                    uint8_t reluMode, bool splitsChannels, bool makesRows, CallSite at) {         \
        RawCubeCall(__func__, at)                                                                                 \
            .CopySums(position, dst, src,                                                                         \
                      {n, m, dstStride, srcStride, static_cast<QuantMode_t>(quantMode), reluMode, splitsChannels, \
                       makesRows},                                                                                \
                      unitFlag);                                                                                  \
    }
CUBEGROUP_SUMS_INTRINSIC(gm, GM)
CUBEGROUP_SUMS_INTRINSIC(cbuf, A1)
#undef CUBEGROUP_SUMS_INTRINSIC

void set_fmatrix(uint64_t config, CallSite at) {
    SetPackedRegister(CubeRegister::LeftFeatureMap, config, at);
}

void set_fmatrix_b(uint64_t config, CallSite at) {
    SetPackedRegister(CubeRegister::RightFeatureMap, config, at);
}

void set_padding(uint64_t config, CallSite at) {
    SetLoadPadding(config, at);
}

void set_l3d_rpt(uint64_t config, CallSite at) {
    SetPackedRegister(CubeRegister::LoadRepeat, config, at);
}

void set_l1_3d_size(uint64_t config, CallSite at) {
    AscendC::SetLoadDataBoundary(static_cast<uint32_t>(config), at);
}

void set_nd_para(uint64_t config, CallSite at) {
    SetPackedRegister(CubeRegister::NdMatrices, config, at);
}

void set_quant_pre(uint64_t config, CallSite at) {
    AscendC::SetFixpipePreQuantFlag(config, at);
}

void set_fpc(uint64_t config, CallSite at) {
    SetPackedRegister(CubeRegister::FixpipeTables, config, at);
}

}  // namespace cubegroup::detail::cube_intrinsics
// NOLINTEND(readability-identifier-naming)
