#include "high_level/rows/matrix.h"

#include "core/core.h"
#include "cubegroup/high_level/rows/softmax_tiling.h"
#include "report/findings.h"

namespace cubegroup::detail {

void CheckMatrix(const HighLevelCall& call, const PaddedMatrix& matrix, ElementType type) {
    if (matrix.columns == 0 || matrix.columns > matrix.pitch) {
        Fault(rule::kInvalidOperand,
              "calls {} on rows of {} elements, and {} with their padding\nthe first must be from 1 to the second",
              call.Name(), matrix.columns, matrix.pitch);
    }
    if (matrix.rows > 1 && matrix.pitch % LanesInBlock(type) != 0) {
        Flag(CheckedRule::MisalignedWarning,
             "calls {} on rows that are {} bytes apart\nthe chip needs each row to begin on a block of 32 bytes; pad "
             "them",
             call.Name(), matrix.pitch * SizeOf(type));
    }
}

void CheckBasicBlock(const HighLevelCall& call, size_t rows, size_t columns) {
    if (gCore.chip->computesInUb && (rows % kBasicBlockRows != 0 || columns % kBasicBlockColumns != 0)) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls {} with isBasicBlock on {} rows of {} elements\nthe chip then needs a multiple of {} rows, and of "
             "{} "
             "elements in each",
             call.Name(), rows, columns, kBasicBlockRows, kBasicBlockColumns);
    }
}

void CheckTilingHasShape(const HighLevelCall& call, size_t length) {
    if (length == 0) {
        Fault(rule::kInvalidTiling,
              "calls {} with a tiling that has no shape\nfill it on the host, and test that this succeeds",
              call.Name());
    }
}

OperandId ReadPadded(HighLevelCall& call, const TypedSpan& tensor, const PaddedMatrix& matrix) {
    if (matrix.columns == matrix.pitch) {
        return call.Read(tensor, matrix.Whole(), Flow::Consumed);
    }
    call.Read(tensor, matrix.Data(), Flow::Consumed);
    return call.Read(tensor, matrix.Whole());
}

void TakeScratch(HighLevelCall& call, const TypedSpan& scratch, size_t bytes) {
    if (bytes > 0 && gCore.chip->computesInUb) {
        call.UseScratch(scratch, {.needed = bytes, .written = bytes});
    }
}

}  // namespace cubegroup::detail
