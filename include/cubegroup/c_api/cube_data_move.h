// The C API's copies and loads for the cube of arch 2201. Each has the units of the Ascend C call that it stands for.
#pragma once

#include "cubegroup/c_api/cube_forms.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"  // The vendor's unions have anonymous structs.

union asc_fill_value_config {
    uint64_t config = 0;
    struct {
        uint64_t repeat : 15;
        uint64_t reserved1 : 1;
        uint64_t blk_num : 15;
        uint64_t reserved2 : 1;
        uint64_t dst_gap : 15;
        uint64_t reserved3 : 17;
    };
};

union asc_set_l0c_copy_params_config {
    uint64_t config = 0;
    struct {
        uint64_t nd_num : 16;
        uint64_t src_nd_stride : 16;
        uint64_t dst_nd_stride : 16;
    };
};

union asc_load3d_v2_config {
    uint64_t config = 1 << 16;  ///< One repeat.
    struct {
        uint64_t rpt_stride : 16;
        uint64_t rpt_time : 8;
        uint64_t rpt_mode : 1;
        uint64_t reserved2 : 39;
    };
};

union asc_l13d_fmatrix_config {
    uint64_t config = 0;
    struct {
        uint16_t l1_height;
        uint16_t l1_width;
        uint8_t padding_left_size;
        uint8_t padding_right_size;
        uint8_t padding_top_size;
        uint8_t padding_bottom_size;
    };
};

#pragma GCC diagnostic pop

namespace cubegroup::detail {

/// These two tell apart the forms of a call that differ only in their pointers.
struct UntypedPointer : CubePointer {
    template <class T>
    requires std::is_void_v<T> UntypedPointer(T* pointer) : CubePointer(pointer) {}
};
struct TypedPointer : CubePointer {
    template <class T>
    requires(!std::is_void_v<T>) TypedPointer(T* pointer) : CubePointer(pointer) {}
};

inline void SetFeatureMap(const asc_l13d_fmatrix_config& config, AscendC::FmatrixMode side, CallSite at) {
    const uint8_t pads[] = {config.padding_left_size, config.padding_right_size, config.padding_top_size,
                            config.padding_bottom_size};
    AscendC::SetFmatrix(config.l1_height, config.l1_width, pads, side, at);
}

}  // namespace cubegroup::detail

namespace cubegroup::detail::cube_c_api {

#define CUBEGROUP_C_BURSTS uint16_t bursts, uint16_t length, uint16_t srcGap, uint16_t dstGap
#define CUBEGROUP_C_ROUTE(to, from) AscendC::TPosition::to, AscendC::TPosition::from

// Copies: of `size` bytes, or of bursts as in DataCopyParams.
#define CUBEGROUP_C_PADDING_COPY(name, mode)                                                                     \
    CUBEGROUP_C_CUBE_CALL(name, (CubePointer dst, CubePointer src, uint32_t size),                               \
                          CopyWithPadMode(dst, src, {1, static_cast<uint16_t>(size / kBlockBytes), 0, 0}, mode)) \
    CUBEGROUP_C_CUBE_CALL(name, (CubePointer dst, CubePointer src, CUBEGROUP_C_BURSTS),                          \
                          CopyWithPadMode(dst, src, {bursts, length, srcGap, dstGap}, mode))
CUBEGROUP_C_PADDING_COPY(asc_copy_gm2l1_pad1, 1)
CUBEGROUP_C_PADDING_COPY(asc_copy_gm2l1_pad2, 2)
CUBEGROUP_C_PADDING_COPY(asc_copy_gm2l1_pad3, 3)
CUBEGROUP_C_PADDING_COPY(asc_copy_gm2l1_pad4, 4)
CUBEGROUP_C_PADDING_COPY(asc_copy_gm2l1_pad5, 5)
CUBEGROUP_C_PADDING_COPY(asc_copy_gm2l1_pad6, 6)
CUBEGROUP_C_PADDING_COPY(asc_copy_gm2l1_pad7, 7)
CUBEGROUP_C_PADDING_COPY(asc_copy_gm2l1_pad8, 8)
#undef CUBEGROUP_C_PADDING_COPY

CUBEGROUP_C_CUBE_CALL(asc_copy_gm2l1, (CubePointer dst, CubePointer src, uint32_t size),
                      CopyBytes(CUBEGROUP_C_ROUTE(A1, GM), dst, src, size))
CUBEGROUP_C_CUBE_CALL(asc_copy_gm2l1, (UntypedPointer dst, UntypedPointer src, CUBEGROUP_C_BURSTS),
                      Copy(CUBEGROUP_C_ROUTE(A1, GM), dst, src, {bursts, length, srcGap, dstGap}))
CUBEGROUP_C_CUBE_CALL(asc_copy_l12gm, (CubePointer dst, CubePointer src, CUBEGROUP_C_BURSTS),
                      Copy(CUBEGROUP_C_ROUTE(GM, A1), dst, src, {bursts, length, srcGap, dstGap}))
CUBEGROUP_C_CUBE_CALL(asc_copy_l12fb, (CubePointer dst, CubePointer src, uint32_t size),
                      CopyBytes(CUBEGROUP_C_ROUTE(C2PIPE2GM, C1), dst, src, size))
CUBEGROUP_C_CUBE_CALL(asc_copy_l12fb, (CubePointer dst, CubePointer src, CUBEGROUP_C_BURSTS),
                      Copy(CUBEGROUP_C_ROUTE(C2PIPE2GM, C1), dst, src, {bursts, length, srcGap, dstGap}))
CUBEGROUP_C_CUBE_CALL(asc_copy_l12bt, (uint64_t dst, CubePointer src, uint32_t size),
                      CopyBytes(CUBEGROUP_C_ROUTE(C2, C1), {dst, src.type}, src, size))
CUBEGROUP_C_CUBE_CALL(asc_copy_l12bt, (uint64_t dst, CubePointer src, uint16_t widens, CUBEGROUP_C_BURSTS),
                      Copy(CUBEGROUP_C_ROUTE(C2, C1), {dst, src.type}, src, {bursts, length, srcGap, dstGap},
                           widens != 0))
CUBEGROUP_C_CUBE_CALL(
    asc_copy_gm2l1_nd2nz,
    (CubePointer dst, CubePointer src, uint16_t ndNum, uint16_t nValue, uint16_t dValue, uint16_t srcNdMatrixStride,
     uint16_t srcDValue, uint16_t dstNzC0Stride, uint16_t dstNzNStride, uint16_t dstNzMatrixStride),
    CopyToNz(dst, src,
             {ndNum, nValue, dValue, srcNdMatrixStride, srcDValue, dstNzC0Stride, dstNzNStride, dstNzMatrixStride}))

// 2D loads. asc_copy_gm2l1 is one if its pointers have a type, and a copy of bursts if they are `void*`.
#define CUBEGROUP_C_LOAD(name, Pointer, to, from)                                                              \
    CUBEGROUP_C_CUBE_CALL(                                                                                     \
        name, (Pointer dst, Pointer src, uint16_t first, uint8_t repeat, uint16_t srcStride, uint16_t dstGap), \
        Load(CUBEGROUP_C_ROUTE(to, from), dst, src, {first, repeat, srcStride, 0, dstGap, false, 0}))
CUBEGROUP_C_LOAD(asc_copy_gm2l1, TypedPointer, A1, GM)
CUBEGROUP_C_LOAD(asc_copy_gm2l0a, CubePointer, A2, GM)
CUBEGROUP_C_LOAD(asc_copy_gm2l0b, CubePointer, B2, GM)
CUBEGROUP_C_LOAD(asc_copy_l12l0a, CubePointer, A2, A1)
CUBEGROUP_C_LOAD(asc_copy_l12l0b, CubePointer, B2, B1)
#undef CUBEGROUP_C_LOAD

// Transposing and 3D loads.
#define CUBEGROUP_C_OTHER_LOADS(name, to)                                                                              \
    CUBEGROUP_C_CUBE_CALL(name##_trans,                                                                                \
                          (CubePointer dst, CubePointer src, uint16_t first, uint8_t repeat, uint16_t srcStride,       \
                           uint16_t dstGap, bool goesBack, uint16_t dstFracGap),                                       \
                          LoadSquares(AscendC::TPosition::to, dst, src,                                                \
                                      {first, repeat, srcStride, dstGap, dstFracGap, static_cast<uint8_t>(goesBack)})) \
    CUBEGROUP_C_CUBE_CALL(                                                                                             \
        name,                                                                                                          \
        (CubePointer dst, CubePointer src, uint16_t kExtension, uint16_t mExtension, uint16_t kStart, uint16_t mStart, \
         uint8_t strideW, uint8_t strideH, uint8_t filterW, uint8_t filterH, uint8_t dilationW, uint8_t dilationH,     \
         bool widerBy256, bool higherBy256, bool transposes, bool usesRightMap, uint16_t channels),                    \
        LoadWindows(AscendC::TPosition::to, dst, src,                                                                  \
                    {kExtension,                                                                                       \
                     mExtension,                                                                                       \
                     kStart,                                                                                           \
                     mStart,                                                                                           \
                     {strideW, strideH},                                                                               \
                     {FilterSize(filterW, widerBy256), FilterSize(filterH, higherBy256)},                              \
                     {dilationW, dilationH},                                                                           \
                     transposes,                                                                                       \
                     usesRightMap,                                                                                     \
                     channels}))
CUBEGROUP_C_OTHER_LOADS(asc_copy_l12l0a, A2)
CUBEGROUP_C_OTHER_LOADS(asc_copy_l12l0b, B2)
#undef CUBEGROUP_C_OTHER_LOADS

CUBEGROUP_C_CUBE_CALL(asc_copy_l12l0b_sparse,
                      (CubePointer dst, CubePointer src, CubePointer indexes, uint16_t first, uint8_t repeat),
                      LoadSparse(dst, src, indexes, first, repeat))

// Fills, with the bits of `value` whatever the type of `dst`.
#define CUBEGROUP_C_FILL(name, to)                                                                      \
    CUBEGROUP_C_CUBE_CALL(name, (CubePointer dst, FillBits value, const asc_fill_value_config& config), \
                          Fill(AscendC::TPosition::to, dst, config.config, value))
CUBEGROUP_C_FILL(asc_fill_l1, A1)
CUBEGROUP_C_FILL(asc_fill_l0a, A2)
CUBEGROUP_C_FILL(asc_fill_l0b, B2)
#undef CUBEGROUP_C_FILL

// Copies out of L0C, as with DataCopyCO12DstParams.
#define CUBEGROUP_C_SUMS(name, to)                                                                                  \
    CUBEGROUP_C_CUBE_CALL(                                                                                          \
        name,                                                                                                       \
        (CubePointer dst, CubePointer src, uint16_t n, uint16_t m, uint32_t dstStride, uint16_t srcStride,          \
         uint8_t unitFlag, uint64_t quantMode, uint8_t reluMode, bool splitsChannels, bool makesRows),              \
        CopySums(                                                                                                   \
            AscendC::TPosition::to, dst, src,                                                                       \
            {n, m, dstStride, srcStride, static_cast<QuantMode_t>(quantMode), reluMode, splitsChannels, makesRows}, \
            unitFlag))
CUBEGROUP_C_SUMS(asc_copy_l0c2gm, GM)
CUBEGROUP_C_SUMS(asc_copy_l0c2l1, A1)
#undef CUBEGROUP_C_SUMS

#undef CUBEGROUP_C_BURSTS
#undef CUBEGROUP_C_ROUTE

inline void asc_set_l13d_fmatrix(const asc_l13d_fmatrix_config& config, CallSite at = {}) {
    SetFeatureMap(config, AscendC::FmatrixMode::FMATRIX_LEFT, at);
}
inline void asc_set_l13d_fmatrix_b(const asc_l13d_fmatrix_config& config, CallSite at = {}) {
    SetFeatureMap(config, AscendC::FmatrixMode::FMATRIX_RIGHT, at);
}
inline void asc_set_l13d_rpt(const asc_load3d_v2_config& config, CallSite at = {}) {
    SetPackedRegister(CubeRegister::LoadRepeat, config.config, at);
}
inline void asc_set_l13d_size(uint64_t boundary, CallSite at = {}) {
    AscendC::SetLoadDataBoundary(static_cast<uint32_t>(boundary), at);
}
template <class T>
void asc_set_l13d_padding(T value, CallSite at = {}) {
    AscendC::SetLoadDataPaddingValue(value, at);
}

inline void asc_set_l0c_copy_params(uint16_t matrices, uint16_t srcStride, uint16_t dstStride, CallSite at = {}) {
    SetNdMatrices(matrices, srcStride, dstStride, at);
}
inline void asc_set_l0c_copy_prequant(uint64_t scale, CallSite at = {}) {
    AscendC::SetFixpipePreQuantFlag(scale, at);
}
/// The slope that a `reluMode` of 2 uses.
inline void asc_set_l0c2gm_lrelu_alpha(float slope, CallSite at = {}) {
    SetLeakySlope(slope, at);
}

}  // namespace cubegroup::detail::cube_c_api
// NOLINTEND(readability-identifier-naming)
