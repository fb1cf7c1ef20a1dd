// The 2D loads, which move whole fractals or squares of them.
#include <cstring>

#include "core/core.h"
#include "cube/operands.h"
#include "cube/sparse_indexes.h"
#include "cube/transposition.h"
#include "cubegroup/cube/load_data.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

constexpr const char* kLoadSource = "a load's source";
constexpr const char* kLoadTarget = "a load's destination";

/// A series of squares. A load that does not transpose has squares of one fractal.
class SquareSeries final : public Dataflow {
public:
    uint32_t transposedBits = 0;  ///< The size of the elements to transpose; 0 for none.
    uint64_t first = 0;
    uint64_t count = 0;
    uint64_t sourceStride = 0;  ///< In squares.
    bool goesBack = false;
    uint64_t targetStride = 0;  ///< These two are in fractals, from head to head.
    uint64_t fractalStride = 1;

    void Load(const char* name, const TensorRef& target, const TensorRef& source, SourceLine at) const {
        if (count == 0) {
            return;
        }
        const uint64_t back = goesBack ? (count - 1) * sourceStride : 0;
        if (back > first) {
            Fault(rule::kOutOfBounds, "calls {} to go back by {} from a startIndex of {}", name, back, first);
        }
        std::array operands{
            CubeSource(kLoadSource, source, SquareBytes(), {{{count, sourceStride * SquareBytes()}}},
                       (first - back) * SquareBytes()),
            CubeTarget(kLoadTarget, target, kFractalBytes,
                       {{{Fractals(), fractalStride * kFractalBytes}, {count, targetStride * kFractalBytes}}})};
        if (!source.isLocal && goesBack) {
            operands[0].flow = Flow::Opaque;
        }
        const Issued issued({.name = name,
                             .family = Family::Cube,
                             .pipe = source.isLocal ? Pipe::Mte1 : Pipe::Mte2,
                             .at = at,
                             .operands = operands,
                             .dataflow = source.isLocal ? this : nullptr});
        Carry(std::array{issued.Operand(0), issued.Operand(1)});
    }

    /// It moves data and shadows alike.
    void Carry(std::span<std::byte* const> ends) const override {
        for (uint64_t square = 0; square < count; ++square) {
            const std::byte* from = ends[0] + (goesBack ? count - 1 - square : square) * sourceStride * SquareBytes();
            std::byte* to = ends[1] + square * targetStride * kFractalBytes;
            if (transposedBits == 0) {
                std::memcpy(to, from, kFractalBytes);
            } else {
                TransposeSquare(transposedBits, from, to, fractalStride * kFractalBytes);
            }
        }
    }

private:
    uint64_t Fractals() const { return transposedBits == 0 ? 1 : FractalsInSquare(transposedBits); }
    uint64_t SquareBytes() const { return Fractals() * kFractalBytes; }
};

void RequireLoadRoute(const char* name, const TensorRef& target, const TensorRef& source) {
    if (source.isLocal) {
        RequireStore(name, "its source", source, {Store::L1});
        RequireStore(name, "its destination", target, {Store::L0a, Store::L0b});
    } else {
        RequireStore(name, "its destination", target, {Store::L1, Store::L0a, Store::L0b});
    }
}

}  // namespace

void LoadFractals(const char* name, const TensorRef& target, const TensorRef& source, uint32_t elementBits,
                  const AscendC::LoadData2DParams& params, SourceLine at) {
    if (!RunsOn(CoreKind::Aic, name, at)) {
        return;
    }
    RequireLoadRoute(name, target, source);
    if (params.ifTranspose && source.isLocal && elementBits != 16) {
        Flag(CheckedRule::NotOnChip,
             "calls {} with ifTranspose for elements of {} bits\nit transposes only elements of 16 bits; use "
             "LoadDataWithTranspose",
             name, elementBits);
    } else if (params.ifTranspose && !source.isLocal) {
        Flag(CheckedRule::NotOnChip, "calls {} with ifTranspose from GM, which the chip ignores\nload from L1", name);
    }
    SquareSeries series;
    series.transposedBits = params.ifTranspose && source.isLocal ? 16 : 0;
    series.first = params.startIndex;
    series.count = params.repeatTimes;
    series.sourceStride = params.srcStride;
    series.goesBack = params.addrMode != 0;
    series.targetStride = params.dstGap + uint64_t{1};
    series.Load(name, target, source, at);
}

void LoadSquares(const char* name, const TensorRef& target, const TensorRef& source, uint32_t elementBits,
                 const AscendC::LoadData2dTransposeParams& params, SourceLine at) {
    if (!RunsOn(CoreKind::Aic, name, at)) {
        return;
    }
    RequireArch2201(name);
    RequireLoadRoute(name, target, source);
    if (elementBits > 32) {
        Fault(rule::kUnsupported, "calls {} for elements of {} bits; the most is 32", name, elementBits);
    }
    if (elementBits == 4 && StoreOf(target.local.position) == Store::L0a) {
        Flag(CheckedRule::NotOnChip, "calls {} for int4b_t into L0A\nthe chip transposes that type only into L0B",
             name);
    }
    SquareSeries series;
    series.transposedBits = elementBits;
    series.first = params.startIndex;
    series.count = params.repeatTimes;
    series.sourceStride = params.srcStride;
    series.goesBack = params.addrMode != 0;
    series.targetStride = params.dstGap + uint64_t{1};
    series.fractalStride = params.dstFracGap + uint64_t{1};
    series.Load(name, target, source, at);
}

void LoadSparse(const char* name, const TensorRef& target, const TensorRef& source, const TensorRef& indexes,
                uint32_t first, uint32_t count, SourceLine at) {
    if (!RunsOn(CoreKind::Aic, name, at)) {
        return;
    }
    RequireArch2201(name);
    RequireStore(name, "its source", source, {Store::L1});
    RequireStore(name, "its indexes", indexes, {Store::L1});
    RequireStore(name, "its destination", target, {Store::L0b});
    std::array operands{
        CubeSource(kLoadSource, source, count * kFractalBytes, {}, first * kFractalBytes),
        CubeTarget(kLoadTarget, target, count * kFractalBytes),
        CubeSource("a load's indexes", indexes, count * sizeof(FractalIndexes), {}, first * sizeof(FractalIndexes))};
    operands[2].elementBits = 8 / kIndexesInByte;
    const Issued issued({name, Family::Cube, Pipe::Mte1, at, operands});
    std::memcpy(issued.Operand(1), issued.Operand(0), count * kFractalBytes);
    for (size_t fractal = 0; fractal < count; ++fractal) {
        std::memcpy(SparseIndexesOf(issued.Operand(1) + fractal * kFractalBytes).data(),
                    issued.Operand(2) + fractal * sizeof(FractalIndexes), sizeof(FractalIndexes));
    }
}

}  // namespace cubegroup::detail
