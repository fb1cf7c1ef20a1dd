// What the host and the kernel both know of Transpose and TransData.
#pragma once

#include <cstddef>

#include "cubegroup/high_level/rows/modes.h"
#include "cubegroup/high_level/rows/tiling_structs.h"

namespace cubegroup::detail {

/// Each side of a fractal, in elements, for every type.
inline constexpr size_t kFractalSide = 16;

/// Attention's [B, N, S, H / N]. A plain matrix is one head of one batch.
struct HeadsShape {
    uint32_t batches = 1;
    uint32_t heads = 1;
    uint32_t rows = 0;
    uint32_t columns = 0;

    /// Kernels fill the tiling of a plain matrix themselves, with its height in param1 and its width in param2.
    static HeadsShape Of(const ConfusionTransposeTiling& tiling) {
        return {tiling.param6, tiling.param7, tiling.param1, tiling.param2};
    }

    void StoreIn(ConfusionTransposeTiling& tiling) const {
        tiling.param1 = rows;
        tiling.param2 = columns;
        tiling.param6 = batches;
        tiling.param7 = heads;
    }
};

/// Whether TransData has this pair of formats.
inline bool ConvertsVolumes(AscendC::TransDataConfig config) {
    using enum AscendC::DataFormat;
    const AscendC::DataFormat other = config.srcFormat == NCDHW ? config.dstFormat : config.srcFormat;
    return (config.srcFormat == NCDHW || config.dstFormat == NCDHW) && (other == NDC1HWC0 || other == FRACTAL_Z_3D);
}

}  // namespace cubegroup::detail
