#pragma once

#include <span>
#include <vector>

#include "core/instruction.h"

namespace cubegroup::detail {

/// Where the first run of each operand is. Null for one that is absent.
using OperandStarts = std::span<std::byte* const>;

/// Issues a vector instruction that only moves bytes, and runs `move(OperandStarts)`. A checked build also runs it on
/// the operands' shadows, and so follows unwritten data through it.
template <class Move>
void Rearrange(const char* name, std::span<const Footprint> operands, SourceLine at, Move move) {
    struct Mover final : Dataflow {
        explicit Mover(Move& function) : call(function) {}
        void Carry(OperandStarts shadows) const override { call(shadows); }

        Move& call;
    };
    const Mover mover(move);
    const Issued issued(
        {.name = name, .family = Family::Vector, .pipe = Pipe::V, .at = at, .operands = operands, .dataflow = &mover});
    std::vector<std::byte*> starts(operands.size());
    for (size_t index = 0; index < starts.size(); ++index) {
        starts[index] = operands[index].Empty() ? nullptr : issued.Operand(index);
    }
    move(starts);
}

}  // namespace cubegroup::detail
