// Copies out of L0C. Each row of sums is gathered from its strips, converted, and stored whole or cut into new strips.
#include "cubegroup/cube/fixpipe.h"

#include <cstring>

#include "core/core.h"
#include "cube/operands.h"
#include "cube/sum_conversion.h"
#include "cube/unit_flags.h"
#include "memory/atomic_update.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// The *last* ones are in a last strip that is narrower than the others.
enum SumsOperand : uint8_t { kSums, kResults, kLastResults, kLastSums, kScales, kSumsOperands };

/// How the results lie. Rows are one strip as wide as the matrix.
struct ResultLayout {
    bool isRows;
    size_t columns;
    size_t rows;
    NdMatrices matrices;
    size_t stripBytes = 0;  ///< Of one row of one whole strip.
    size_t wholeStrips = 1;
    size_t lastStripBytes = 0;  ///< Of one row of a narrower strip after those; 0 if there is none.
    size_t rowStride = 0;       ///< These are in bytes.
    size_t stripStride = 0;
    size_t matrixStride = 0;
};

ResultLayout LayoutOfRows(const char* name, const AscendC::DataCopyCO12DstParams& params, uint32_t resultBits) {
    const std::optional<NdMatrices>& matrices = gCore.registers.cube.ndMatrices;
    if (!matrices) {
        Fault(rule::kInvalidOperand,
              "calls {} from NZ to ND before it has set the number of matrices\ncall "
              "SetFixpipeNz2ndFlag first",
              name);
    }
    CheckCubeField(name, "mSize", params.mSize, 8192);
    CheckCubeField(name, "srcNdStride", matrices->count > 1 ? matrices->sourceStride : 0, 512);
    return {.isRows = true,
            .columns = params.nSize,
            .rows = params.mSize,
            .matrices = *matrices,
            .stripBytes = CeilDiv<size_t>(size_t{params.nSize} * resultBits, 8),
            .rowStride = size_t{params.dstStride} * resultBits / 8,
            .matrixStride = size_t{matrices->targetStride} * resultBits / 8};
}

/// A strip has 16 columns. Channel split makes it one block of float, and channel merge one block of a smaller type.
ResultLayout LayoutOfStrips(const AscendC::DataCopyCO12DstParams& params, uint32_t resultBits, bool splits) {
    const size_t columns = RoundUp<size_t>(params.nSize, splits ? kFractalSide / 2 : kFractalSide);
    const size_t stripBytes = resultBits == 32 && !splits ? kSumRowBytes : kBlockBytes;
    const size_t rowBytes = columns * resultBits / 8;
    return {.isRows = false,
            .columns = columns,
            .rows = params.mSize,
            .matrices = {},
            .stripBytes = stripBytes,
            .wholeStrips = rowBytes / stripBytes,
            .lastStripBytes = rowBytes % stripBytes,
            .rowStride = stripBytes,
            .stripStride = params.dstStride * kBlockBytes};
}

ResultLayout ChooseLayout(const char* name, Store target, const AscendC::DataCopyCO12DstParams& params,
                          const QuantMode& mode) {
    const uint32_t bits = ElementBitsOf(mode.result);
    const bool canSplit = mode.result == ElementType::Float && target == Store::Gm && !params.nz2ndEn;
    if (params.channelSplit && (!canSplit || params.unitFlag != 0)) {
        Flag(CheckedRule::NotOnChip,
             "calls {} with channel split\nthe chip has that only for float to NZ in GM, with no "
             "unit flag",
             name);
    }
    if (target == Store::L1 && (params.nz2ndEn || mode.value == NoQuant)) {
        Flag(CheckedRule::NotOnChip, "calls {} to L1 with {}\nthat route takes only NZ, in a type of 16 bits or fewer",
             name, params.nz2ndEn ? "NZ to ND" : "NoQuant");
    }
    return params.nz2ndEn ? LayoutOfRows(name, params, bits)
                          : LayoutOfStrips(params, bits, params.channelSplit && canSplit);
}

Activation ActivationOf(const char* name, uint8_t reluMode, const QuantMode& mode) {
    const auto activation = static_cast<Activation>(reluMode);
    if (reluMode > 2 || (activation == Activation::LeakyRelu && mode.result == ElementType::Int32)) {
        Fault(rule::kUnsupported,
              "calls {} to {} with a reluPre of {}\nit may be 0, 1 for ReLU, or with a float result 2 "
              "for leaky ReLU",
              name, ToString(mode.result), reluMode);
    }
    return activation;
}

Footprint DescribeScales(const char* name, const TensorRef& inL1, size_t columns) {
    Footprint scales;
    if (inL1.given) {
        RequireStore(name, "its scales", inL1, {Store::L1});
        scales = CubeSource("the scales", inL1, columns * sizeof(uint64_t));
    } else {
        const LocalSpan buffer{gCore.memory.Start(Store::FixpipeBuffer), gCore.memory.Capacity(Store::FixpipeBuffer),
                               AscendC::TPosition::C2PIPE2GM, gCore.registers.cube.scalesOffset};
        scales = CubeSource("the scales", buffer, columns * sizeof(uint64_t));
        scales.tensor.statedEnd = reinterpret_cast<uintptr_t>(buffer.buffer + buffer.bufferBytes);
    }
    return scales;
}

/// Where the sums lie in L0C, in whole strips.
Footprint DescribeStrips(const TensorRef& source, const ResultLayout& layout, size_t stripRows) {
    return CubeSource("the sums", source, layout.rows * kSumRowBytes,
                      {{{CeilDiv(layout.columns, kFractalSide), stripRows * kSumRowBytes},
                        {layout.matrices.count, layout.matrices.sourceStride * kSumFractalBytes}}});
}

/// Only the first `columns` of the strips count: the others may be padding that nothing has written.
std::array<Footprint, kSumsOperands> DescribeSums(const CubeTensor& target, const Footprint& strips, size_t columns,
                                                  const ResultLayout& layout) {
    constexpr const char* kRole = "the result of a copy out of L0C";
    std::array<Footprint, kSumsOperands> operands{};
    operands[kSums] = strips;
    operands[kSums].flow = Flow::Consumed;
    operands[kSums].axes[0].count = columns / kFractalSide;
    operands[kLastSums] = operands[kSums];
    operands[kLastSums].offset = columns / kFractalSide * strips.axes[0].stride;
    operands[kLastSums].runBytes = columns % kFractalSide * kSumBytes;
    operands[kLastSums].axes[0] = {layout.rows, kSumRowBytes};
    if (layout.isRows) {
        operands[kResults] =
            CubeTarget(kRole, target.tensor, layout.stripBytes,
                       {{{layout.rows, layout.rowStride}, {layout.matrices.count, layout.matrixStride}}});
    } else {
        operands[kResults] = CubeTarget(kRole, target.tensor, layout.rows * layout.stripBytes,
                                        {{{layout.wholeStrips, layout.stripStride}}});
        operands[kLastResults] = CubeTarget(kRole, target.tensor, layout.rows * layout.lastStripBytes, {},
                                            layout.wholeStrips * layout.stripStride);
    }
    operands[kResults].type = operands[kLastResults].type = target.type;
    operands[kResults].flow = operands[kLastResults].flow = Flow::Opaque;
    return operands;
}

void StoreResults(std::byte* target, const std::byte* results, size_t bytes, bool isAtomic) {
    if (isAtomic) {
        UpdateAtomically(target, results, bytes, gCore.registers.atomicType, gCore.registers.atomic);
    } else {
        std::memcpy(target, results, bytes);
    }
}

void MoveSums(const Issued& issued, std::span<const Footprint> operands, const ResultLayout& layout,
              const SumConversion& conversion) {
    const Axis strips{CeilDiv(layout.columns, kFractalSide), operands[kSums].axes[0].stride};
    const Axis matrices = operands[kSums].axes[1];
    const bool isAtomic = operands[kResults].access == Access::AtomicUpdate;
    std::vector<uint32_t> sums(strips.count * kFractalSide);
    std::vector<uint32_t> converted(sums.size());
    auto* results = reinterpret_cast<std::byte*>(conversion.ChangesNothing() ? sums.data() : converted.data());
    for (size_t matrix = 0; matrix < matrices.count; ++matrix) {
        const std::byte* from = issued.Operand(kSums) + matrix * matrices.stride;
        std::byte* to = issued.Operand(kResults) + matrix * layout.matrixStride;
        for (size_t row = 0; row < layout.rows; ++row, from += kSumRowBytes, to += layout.rowStride) {
            for (size_t strip = 0; strip < strips.count; ++strip) {
                std::memcpy(&sums[strip * kFractalSide], from + strip * strips.stride, kSumRowBytes);
            }
            if (!conversion.ChangesNothing()) {
                conversion.Convert(sums.data(), results);
            }
            for (size_t strip = 0; strip < layout.wholeStrips; ++strip) {
                StoreResults(to + strip * layout.stripStride, results + strip * layout.stripBytes, layout.stripBytes,
                             isAtomic);
            }
            if (layout.lastStripBytes != 0) {
                StoreResults(issued.Operand(kLastResults) + row * layout.lastStripBytes,
                             results + layout.wholeStrips * layout.stripBytes, layout.lastStripBytes, isAtomic);
            }
        }
    }
}

void CheckResultsInGm(const char* name, const CubeTensor& target, bool isRows) {
    const CoreRegisters& registers = gCore.registers;
    if (registers.atomic != AtomicOp::None && registers.atomicType != target.type) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls {} to {} while the atomic mode is for {}\nset it for the result's "
             "type, or turn it off",
             name, ToString(target.type), ToString(registers.atomicType));
    }
    if (const size_t excess = reinterpret_cast<uintptr_t>(target.tensor.gm) % kBlockBytes; !isRows && excess != 0) {
        Flag(CheckedRule::MisalignedWarning,
             "calls {} to NZ in GM, {} bytes past a multiple of 32\nonly rows may start "
             "anywhere",
             name, excess);
    }
}

}  // namespace

void CopySums(const char* name, const CubeTensor& target, const CubeTensor& source,
              const AscendC::DataCopyCO12DstParams& params, const TensorRef& scales, SourceLine at) {
    if (!RunsOn(CoreKind::Aic, name, at)) {
        return;
    }
    RequireStore(name, "its source", source.tensor, {Store::L0c});
    const Store store = RequireStore(name, "its destination", target.tensor, {Store::Gm, Store::L1});
    const QuantMode mode = FindQuantMode(name, params.quantPre, source.type, target.type);
    const Activation activation = ActivationOf(name, params.reluPre, mode);
    const ResultLayout layout = ChooseLayout(name, store, params, mode);
    if (layout.columns * layout.rows * layout.matrices.count == 0) {
        return;
    }
    const CubeRegisters& registers = gCore.registers.cube;
    if (mode.scales == QuantMode::Scales::One && !registers.scalarScale) {
        Fault(rule::kInvalidOperand, "calls {} with {} before it has set the scale\ncall SetFixpipePreQuantFlag first",
              name, mode.name);
    }
    CheckCubeField(name, "nSize", params.nSize, 4095);
    if (store == Store::Gm) {
        CheckResultsInGm(name, target, params.nz2ndEn);
    }
    Footprint strips = DescribeStrips(source.tensor, layout, params.srcStride);
    strips.type = source.type;
    std::array operands = DescribeSums(target, strips, params.nSize, layout);
    if (mode.scales == QuantMode::Scales::PerColumn) {
        // Those of the columns that only fill up the last strip may be anything.
        operands[kScales] = DescribeScales(name, scales, layout.columns);
        operands[kScales].flow = layout.isRows ? Flow::Consumed : Flow::Opaque;
    }
    const UnitFlagTurn turn(name, Pipe::Fix, params.unitFlag, strips, at);
    const Issued issued({.name = name,
                         .family = Family::Cube,
                         .pipe = Pipe::Fix,
                         .at = at,
                         .operands = operands,
                         .unitFlags = turn.Use()});
    const uint64_t scale = registers.scalarScale.value_or(0);
    const std::byte* packedScales =
        operands[kScales].Empty() ? reinterpret_cast<const std::byte*>(&scale) : issued.Operand(kScales);
    MoveSums(issued, operands, layout,
             SumConversion(mode, layout.columns, packedScales, activation, registers.leakySlope));
}

void RunFixpipe(const CubeTensor& target, const CubeTensor& source, const AscendC::FixpipeParamsV220& params,
                AscendC::CO2Layout layout, const TensorRef& scales, SourceLine at) {
    constexpr const char* kName = "Fixpipe";
    if (!RunsOn(CoreKind::Aic, kName, at)) {
        return;
    }
    if (layout == AscendC::CO2Layout::COLUMN_MAJOR) {
        Fault(rule::kUnsupported, "calls Fixpipe with CFG_COLUMN_MAJOR, which arch 2201 lacks");
    }
    const bool makesRows = layout == AscendC::CO2Layout::ROW_MAJOR && !target.tensor.isLocal;
    if (makesRows) {
        SetNdMatrices(params.ndNum, params.srcNdStride, params.dstNdStride, at);
    }
    if (IsScalarMode(params.quantPre)) {
        gCore.registers.cube.scalarScale = params.deqScalar;
    }
    AscendC::DataCopyCO12DstParams copy(params.nSize, params.mSize, params.dstStride, params.srcStride, params.quantPre,
                                        params.reluEn ? 1 : 0, params.isChannelSplit, makesRows);
    copy.unitFlag = params.unitFlag;
    CopySums(kName, target, source, copy, scales, at);
}

}  // namespace cubegroup::detail
