// What the host's tiling functions share: reading their arguments, and giving sizes back.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cubegroup/high_level/rows/tiling.h"

namespace cubegroup::detail {

/// A shape as a matrix: the product of all its extents but the last, and the last.
struct HostMatrix {
    uint64_t rows;
    uint64_t columns;

    uint64_t Elements() const { return rows * columns; }
};

/// The arguments of the host function `name`. Each of these throws UsageError, with that name, if one cannot be used.
class HostArguments {
public:
    explicit HostArguments(const char* name) : name_(name) {}

    /// There must be `rank` of them, or any number if that is 0. Their product fits in 32 bits.
    std::vector<uint32_t> Extents(const AscendC::TensorShape& shape, size_t rank = 0) const;
    HostMatrix Matrix(const AscendC::TensorShape& shape) const;
    /// Of an element, which must be whole bytes.
    uint32_t BytesOf(ge::DataType type) const;
    /// The elements in a block.
    uint32_t Lanes(uint32_t typeSize) const;

    [[noreturn]] void Refuse(const std::string& reason) const;

private:
    const char* name_;
};

/// Whole blocks, or the most that 32 bits hold.
uint32_t ScratchBytes(uint64_t bytes);

/// The least scratch with which a call runs, and the most that it can use.
struct ScratchRange {
    uint64_t least;
    uint64_t most = least;

    void Give(uint32_t& maxValue, uint32_t& minValue) const;
};

}  // namespace cubegroup::detail
