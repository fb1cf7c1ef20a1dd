// The conversion of lanes from one type to another, by the core's saturation modes.
#pragma once

#include "cubegroup/vector/cast.h"

namespace cubegroup::detail {

struct Conversion {
    ElementType from;
    ElementType to;
    AscendC::RoundMode mode = AscendC::RoundMode::CAST_RINT;
};

/// At most kRunLanes, of types that are whole bytes.
void ConvertLanes(const Conversion& conversion, const std::byte* source, std::byte* target, size_t count);

/// Makes infinities the largest finite values, and NaN 0. It leaves other types than half and bfloat16_t alone.
void SaturateShortFloats(std::byte* lanes, ElementType type, size_t count);

/// RunCast, where one type is int4b_t.
void CastPacked(const VectorCall& call, AscendC::RoundMode mode, SourceLine at);

}  // namespace cubegroup::detail
