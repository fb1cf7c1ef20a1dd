// The matrix that a call works on, and the rules for its shape.
#pragma once

#include "high_level/call.h"

namespace cubegroup::detail {

inline size_t LanesInBlock(ElementType type) {
    return kBlockBytes / SizeOf(type);
}

/// `rows` rows that are `pitch` elements apart. The first `columns` of each are data, and the rest is padding.
struct PaddedMatrix {
    size_t rows;
    size_t columns;
    size_t pitch;

    TensorPart Data() const { return {columns, rows, pitch}; }
    TensorPart Whole() const { return {pitch, rows, pitch}; }
};

/// Faults unless each row has data, and room for it. Warns unless each row begins on a block.
void CheckMatrix(const HighLevelCall& call, const PaddedMatrix& matrix, ElementType type);

/// For a call with `isBasicBlock`.
void CheckBasicBlock(const HighLevelCall& call, size_t rows, size_t columns);

/// Faults if `length`, which comes from a tiling, is 0.
void CheckTilingHasShape(const HighLevelCall& call, size_t length);

/// The rows of a tiling for [B, S, H].
template <class Tiling>
PaddedMatrix BshMatrixOf(const HighLevelCall& call, const Tiling& tiling) {
    CheckTilingHasShape(call, tiling.hLength);
    return {size_t{tiling.bLength} * tiling.sLength, tiling.originalHLength, tiling.hLength};
}

/// For a source whose data all counts, and whose padding goes only into the padding of the result.
OperandId ReadPadded(HighLevelCall& call, const TypedSpan& tensor, const PaddedMatrix& matrix);

/// Takes scratch of which arch 2201 certainly needs and overwrites `bytes`. The documents give few figures, so that may
/// be less than the host's function asks for. Arch 3510 keeps much of it in registers, and is not checked.
void TakeScratch(HighLevelCall& call, const TypedSpan& scratch, size_t bytes);

}  // namespace cubegroup::detail
