// How the cube and its matmul library differ between the architectures.
#pragma once

#include "core/core.h"

namespace cubegroup::detail {

struct CubeTraits {
    bool padsRowsInUb;     ///< An ND input in UB is the piece alone, with its rows padded to whole blocks.
    bool shiftsSums;       ///< Bits 32 to 36 of a quantisation scale count.
    bool limitsRowLength;  ///< Rows longer than 65,535 elements need `intrinsicsCheck`.
    bool takesBfloat16Bias;
    bool hasColumnMajor;
    bool hasRelu;
    bool hasPackedInputs;     ///< int4b_t, and a sparse B.
    bool sharesLocalResults;  ///< A product that both AIVs share may go to UB.
    int hf32FractionBits;
};

inline const CubeTraits& CubeOfThisChip() {
    static constexpr CubeTraits kOf2201{.padsRowsInUb = false,
                                        .shiftsSums = true,
                                        .limitsRowLength = true,
                                        .takesBfloat16Bias = false,
                                        .hasColumnMajor = false,
                                        .hasRelu = false,
                                        .hasPackedInputs = true,
                                        .sharesLocalResults = false,
                                        .hf32FractionBits = 11};
    static constexpr CubeTraits kOf3510{.padsRowsInUb = true,
                                        .shiftsSums = false,
                                        .limitsRowLength = false,
                                        .takesBfloat16Bias = true,
                                        .hasColumnMajor = true,
                                        .hasRelu = true,
                                        .hasPackedInputs = false,
                                        .sharesLocalResults = true,
                                        .hf32FractionBits = 10};
    return gCore.chip->arch == Arch::Ascend950 ? kOf3510 : kOf2201;
}

}  // namespace cubegroup::detail
