// Transpose and TransData. Each layout is a formula for the place of an element, and one loop copies between two.
#include <algorithm>
#include <cstring>

#include "cubegroup/high_level/rows/reshape.h"
#include "high_level/rows/calls.h"
#include "high_level/rows/matrix.h"
#include "high_level/rows/transpose_shape.h"
#include "report/findings.h"
#include "vector/loops.h"

namespace cubegroup::detail {
namespace {

using AscendC::DataFormat;
using AscendC::TransposeType;

using Coordinates = std::array<size_t, 4>;

size_t InFractals(size_t count) {
    return RoundUp(count, kFractalSide);
}

/// The place of an element in an NZ matrix of `rows` rows.
size_t NzPlace(size_t row, size_t column, size_t rows) {
    return (column / kFractalSide * InFractals(rows) + row) * kFractalSide + column % kFractalSide;
}

/// Where a layout puts each element of a tensor with the given extents, and how many elements it takes with padding.
struct ElementLayout {
    size_t (*placeOf)(const Coordinates& at, const Coordinates& extents);
    size_t elements = 0;
};

/// The product, or a number that no tensor has room for.
size_t Volume(std::initializer_list<size_t> extents) {
    size_t volume = 1;
    for (const size_t extent : extents) {
        volume = std::min<size_t>(volume * std::min<size_t>(extent, UINT32_MAX), UINT32_MAX);
    }
    return volume;
}

/// The padding of the result becomes 0.
void Rearrange(HighLevelCall& call, const TypedSpan& dst, const ElementLayout& to, const TypedSpan& src,
               const ElementLayout& from, const Coordinates& extents, const TypedSpan& scratch, size_t scratchBytes) {
    const OperandId source = call.Read(src, {from.elements}, Flow::Opaque);
    const OperandId result = call.Write(dst, {to.elements}, Flow::Opaque);
    call.CheckApart(source, result);
    TakeScratch(call, scratch, scratchBytes);
    call.Run(2, [&] {
        WithWordOf(src.type, [&]<class Word>(Word /*word*/) {
            const Word* words = call[source].As<Word>();
            std::vector<Word> moved(to.elements);
            Coordinates at{};
            for (at[0] = 0; at[0] < extents[0]; ++at[0]) {
                for (at[1] = 0; at[1] < extents[1]; ++at[1]) {
                    for (at[2] = 0; at[2] < extents[2]; ++at[2]) {
                        for (at[3] = 0; at[3] < extents[3]; ++at[3]) {
                            moved[to.placeOf(at, extents)] = words[from.placeOf(at, extents)];
                        }
                    }
                }
            }
            std::copy(moved.begin(), moved.end(), call[result].As<Word>());
        });
    });
}

/// The layouts of attention's tensors. The axes are batch, head, row, and column within a head.
struct HeadLayouts {
    explicit HeadLayouts(const Coordinates& extents) {
        const auto [batches, heads, rows, columns] = extents;
        const size_t joined = InFractals(heads * columns);
        splitNz.elements = Volume({batches, heads, InFractals(rows), InFractals(columns)});
        splitNd.elements = swappedNd.elements = Volume({batches, heads, rows, InFractals(columns)});
        swappedNz.elements = Volume({batches, rows, InFractals(heads), InFractals(columns)});
        joinedNz.elements = Volume({batches, InFractals(rows), joined});
        joinedNd.elements = Volume({batches, rows, joined});
        matrix.elements = transposed.elements = Volume({rows, columns});
    }

    /// [B, N, S, H / N]
    ElementLayout splitNz{[](const Coordinates& at, const Coordinates& size) {
        return (at[0] * size[1] + at[1]) * InFractals(size[2]) * InFractals(size[3]) + NzPlace(at[2], at[3], size[2]);
    }};
    ElementLayout splitNd{[](const Coordinates& at, const Coordinates& size) {
        return ((at[0] * size[1] + at[1]) * size[2] + at[2]) * InFractals(size[3]) + at[3];
    }};
    /// [B, S, N, H / N]
    ElementLayout swappedNz{[](const Coordinates& at, const Coordinates& size) {
        return (at[0] * size[2] + at[2]) * InFractals(size[1]) * InFractals(size[3]) + NzPlace(at[1], at[3], size[1]);
    }};
    ElementLayout swappedNd{[](const Coordinates& at, const Coordinates& size) {
        return ((at[0] * size[2] + at[2]) * size[1] + at[1]) * InFractals(size[3]) + at[3];
    }};
    /// [B, S, H]
    ElementLayout joinedNz{[](const Coordinates& at, const Coordinates& size) {
        return at[0] * InFractals(size[2]) * InFractals(size[1] * size[3]) +
               NzPlace(at[2], at[1] * size[3] + at[3], size[2]);
    }};
    ElementLayout joinedNd{[](const Coordinates& at, const Coordinates& size) {
        return (at[0] * size[2] + at[2]) * InFractals(size[1] * size[3]) + at[1] * size[3] + at[3];
    }};
    ElementLayout matrix{[](const Coordinates& at, const Coordinates& size) { return at[2] * size[3] + at[3]; }};
    ElementLayout transposed{[](const Coordinates& at, const Coordinates& size) { return at[3] * size[2] + at[2]; }};

    /// The source's and the result's.
    std::pair<ElementLayout, ElementLayout> Of(TransposeType type) const {
        switch (type) {
            case TransposeType::TRANSPOSE_NZ2ND_0213: return {splitNz, swappedNd};
            case TransposeType::TRANSPOSE_NZ2NZ_0213: return {splitNz, swappedNz};
            case TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N: return {joinedNz, splitNz};
            case TransposeType::TRANSPOSE_NZ2ND_012_WITH_N: return {joinedNz, splitNd};
            case TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N: return {splitNz, joinedNd};
            case TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N: return {splitNz, joinedNz};
            case TransposeType::TRANSPOSE_ND2ND_ONLY: return {matrix, transposed};
            default:
                Fault(rule::kInvalidOperand,
                      "calls Transpose with a tiling and TransposeType {}\nthat form takes types 1 to 7",
                      static_cast<int>(type));
        }
    }
};

/// The axes are N, C, D, and H and W as one.
ElementLayout VolumeLayoutOf(DataFormat format, const Coordinates& extents) {
    const auto [batches, channels, depth, plane] = extents;
    if (format == DataFormat::NCDHW) {
        return {[](const Coordinates& at, const Coordinates& size) {
                    return ((at[0] * size[1] + at[1]) * size[2] + at[2]) * InFractals(size[3]) + at[3];
                },
                Volume({batches, channels, depth, InFractals(plane)})};
    }
    if (format == DataFormat::NDC1HWC0) {
        return {[](const Coordinates& at, const Coordinates& size) {
                    const size_t slice =
                        (at[0] * size[2] + at[2]) * CeilDiv(size[1], kFractalSide) + at[1] / kFractalSide;
                    return (slice * size[3] + at[3]) * kFractalSide + at[1] % kFractalSide;
                },
                Volume({batches, InFractals(channels), depth, plane})};
    }
    return {[](const Coordinates& at, const Coordinates& size) {
                const size_t slice = at[2] * CeilDiv(size[1], kFractalSide) + at[1] / kFractalSide;
                return ((slice * size[3] + at[3]) * InFractals(size[0]) + at[0]) * kFractalSide + at[1] % kFractalSide;
            },
            Volume({InFractals(batches), InFractals(channels), depth, plane})};
}

}  // namespace

void RunConfusionTranspose(const TypedSpan& dst, const TypedSpan& src, TransposeType type,
                           const ConfusionTransposeTiling& tiling, const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(row_calls::kTranspose, src.type, at);
    if (!call) {
        return;
    }
    const bool isMatrix = type == TransposeType::TRANSPOSE_ND2ND_ONLY;
    const HeadsShape shape = HeadsShape::Of(tiling);
    const Coordinates extents{isMatrix ? 1 : shape.batches, isMatrix ? 1 : shape.heads, shape.rows, shape.columns};
    const auto [from, to] = HeadLayouts(extents).Of(type);
    CheckTilingHasShape(call, from.elements);
    if (isMatrix && (shape.rows % kFractalSide != 0 || shape.columns % LanesInBlock(src.type) != 0)) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls Transpose on {} x {} elements, and the chip needs multiples of {}", shape.rows, shape.columns,
             kFractalSide);
    }
    // The chip transposes a strip of fractals into the scratch, and from there into the result.
    Rearrange(call, dst, to, src, from, extents, scratch, isMatrix ? 0 : InFractals(shape.rows) * kBlockBytes);
}

void RunTransData(const TypedSpan& dst, const TypedSpan& src, AscendC::TransDataConfig config, const NcdhwShape& shape,
                  const TypedSpan& scratch, SourceLine at) {
    HighLevelCall call(row_calls::kTransData, src.type, at);
    if (!call) {
        return;
    }
    if (!ConvertsVolumes(config)) {
        Fault(rule::kInvalidOperand,
              "calls TransData with formats that it lacks\none must be NCDHW, and the other NDC1HWC0 or FRACTAL_Z_3D");
    }
    if (std::min({shape.n, shape.c, shape.d, shape.h, shape.w}) <= 0) {
        Fault(rule::kInvalidOperand,
              "calls TransData on the shape [{}, {}, {}, {}, {}]\neach extent must be at least 1", shape.n, shape.c,
              shape.d, shape.h, shape.w);
    }
    const auto extent = [](int64_t value) { return Volume({static_cast<size_t>(value)}); };
    const Coordinates extents{extent(shape.n), extent(shape.c), extent(shape.d),
                              Volume({extent(shape.h), extent(shape.w)})};
    // The chip transposes one batch at a time, at the least.
    const size_t scratchBytes = Volume({InFractals(extents[1]), extents[2], InFractals(extents[3]), SizeOf(src.type)});
    Rearrange(call, dst, VolumeLayoutOf(config.dstFormat, extents), src, VolumeLayoutOf(config.srcFormat, extents),
              extents, scratch, scratchBytes);
}

}  // namespace cubegroup::detail
