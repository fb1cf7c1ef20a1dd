// The compiler's intrinsics for the cube of arch 2201. Each is another spelling of an Ascend C call, with the same
// units.
#pragma once

#include "cubegroup/cube/raw_call.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
namespace cubegroup::detail {

/// `dec` is not global, because it would clash with `std::dec`.
enum addr_cal_mode_t : uint8_t { inc, dec };

}  // namespace cubegroup::detail

using cubegroup::detail::addr_cal_mode_t;
using cubegroup::detail::inc;

// This namespace gives them the short names of their types, and the directive at the end makes them global.
namespace cubegroup::detail::cube_intrinsics {

#define CUBEGROUP_LOAD_INTRINSICS(suffix)                                                                             \
    void load_cbuf_to_##suffix(CubePointer dst, CubePointer src, uint16_t first, uint8_t repeat, uint16_t srcStride,  \
                               uint16_t dstGap, uint8_t sid, bool transposes, uint8_t direction, CallSite at = {});   \
    void load_cbuf_to_##suffix(CubePointer dst, CubePointer src, uint16_t first, uint8_t repeat, uint16_t srcStride,  \
                               uint8_t sid, bool transposes, uint8_t direction = inc, CallSite at = {});              \
    void load_cbuf_to_##suffix##_transpose(CubePointer dst, CubePointer src, uint16_t first, uint8_t repeat,          \
                                           uint16_t srcStride, uint16_t dstGap, bool goesBack, uint16_t dstFracGap,   \
                                           CallSite at = {});                                                         \
    void img2colv2_cbuf_to_##suffix(                                                                                  \
        CubePointer dst, CubePointer src, uint16_t kExtension, uint16_t mExtension, uint16_t kStart, uint16_t mStart, \
        uint8_t strideW, uint8_t strideH, uint8_t filterW, uint8_t filterH, uint8_t dilationW, uint8_t dilationH,     \
        bool widerBy256, bool higherBy256, bool transposes, bool usesRightMap, uint16_t channels, CallSite at = {});
CUBEGROUP_LOAD_INTRINSICS(ca)
CUBEGROUP_LOAD_INTRINSICS(cb)
#undef CUBEGROUP_LOAD_INTRINSICS

#define CUBEGROUP_STORE_INTRINSICS(suffix)                                                                         \
    void load_gm_to_##suffix(CubePointer dst, CubePointer src, uint16_t first, uint8_t repeat, uint16_t srcStride, \
                             uint16_t dstGap, uint8_t sid, uint8_t direction, CallSite at = {});                   \
    void create_##suffix##_matrix(CubePointer dst, int64_t config, FillBits value, CallSite at = {});
CUBEGROUP_STORE_INTRINSICS(ca)
CUBEGROUP_STORE_INTRINSICS(cb)
CUBEGROUP_STORE_INTRINSICS(cbuf)
#undef CUBEGROUP_STORE_INTRINSICS

#define CUBEGROUP_ND2NZ_INTRINSIC(suffix)                                                                        \
    void copy_gm_to_cbuf_multi_nd2nz_##suffix(CubePointer dst, CubePointer src, uint8_t sid, uint16_t ndNum,     \
                                              uint16_t nValue, uint16_t dValue, uint16_t srcNdMatrixStride,      \
                                              uint16_t srcDValue, uint16_t dstNzC0Stride, uint16_t dstNzNStride, \
                                              uint16_t dstNzMatrixStride, CallSite at = {});
CUBEGROUP_ND2NZ_INTRINSIC(b8)
CUBEGROUP_ND2NZ_INTRINSIC(b16)
CUBEGROUP_ND2NZ_INTRINSIC(b32s)
#undef CUBEGROUP_ND2NZ_INTRINSIC

void copy_gm_to_cbuf(CubePointer dst, CubePointer src, uint8_t sid, uint16_t bursts, uint16_t length, uint16_t srcGap,
                     uint16_t dstGap, int padMode, CallSite at = {});
void copy_cbuf_to_gm(CubePointer dst, CubePointer src, uint8_t sid, uint16_t bursts, uint16_t length, uint16_t srcGap,
                     uint16_t dstGap, CallSite at = {});
void copy_cbuf_to_bt(uint64_t dst, CubePointer src, uint16_t widens, uint16_t bursts, uint16_t length, uint16_t srcGap,
                     uint16_t dstGap, CallSite at = {});
void copy_cbuf_to_fbuf(CubePointer dst, CubePointer src, uint16_t bursts, uint16_t length, uint16_t srcGap,
                       uint16_t dstGap, CallSite at = {});

void mad(CubePointer c, CubePointer a, CubePointer b, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag,
         bool alignsK, bool startsFromBias, bool startsFromZero, CallSite at = {});
void mad(CubePointer c, CubePointer a, CubePointer b, uint64_t bias, uint16_t m, uint16_t k, uint16_t n,
         uint8_t unitFlag, bool alignsK, bool startsFromBias, bool startsFromZero, CallSite at = {});
void mad(CubePointer c, CubePointer a, CubePointer b, uint16_t m, uint16_t k, uint16_t n, bool startsFromZero,
         CallSite at = {});
void mad_s4(CubePointer c, CubePointer a, CubePointer b, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag,
            bool alignsK, bool startsFromBias, bool startsFromZero, CallSite at = {});

void copy_matrix_cc_to_gm(CubePointer dst, CubePointer src, uint8_t sid, uint16_t n, uint16_t m, uint32_t dstStride,
                          uint16_t srcStride, uint8_t unitFlag, uint64_t quantMode, uint8_t reluMode,
                          bool splitsChannels, bool makesRows, CallSite at = {});
void copy_matrix_cc_to_cbuf(CubePointer dst, CubePointer src, uint8_t sid, uint16_t n, uint16_t m, uint32_t dstStride,
                            uint16_t srcStride, uint8_t unitFlag, uint64_t quantMode, uint8_t reluMode,
                            bool splitsChannels, bool makesRows, CallSite at = {});

void set_fmatrix(uint64_t config, CallSite at = {});
void set_fmatrix_b(uint64_t config, CallSite at = {});
void set_padding(uint64_t config, CallSite at = {});
void set_l3d_rpt(uint64_t config, CallSite at = {});
void set_l1_3d_size(uint64_t config, CallSite at = {});
void set_nd_para(uint64_t config, CallSite at = {});
void set_quant_pre(uint64_t config, CallSite at = {});
void set_fpc(uint64_t config, CallSite at = {});

}  // namespace cubegroup::detail::cube_intrinsics
// NOLINTEND(readability-identifier-naming)

using namespace cubegroup::detail::
    cube_intrinsics;  // NOLINT(google-build-using-namespace,google-global-names-in-headers)
