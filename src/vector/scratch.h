// The room that a call works in on the chip, and `scratch-size` when there is too little of it.
#pragma once

#include "core/instruction.h"

namespace cubegroup::detail {

/// As data, a NaN in each float type. As a shadow, unwritten.
inline constexpr std::byte kScratchJunk{0xff};

struct ScratchUse {
    size_t needed;   ///< The bytes that the vendor's documents ask for.
    size_t written;  ///< The bytes that the chip certainly overwrites.
};

/// The operand for a scratch tensor: as much of what is written as its buffer holds.
Footprint DescribeScratch(const char* name, const LocalSpan& scratch, ScratchUse use);

/// Fills that operand with junk. Call it once the sources have been read.
void FillWithJunk(const Issued& issued, std::span<const Footprint> operands, size_t index);

/// For a call that works in the top 8 KB of UB on arch 2201.
void CheckSpareUb(const char* name);

}  // namespace cubegroup::detail
