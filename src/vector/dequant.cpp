// CastDequant, and the register that holds its scale, offset and sign.
#include <algorithm>
#include <cmath>

#include "core/core.h"
#include "cubegroup/vector/cast.h"
#include "report/core_record.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

constexpr int kOffsetShift = 37;
constexpr int kOffsetBits = 9;
constexpr int kSignShift = 46;
constexpr size_t kScalesInBlock = AscendC::VDEQ_TENSOR_SIZE;
constexpr size_t kScalesBytes = kScalesInBlock * sizeof(uint64_t);

uint64_t PackScale(float scale, int16_t offset, bool isSigned) {
    const uint64_t offsetBits = static_cast<uint64_t>(offset) % (1 << kOffsetBits);
    return std::bit_cast<uint32_t>(scale) | offsetBits << kOffsetShift | uint64_t{isSigned} << kSignShift;
}

uint8_t Dequantise(int16_t value, uint64_t packed) {
    constexpr uint32_t kTenFractionBits = 0xffffe000;
    const auto scale = std::bit_cast<float>(static_cast<uint32_t>(packed) & kTenFractionBits);
    const auto offset =
        static_cast<int>(static_cast<int64_t>(packed << (64 - kOffsetShift - kOffsetBits)) >> (64 - kOffsetBits));
    const float product = std::nearbyint(static_cast<float>(value) * scale);
    const int sum = static_cast<int>(std::isnan(product) ? 0 : std::clamp(product, -256.0F, 255.0F)) + offset;
    const bool isSigned = (packed >> kSignShift & 1) != 0;
    return static_cast<uint8_t>(isSigned ? std::clamp(sum, INT8_MIN, INT8_MAX) : std::clamp(sum, 0, UINT8_MAX));
}

/// The register holds the number of their first block.
Footprint DescribeScales(const char* name) {
    constexpr uint64_t kAddressMask = (1 << 14) - 1;
    const auto offset = static_cast<int64_t>((gCore.registers.dequantScale & kAddressMask) * kBlockBytes);
    const LocalSpan scales{gCore.memory.Start(Store::Ub), gCore.memory.Capacity(Store::Ub), AscendC::TPosition::VECCALC,
                           offset};
    return DescribeBytes(name, scales, kScalesBytes, Access::Read, Flow::Consumed);
}

}  // namespace

void RunCastDequant(const VectorCall& call, DequantOptions options, SourceLine at) {
    if (call.dst.type == ElementType::Half) {
        RunCast(call, AscendC::RoundMode::CAST_RINT, at);
        return;
    }
    const VectorWork work(call, call.a.type, at);
    if (!work) {
        return;
    }
    // The destination has the source's blocks, and uses half of each.
    const Coverage& coverage = work.Covered();
    const PlacedOperand blocks =
        work.Place({call.dst.span, call.a.type, call.dst.blockStride, call.dst.repeatStride}, nullptr);
    Footprint result = DescribeBytes(call.name, call.dst.span, kScalesInBlock, Access::Write, Flow::Lanes);
    result.offset = options.toSecondHalf ? kScalesInBlock : 0;
    result.axes = {{{kBlocksInRepeat, blocks.blockStride}, {coverage.repeats, blocks.repeatStride}}};
    result.lanes = &coverage;
    const std::array operands{work.Read(call.a), result,
                              options.scalesAreInUb ? DescribeScales(call.name) : Footprint{}};
    const Issued issued(work.Describe(operands));
    std::array<uint64_t, kScalesInBlock> scales{};
    if (options.scalesAreInUb) {
        std::memcpy(scales.data(), issued.Operand(2), kScalesBytes);
    } else {
        scales.fill(gCore.registers.dequantScale);
    }
    const PlacedOperand source = work.Place(call.a, issued.Operand(0));
    RepeatBuffer values{};
    for (size_t repeat = 0; repeat < coverage.repeats; ++repeat) {
        source.Gather(coverage, repeat, values);
        auto* target = reinterpret_cast<uint8_t*>(issued.Operand(1)) + repeat * blocks.repeatStride;
        for (size_t lane = 0; lane < coverage.lanes; ++lane) {
            if (coverage.MaskOf(repeat)[lane]) {
                target[lane / kScalesInBlock * blocks.blockStride + lane % kScalesInBlock] =
                    Dequantise(values.As<int16_t>()[lane], scales[lane % kScalesInBlock]);
            }
        }
    }
}

void SetDequantScale(half scale, SourceLine at) {
    Enter(at);
    gCore.registers.dequantScale = scale.Bits();
}

void SetDequantScale(float scale, int16_t offset, bool isSigned, SourceLine at) {
    Enter(at);
    gCore.registers.dequantScale = PackScale(scale, offset, isSigned);
}

void SetDequantScales(const LocalSpan& room, const AscendC::VdeqInfo& scales, SourceLine at) {
    constexpr const char* kName = "SetDeqScale";
    if (!RunsOn(CoreKind::Aiv, kName, at)) {
        return;
    }
    const std::array operands{DescribeBytes(kName, room, kScalesBytes, Access::Write, Flow::Opaque)};
    {
        const Issued issued({kName, Family::Scalar, Pipe::S, at, operands});
        for (size_t index = 0; index < kScalesInBlock; ++index) {
            const uint64_t packed =
                PackScale(scales.vdeqScale[index], scales.vdeqOffset[index], scales.vdeqSignMode[index]);
            std::memcpy(issued.Operand(0) + index * sizeof(packed), &packed, sizeof(packed));
        }
    }
    OrderPipes(kName, Pipe::S, Pipe::V, at);
    gCore.registers.dequantScale = static_cast<uint64_t>(room.Data() - gCore.memory.Start(Store::Ub)) / kBlockBytes;
}

}  // namespace cubegroup::detail
