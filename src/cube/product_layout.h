// Where the operands of one Mmad lie, and how they become the plain rows that the tile kernels take.
//
// A is Zz: its fractals go along k, and then down. B is Zn: its fractals go along n and then along k, and each has 16
// columns of B as its rows. C is Nz: its fractals go down, and then along n.
#pragma once

#include <vector>

#include "cube/operands.h"

namespace cubegroup::detail {

/// An input as `lines` that run along k: the rows of A, or the columns of B.
struct InputLayout {
    size_t lines;
    size_t depth;
    uint32_t elementBits;
    size_t strideAcross;  ///< In bytes, from a fractal to that of the next 16 lines.
    size_t strideAlongK;

    size_t Blocks() const { return CeilDiv(depth, ElementsInBlock(elementBits)); }
    size_t OffsetOfLine(size_t line) const {
        return line / kFractalSide * strideAcross + line % kFractalSide * kBlockBytes;
    }
    /// The bytes of one element and of one line, once gathered. An int4b_t is then an int8_t.
    size_t GatheredBytes() const { return CeilDiv(elementBits, 8U); }
    size_t GatheredPitch() const { return Blocks() * ElementsInBlock(elementBits) * GatheredBytes(); }

    Footprint Describe(const char* role, const TensorRef& tensor) const;
    /// Makes `gathered` the lines, one after the other.
    void Gather(const std::byte* fractals, std::vector<std::byte>& gathered) const;
};

struct ProductLayout {
    ProductLayout(size_t rows, size_t columns, size_t depth, uint32_t elementBits, bool alignsK, bool isSparse);

    size_t m;
    size_t n;
    size_t k;
    InputLayout a;
    InputLayout b;  ///< A sparse one has half the depth.

    size_t PaddedRows() const { return RoundUp(m, kFractalSide); }
    size_t PaddedColumns() const { return RoundUp(n, kFractalSide); }
    size_t SumsBytes() const { return PaddedRows() * PaddedColumns() * kSumBytes; }

    /// Between C in L0C, and PaddedRows rows of PaddedColumns sums.
    void GatherSums(const std::byte* fractals, uint32_t* rows) const;
    void ScatterSums(const uint32_t* rows, std::byte* fractals) const;
};

}  // namespace cubegroup::detail
