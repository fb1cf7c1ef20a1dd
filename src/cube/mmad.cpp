// Mmad. It gathers its operands into plain rows, which stay in the host's cache, and runs the matmul's tile kernel.
#include "cubegroup/cube/mmad.h"

#include <algorithm>
#include <cstring>

#include "core/core.h"
#include "cube/product_dataflow.h"
#include "cube/sparse_indexes.h"
#include "cube/unit_flags.h"
#include "matmul/cube_traits.h"
#include "matmul/isa.h"
#include "matmul/quantiser.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

enum class FirstSums : uint8_t { Zero, OldC, Bias };

struct GatheredProduct {
    std::vector<std::byte> a;
    std::vector<std::byte> b;
    std::vector<std::byte> expandedB;
    alignas(kCacheLineBytes) std::array<uint32_t, CapacitiesOf(Arch::Ascend910B).l0c / kSumBytes> sums;
};

void RequireProductOperands(const char* name, const MmadOperands& operands) {
    using enum ElementType;
    RequireStore(name, "matrix A", operands.a.tensor, {Store::L0a});
    RequireStore(name, "matrix B", operands.b.tensor, {Store::L0b});
    RequireStore(name, "matrix C", operands.c.tensor, {Store::L0c});
    const ElementType input = operands.a.type;
    const bool isFloating = input == Half || input == Bfloat16 || input == Float;
    const bool isKnown = operands.isSparse ? input == Int8 : isFloating || input == Int8 || input == Int4;
    const ElementType sum = isFloating ? Float : Int32;
    if (!isKnown || operands.b.type != input || operands.c.type != sum) {
        Fault(rule::kUnsupported,
              "calls {} to multiply {} by {} into {}\nthe cube multiplies half, bfloat16_t or float into float, and "
              "int8_t "
              "or int4b_t into int32_t",
              name, ToString(input), ToString(operands.b.type), ToString(operands.c.type));
    }
    if (operands.bias.tensor.given) {
        RequireStore(name, "the bias", operands.bias.tensor, {Store::BiasTable, Store::L0c});
        if (SizeOf(operands.bias.type) != kSumBytes) {
            Flag(CheckedRule::NotOnChip, "calls {} with a bias of {}\nthe chip reads the BiasTable as {}", name,
                 ToString(operands.bias.type), ToString(sum));
        }
    }
}

FirstSums FirstSumsOf(const char* name, const TensorRef& bias, const AscendC::MmadParams& params) {
    const bool hasBias = bias.given ? StoreOf(bias.local.position) == Store::BiasTable : params.cmatrixSource;
    if (params.cmatrixInitVal && !params.isBias) {
        if (bias.given && hasBias) {
            Flag(CheckedRule::InvalidOperandWarning,
                 "calls {} with a bias and with cmatrixInitVal, so C starts from zero\nset cmatrixInitVal to false",
                 name);
        }
        return FirstSums::Zero;
    }
    return hasBias ? FirstSums::Bias : FirstSums::OldC;
}

std::array<Footprint, kProductOperands> DescribeProduct(const MmadOperands& given, const ProductLayout& layout,
                                                        FirstSums first) {
    std::array<Footprint, kProductOperands> operands{layout.a.Describe("matrix A", given.a.tensor),
                                                     layout.b.Describe("matrix B", given.b.tensor),
                                                     CubeTarget("matrix C", given.c.tensor, layout.SumsBytes())};
    operands[kOperandA].type = operands[kOperandB].type = given.a.type;
    operands[kOperandC].type = given.c.type;
    operands[kOperandC].alignment = {kSumFractalBytes};
    if (first == FirstSums::OldC) {
        operands[kOperandOldC] = CubeSource("matrix C", given.c.tensor, layout.SumsBytes());
    } else if (first == FirstSums::Bias) {
        const LocalSpan table{gCore.memory.Start(Store::BiasTable), gCore.memory.Capacity(Store::BiasTable),
                              AscendC::TPosition::C2};
        operands[kOperandBias] =
            CubeSource("the bias", given.bias.tensor.given ? given.bias.tensor : table, layout.n * kSumBytes);
    }
    return operands;
}

void RoundLinesToHf32(const InputLayout& layout, std::vector<std::byte>& lines) {
    const int fractionBits = CubeOfThisChip().hf32FractionBits;
    const Hf32Rounding rounding = gCore.registers.cube.hf32TiesAway ? Hf32Rounding::TiesAway : Hf32Rounding::TiesToEven;
    for (float& value :
         std::span(reinterpret_cast<float*>(lines.data()), layout.lines * layout.GatheredPitch() / sizeof(float))) {
        value = RoundToHf32(value, fractionBits, rounding);
    }
}

/// Puts each pair of a compressed B back among four elements. The first's index counts from the first of the four, and
/// the second's from the second.
void ExpandSparse(const InputLayout& layout, const std::byte* fractals, GatheredProduct& gathered) {
    const size_t pitch = layout.GatheredPitch();
    gathered.expandedB.assign(2 * layout.lines * pitch, std::byte{0});
    for (size_t line = 0; line < layout.lines; ++line) {
        auto* expanded = reinterpret_cast<uint8_t*>(&gathered.expandedB[2 * line * pitch]);
        for (size_t step = 0; step < layout.depth; ++step) {
            const FractalIndexes& indexes = SparseIndexesOf(fractals + line / kFractalSide * layout.strideAcross +
                                                            step / kBlockBytes * layout.strideAlongK);
            const size_t inFractal = line % kFractalSide * kBlockBytes + step % kBlockBytes;
            const size_t index = size_t{indexes[inFractal / kIndexesInByte]} >> (2 * (inFractal % kIndexesInByte)) & 3;
            expanded[step / 2 * 4 + std::min<size_t>(index + step % 2, 3)] +=
                static_cast<uint8_t>(gathered.b[line * pitch + step]);
        }
    }
}

/// The rows and columns that fill up the last fractals get no products.
void StartSums(const Issued& issued, const ProductLayout& layout, FirstSums first, uint32_t* sums) {
    if (first == FirstSums::OldC) {
        layout.GatherSums(issued.Operand(kOperandOldC), sums);
    } else if (layout.m != layout.PaddedRows() || layout.n != layout.PaddedColumns()) {
        std::memset(sums, 0, layout.SumsBytes());
    }
}

void ComputeProduct(const Issued& issued, const MmadOperands& operands, const ProductLayout& layout, FirstSums first,
                    bool hf32) {
    static GatheredProduct gathered;
    layout.a.Gather(issued.Operand(kOperandA), gathered.a);
    layout.b.Gather(issued.Operand(kOperandB), gathered.b);
    if (hf32) {
        RoundLinesToHf32(layout.a, gathered.a);
        RoundLinesToHf32(layout.b, gathered.b);
    }
    if (operands.isSparse) {
        ExpandSparse(layout.b, issued.Operand(kOperandB), gathered);
    }
    StartSums(issued, layout, first, gathered.sums.data());
    const ElementType input = operands.a.type == ElementType::Int4 ? ElementType::Int8 : operands.a.type;
    const auto pitchOf = [](const InputLayout& of) {
        return static_cast<int64_t>(of.GatheredPitch() / of.GatheredBytes());
    };
    Product product{};
    product.a = gathered.a.data();
    product.b = operands.isSparse ? gathered.expandedB.data() : gathered.b.data();
    product.c = gathered.sums.data();
    product.bias = first == FirstSums::Bias ? issued.Operand(kOperandBias) : nullptr;
    product.pitchA = pitchOf(layout.a);
    product.pitchB = operands.isSparse ? 2 * pitchOf(layout.b) : pitchOf(layout.b);
    product.pitchC = static_cast<int64_t>(layout.PaddedColumns());
    product.m = static_cast<int32_t>(layout.m);
    product.n = static_cast<int32_t>(layout.n);
    product.k = static_cast<int32_t>(layout.k);
    product.transB = true;
    product.accumulate = first == FirstSums::OldC;
    product.scratch = KernelScratch();
    PickKernel(RuntimeKernels(input), gKernelSet, input)(product);
    layout.ScatterSums(gathered.sums.data(), issued.Operand(kOperandC));
}

}  // namespace

void MultiplyFractals(const char* name, const MmadOperands& operands, const AscendC::MmadParams& params,
                      SourceLine at) {
    constexpr uint64_t kLargestSide = 4095;
    if (!RunsOn(CoreKind::Aic, name, at)) {
        return;
    }
    RequireArch2201(name);
    RequireProductOperands(name, operands);
    if (params.m == 0 || params.n == 0 || params.k == 0) {
        return;
    }
    CheckCubeField(name, "m, n or k", std::max<uint16_t>({params.m, params.n, params.k}), kLargestSide);
    const ProductLayout layout(params.m, params.n, params.k, ElementBitsOf(operands.a.type), params.kDirectionAlign,
                               operands.isSparse);
    if (layout.SumsBytes() > gCore.memory.Capacity(Store::L0c)) {
        Fault(rule::kOutOfBounds, "calls {} for {} by {} sums, which take {} bytes, and L0C holds {}", name, layout.m,
              layout.n, layout.SumsBytes(), gCore.memory.Capacity(Store::L0c));
    }
    if (operands.isSparse && layout.m == 1) {
        Flag(CheckedRule::NotOnChip, "calls {} with an m of 1\nit has no GEMV mode; use an m of 16", name);
    }
    const bool isFloat = operands.a.type == ElementType::Float;
    const bool hf32 = isFloat && gCore.registers.cube.hf32;
    if (isFloat && !hf32) {
        Flag(CheckedRule::FloatCube, "multiplies float matrices\nthe cube does that at a quarter of its rate for half");
    }
    const FirstSums first = FirstSumsOf(name, operands.bias.tensor, params);
    const std::array footprints = DescribeProduct(operands, layout, first);
    const UnitFlagTurn turn(name, Pipe::M, params.unitFlag, footprints[kOperandC], at);
    const ProductDataflow dataflow(layout, footprints);
    const Issued issued({.name = name,
                         .family = Family::Cube,
                         .pipe = Pipe::M,
                         .at = at,
                         .operands = footprints,
                         .arithmetic = {.m = params.m, .k = params.k, .n = params.n, .hf32 = hf32},
                         .unitFlags = turn.Use(),
                         .dataflow = &dataflow});
    ComputeProduct(issued, operands, layout, first, hf32);
}

}  // namespace cubegroup::detail
