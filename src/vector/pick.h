// Reading a source at offsets that an operand gives.
#pragma once

#include <span>
#include <vector>

#include "core/footprint.h"
#include "cubegroup/vector/call.h"

namespace cubegroup::detail {

/// The `bytes` at each offset from the call's first source.
class Picks {
public:
    Picks(const VectorCall& call, std::vector<uint32_t> offsets, size_t bytes);

    /// At least one.
    const std::vector<Footprint>& Operands() const { return operands_; }

    /// All of them side by side. `start` is that of the first operand.
    std::vector<std::byte> Collect(const std::byte* start) const;

private:
    std::vector<uint32_t> offsets_;
    size_t bytes_;
    std::vector<Footprint> operands_;
};

/// Reads an operand of offsets, as an instruction of its own.
std::vector<uint32_t> ReadOffsets(const char* name, const LocalSpan& span, size_t count, SourceLine at);

}  // namespace cubegroup::detail
