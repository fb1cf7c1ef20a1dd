// The choices that a kernel's call and the host's tiling function both name.
#pragma once

#include <cstdint>

#include "cubegroup/core/shape_info.h"

namespace AscendC {

/// A letter for each axis: R if it is reduced, and A if it stays. The calls take AR and RA.
enum class ReducePattern : uint32_t {
    AR,
    RA,
    R,
    ARA,
    ARAR,
    ARARA,
    ARARAR,
    ARARARA,
    ARARARAR,
    ARARARARA,
    RAR,
    RARA,
    RARAR,
    RARARA,
    RARARAR,
    RARARARA,
};

/// TOPK_NSMALL is for rows of 32 elements. Its results are not padded, and each row has its own indices.
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };

/// One of the two is NCDHW, and the other NDC1HWC0 or FRACTAL_Z_3D.
struct TransDataConfig {
    DataFormat srcFormat;
    DataFormat dstFormat;
};

}  // namespace AscendC
