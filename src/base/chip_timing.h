// How long each chip takes over its work. The profile's estimate is made of these figures alone.
//
// Each figure names its source:
//  - "table": the vendor's tables of theoretical performance, in the appendix of its API reference.
//  - "stated": the text of the vendor's best-practice examples.
//  - "fitted": chosen to match the times on Atlas A2 of four of those examples. docs/profile.md lists them.
//  - "assumed": no published measurement shows it.
#pragma once

#include <cstdint>

#include "cubegroup/base/chip.h"

namespace cubegroup::detail {

/// The chip's time is kept in whole thousandths of a cycle, so that every host gets the same figures.
using Ticks = int64_t;
inline constexpr Ticks kCycle = 1000;

/// The defaults are those of arch 2201. A rate is in bytes for each cycle.
struct ChipTiming {
    bool fitted = true;
    int64_t megahertz = 1850;            ///< Stated.
    Ticks launch = 950 * kCycle;         ///< Fitted: a task's time less its core's, with one core.
    Ticks launchPerCore = 150 * kCycle;  ///< Fitted: the same with 24 and 48.

    Ticks issue = 3 * kCycle;             ///< Fitted: what S spends on each call.
    Ticks localElement = 11'300;          ///< Fitted: a GetValue or a SetValue, with the arithmetic around it.
    Ticks scalarGmAccess = 200 * kCycle;  ///< Assumed: S goes past its cache, and waits about as a write to L2 does.
    Ticks signal = 400 * kCycle;          ///< Assumed: a flag or a message reaches another core, by two such trips.

    // A call keeps its pipe for its work and its `start`. Its result is ready a `latency` later.
    Ticks vectorStart = 9 * kCycle;     ///< Assumed: as the cube's.
    Ticks vectorLatency = 13 * kCycle;  ///< Fitted, as the sum of the two.
    Ticks cubeStart = 9 * kCycle;       ///< Fitted.
    Ticks cubeLatency = 52 * kCycle;    ///< Fitted.
    Ticks loadStart = 22 * kCycle;      ///< Fitted: a copy within a core.
    int64_t floatDepthPerCycle = 4;     ///< Table: the K of float that the cube takes in a cycle.
    int64_t l0aRate = 256;              ///< Table.
    int64_t l0bRate = 128;              ///< Table.
    int64_t tableRate = 32;             ///< Table: into the BiasTable or the Fixpipe buffer.
    int64_t fixpipeRate = 128;          ///< Table.

    // One core's way to GM.
    int64_t aicGmRate = 128;            ///< Fitted.
    int64_t aivGmRate = 64;             ///< Fitted.
    Ticks shortestCopy = 20'600;        ///< Fitted.
    Ticks row = 2500;                   ///< Fitted: each row of a copy.
    Ticks missedRow = 1900;             ///< Fitted: more, for a row that is not in L2.
    Ticks l2Latency = 100 * kCycle;     ///< Fitted.
    Ticks hbmLatency = 440 * kCycle;    ///< Fitted.
    Ticks writeLatency = 160 * kCycle;  ///< Fitted.

    // What all cores share.
    int64_t l2Bytes = int64_t{192} << 20;  ///< Stated.
    int64_t l2Rate = 2810;                 ///< Stated: 5.2 TB/s.
    int64_t hbmRate = 780;                 ///< Fitted. The stated peak is 1.8 TB/s, or 973.
    int64_t writeBackPercent = 150;        ///< Fitted: what a byte that leaves L2 costs HBM, against a byte read.
    int64_t shortestUncachedRow = 224;     ///< Fitted: the bytes that a row past L2 costs at least.
    int64_t sameAddressPercent = 145;      ///< Fitted: a read past L2 of what another core is reading.

    // What S spends in a Matmul object, on each base block of K.
    Ticks matmulStep = 449 * kCycle;          ///< Fitted: the Norm template.
    Ticks mdlStep = 300 * kCycle;             ///< Fitted: the MDL template.
    Ticks constantMatmulStep = 170 * kCycle;  ///< Fitted: with a constant tiling.

    double Microseconds(Ticks ticks) const {
        return static_cast<double>(ticks) / static_cast<double>(megahertz * kCycle);
    }
};

/// Ascend950 has its own clock, tables and sizes, and for the rest the figures of 2201.
constexpr ChipTiming TimingOf(Arch arch) {
    switch (arch) {
        case Arch::Ascend910B: break;
        case Arch::Ascend950:
            return {.fitted = false,
                    .megahertz = 1650,
                    .floatDepthPerCycle = 1,
                    .l0bRate = 256,
                    .l2Bytes = int64_t{128} << 20,
                    .l2Rate = 3150,
                    .hbmRate = 970};
    }
    return {};
}

constexpr Ticks TicksFor(uint64_t bytes, int64_t rate) {
    return static_cast<Ticks>(bytes) * kCycle / rate;
}

}  // namespace cubegroup::detail
