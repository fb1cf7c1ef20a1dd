// The vendor's data types and formats, as lists. Each of their enumerations and macros is made from these.
#pragma once

/// Applies X to the name, number, C++ type and bytes of each data type that the host can compute with.
#define CUBEGROUP_FOR_EACH_DATA_TYPE(X) \
    X(DT_FLOAT, 0, float, 4)            \
    X(DT_FLOAT16, 1, half, 2)           \
    X(DT_INT8, 2, int8_t, 1)            \
    X(DT_INT32, 3, int32_t, 4)          \
    X(DT_UINT8, 4, uint8_t, 1)          \
    X(DT_INT16, 6, int16_t, 2)          \
    X(DT_UINT16, 7, uint16_t, 2)        \
    X(DT_UINT32, 8, uint32_t, 4)        \
    X(DT_INT64, 9, int64_t, 8)          \
    X(DT_UINT64, 10, uint64_t, 8)       \
    X(DT_DOUBLE, 11, double, 8)         \
    X(DT_BOOL, 12, bool, 1)             \
    X(DT_BF16, 27, bfloat16_t, 2)

/// Applies X to the name, number, kernel's type and bits of each other data type. Most are of other chips.
#define CUBEGROUP_FOR_EACH_OTHER_DATA_TYPE(X) \
    X(DT_STRING, 13, void, 0)                 \
    X(DT_DUAL_SUB_INT8, 14, void, 8)          \
    X(DT_DUAL_SUB_UINT8, 15, void, 8)         \
    X(DT_COMPLEX64, 16, complex64, 64)        \
    X(DT_COMPLEX128, 17, void, 128)           \
    X(DT_QINT8, 18, void, 8)                  \
    X(DT_QINT16, 19, void, 16)                \
    X(DT_QINT32, 20, void, 32)                \
    X(DT_QUINT8, 21, void, 8)                 \
    X(DT_QUINT16, 22, void, 16)               \
    X(DT_RESOURCE, 23, void, 64)              \
    X(DT_STRING_REF, 24, void, 0)             \
    X(DT_DUAL, 25, void, 40)                  \
    X(DT_VARIANT, 26, void, 64)               \
    X(DT_UNDEFINED, 28, void, 0)              \
    X(DT_INT4, 29, int4b_t, 4)                \
    X(DT_UINT1, 30, uint8_t, 1)               \
    X(DT_INT2, 31, void, 2)                   \
    X(DT_UINT2, 32, void, 2)                  \
    X(DT_COMPLEX32, 33, complex32, 32)        \
    X(DT_HIFLOAT8, 34, hifloat8_t, 8)         \
    X(DT_FLOAT8_E5M2, 35, fp8_e5m2_t, 8)      \
    X(DT_FLOAT8_E4M3FN, 36, fp8_e4m3fn_t, 8)  \
    X(DT_FLOAT8_E8M0, 37, fp8_e8m0_t, 8)      \
    X(DT_FLOAT6_E3M2, 38, void, 6)            \
    X(DT_FLOAT6_E2M3, 39, void, 6)            \
    X(DT_FLOAT4_E2M1, 40, fp4x2_e2m1_t, 4)    \
    X(DT_FLOAT4_E1M2, 41, fp4x2_e1m2_t, 4)

#define CUBEGROUP_FOR_EVERY_DATA_TYPE(X) CUBEGROUP_FOR_EACH_DATA_TYPE(X) CUBEGROUP_FOR_EACH_OTHER_DATA_TYPE(X)

/// Applies X to each format's name and number.
#define CUBEGROUP_FOR_EACH_FORMAT(X)              \
    X(FORMAT_NCHW, 0)                             \
    X(FORMAT_NHWC, 1)                             \
    X(FORMAT_ND, 2)                               \
    X(FORMAT_NC1HWC0, 3)                          \
    X(FORMAT_FRACTAL_Z, 4)                        \
    X(FORMAT_NC1C0HWPAD, 5)                       \
    X(FORMAT_NHWC1C0, 6)                          \
    X(FORMAT_FSR_NCHW, 7)                         \
    X(FORMAT_FRACTAL_DECONV, 8)                   \
    X(FORMAT_C1HWNC0, 9)                          \
    X(FORMAT_FRACTAL_DECONV_TRANSPOSE, 10)        \
    X(FORMAT_FRACTAL_DECONV_SP_STRIDE_TRANS, 11)  \
    X(FORMAT_NC1HWC0_C04, 12)                     \
    X(FORMAT_FRACTAL_Z_C04, 13)                   \
    X(FORMAT_CHWN, 14)                            \
    X(FORMAT_FRACTAL_DECONV_SP_STRIDE8_TRANS, 15) \
    X(FORMAT_HWCN, 16)                            \
    X(FORMAT_NC1KHKWHWC0, 17)                     \
    X(FORMAT_BN_WEIGHT, 18)                       \
    X(FORMAT_FILTER_HWCK, 19)                     \
    X(FORMAT_HASHTABLE_LOOKUP_LOOKUPS, 20)        \
    X(FORMAT_HASHTABLE_LOOKUP_KEYS, 21)           \
    X(FORMAT_HASHTABLE_LOOKUP_VALUE, 22)          \
    X(FORMAT_HASHTABLE_LOOKUP_OUTPUT, 23)         \
    X(FORMAT_HASHTABLE_LOOKUP_HITS, 24)           \
    X(FORMAT_C1HWNCoC0, 25)                       \
    X(FORMAT_MD, 26)                              \
    X(FORMAT_NDHWC, 27)                           \
    X(FORMAT_FRACTAL_ZZ, 28)                      \
    X(FORMAT_FRACTAL_NZ, 29)                      \
    X(FORMAT_NCDHW, 30)                           \
    X(FORMAT_DHWCN, 31)                           \
    X(FORMAT_NDC1HWC0, 32)                        \
    X(FORMAT_FRACTAL_Z_3D, 33)                    \
    X(FORMAT_CN, 34)                              \
    X(FORMAT_NC, 35)                              \
    X(FORMAT_DHWNC, 36)                           \
    X(FORMAT_FRACTAL_Z_3D_TRANSPOSE, 37)          \
    X(FORMAT_FRACTAL_ZN_LSTM, 38)                 \
    X(FORMAT_FRACTAL_Z_G, 39)                     \
    X(FORMAT_RESERVED, 40)                        \
    X(FORMAT_ALL, 41)                             \
    X(FORMAT_NULL, 42)                            \
    X(FORMAT_ND_RNN_BIAS, 43)                     \
    X(FORMAT_FRACTAL_ZN_RNN, 44)                  \
    X(FORMAT_NYUV, 45)                            \
    X(FORMAT_NYUV_A, 46)                          \
    X(FORMAT_NCL, 47)                             \
    X(FORMAT_FRACTAL_Z_WINO, 48)                  \
    X(FORMAT_C1HWC0, 49)                          \
    X(FORMAT_FRACTAL_NZ_C0_16, 50)                \
    X(FORMAT_FRACTAL_NZ_C0_32, 51)                \
    X(FORMAT_FRACTAL_NZ_C0_2, 52)                 \
    X(FORMAT_FRACTAL_NZ_C0_4, 53)                 \
    X(FORMAT_FRACTAL_NZ_C0_8, 54)

// NOLINTBEGIN(readability-identifier-naming,performance-enum-size): the vendor's names

/// The names that tiling templates use.
enum C_DataType {
#define CUBEGROUP_DATA_TYPE(name, number, Type, size) C_##name = number,
    CUBEGROUP_FOR_EVERY_DATA_TYPE(CUBEGROUP_DATA_TYPE)
#undef CUBEGROUP_DATA_TYPE
};

enum C_Format {
#define CUBEGROUP_FORMAT(name, number) C_##name = number,
    CUBEGROUP_FOR_EACH_FORMAT(CUBEGROUP_FORMAT)
#undef CUBEGROUP_FORMAT
};

// NOLINTEND(readability-identifier-naming,performance-enum-size)
