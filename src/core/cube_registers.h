// What a kernel sets for its later calls on the cube.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "cubegroup/base/call_site.h"

namespace cubegroup::detail {

/// The image that a 3D load cuts into windows.
struct FeatureMap {
    int height = 0;
    int width = 0;
    int padLeft = 0;
    int padRight = 0;
    int padTop = 0;
    int padBottom = 0;
};

/// How a 3D load repeats.
struct LoadRepeat {
    uint32_t stride = 0;  ///< In fractals.
    uint32_t times = 1;
    bool alongK = false;
};

/// How many matrices a copy out of L0C turns into rows.
struct NdMatrices {
    uint32_t count = 1;
    uint32_t sourceStride = 0;  ///< In fractals.
    uint32_t targetStride = 0;  ///< In elements.
};

/// The unit flag of one fractal of L0C.
struct UnitFlag {
    bool isFull = false;
    std::optional<uint8_t> flippedBy{};  ///< The UnitFlagUse::flips of the instruction that last changed it.
    SourceLine flippedAt{};
};

struct CubeRegisters {
    std::array<std::optional<FeatureMap>, 2> featureMaps{};  ///< The left and the right.
    uint32_t padding = 0;                                    ///< The bits of an element.
    uint32_t l1Boundary = 0;                                 ///< 0 for none.
    LoadRepeat repeat{};

    bool hf32 = false;
    bool hf32TiesAway = false;

    std::optional<NdMatrices> ndMatrices{};
    std::optional<uint64_t> scalarScale{};
    uint32_t scalesOffset = 0;  ///< In the Fixpipe buffer, in bytes.
    uint32_t slopesOffset = 0;
    bool clearedUnitFlags = false;
    float leakySlope = 0;

    std::array<UnitFlag, 256> unitFlags{};
};

}  // namespace cubegroup::detail
