#include "cubegroup/vector/fill.h"

#include "core/core.h"
#include "cubegroup/base/field.h"
#include "report/findings.h"
#include "vector/lane_functions.h"
#include "vector/loops.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

/// The operand of one of Copy's repeats in counter mode, whose blocks go on at their stride past the eighth.
VectorOperand RowOf(const VectorOperand& operand, int64_t repeat) {
    VectorOperand row = operand;
    row.span.offset += repeat * operand.repeatStride * static_cast<int64_t>(kBlockBytes);
    row.repeatStride = operand.blockStride * static_cast<int32_t>(kBlocksInRepeat);
    return row;
}

/// `value + count * step`, as one Adds would give it.
template <class T>
T Advanced(T value, T step, size_t count) {
    if constexpr (std::is_integral_v<T>) {
        return lane::kSum(value, lane::kProduct(step, static_cast<T>(count)));
    } else {
        return static_cast<T>(value + static_cast<T>(static_cast<double>(step) * static_cast<double>(count)));
    }
}

/// As the chip builds it, rounding at each step: a block by scalar stores, each block of the first repeat from the one
/// before it, and each later repeat from the one before it.
template <class T>
void WriteProgression(const VectorWork& work, const PlacedOperand& dst) {
    constexpr size_t kLanes = kRepeatBytes / sizeof(T);
    constexpr size_t kPerBlock = kBlockBytes / sizeof(T);
    const T first = *reinterpret_cast<const T*>(&work.Call().a.scalar);
    const T step = *reinterpret_cast<const T*>(&work.Call().b.scalar);
    RepeatBuffer buffer;
    T* values = buffer.As<T>();
    for (size_t lane = 0; lane < kLanes; ++lane) {
        values[lane] =
            lane < kPerBlock ? Advanced(first, step, lane) : Advanced(values[lane - kPerBlock], step, kPerBlock);
    }
    const T stride = Advanced(T{}, step, kLanes);
    for (size_t repeat = 0; repeat < work.Covered().repeats; ++repeat) {
        dst.Scatter(work.Covered(), repeat, buffer);
        std::transform(values, values + kLanes, values, [stride](T value) { return lane::kSum(value, stride); });
    }
}

/// It stays within the buffer, so that a count which the kernel gave rightly is never out of bounds.
int64_t CountToEndOfBlock(const VectorCall& call) {
    const auto elementBytes = static_cast<int64_t>(SizeOf(call.dst.type));
    const int64_t perBlock = static_cast<int64_t>(kBlockBytes) / elementBytes;
    const int64_t count = call.extent.number;
    const int64_t room = (call.dst.span.bufferBytes - call.dst.span.offset) / elementBytes;
    return count <= perBlock ? count : std::max(count, std::min(RoundUp(count, perBlock), room));
}

}  // namespace

void RunCopy(const VectorCall& call, SourceLine at) {
    if (!RunsOn(CoreKind::Aiv, call.name, at)) {
        return;
    }
    if (call.extent.isCount) {
        RunElementwise(call, at);
        return;
    }
    constexpr int kRepeatStrideBits = 12;
    if (const int32_t stride = std::max(call.dst.repeatStride, call.a.repeatStride); stride >> kRepeatStrideBits != 0) {
        FlagTruncatedArgument(stride, stride % (1 << kRepeatStrideBits), kRepeatStrideBits, at);
    }
    if (!gCore.registers.maskCounts) {
        RunElementwise(call, at);
        return;
    }
    for (int64_t repeat = 0; repeat < call.extent.number; ++repeat) {
        RunElementwise({call.op, call.name, call.extent, RowOf(call.dst, repeat), RowOf(call.a, repeat)}, at);
    }
}

void RunBroadcast(const VectorCall& call, SourceLine at) {
    const VectorWork work(call, call.dst.type, at, MaskUse::None);
    if (!work) {
        return;
    }
    gCore.registers.maskLow = gCore.registers.maskHigh = UINT64_MAX;  // The mode stays.
    const size_t elementBytes = SizeOf(call.dst.type);
    const size_t perBlock = kBlockBytes / elementBytes;
    const size_t blocks = work.Covered().repeats * kBlocksInRepeat;
    std::array operands{DescribeBytes(call.name, call.a.span, elementBytes, Access::Read, Flow::Lanes),
                        work.Write(call.dst)};
    operands[0].axes = {{{perBlock, 0}, {blocks, elementBytes}}};
    operands[0].type = call.a.type;
    operands[0].elementBits = operands[1].elementBits;
    const Issued issued(work.Describe(operands));
    const PlacedOperand dst = work.Place(call.dst, issued.Operand(1));
    WithWordOf(call.dst.type, [&]<class Word>(Word /*word*/) {
        constexpr size_t kPerBlock = kBlockBytes / sizeof(Word);
        const auto* source = reinterpret_cast<const Word*>(issued.Operand(0));
        for (size_t block = 0; block < blocks; ++block) {
            const Word value = source[block];
            std::byte* target = dst.Lane(block / kBlocksInRepeat, block % kBlocksInRepeat * kPerBlock);
            std::fill_n(reinterpret_cast<Word*>(target), kPerBlock, value);
        }
    });
}

void RunProgression(const VectorCall& call, ProgressionEnd end, SourceLine at) {
    if (!RunsOn(CoreKind::Aiv, call.name, at)) {
        return;
    }
    VectorCall whole = call;
    if (end == ProgressionEnd::Block && gCore.chip->computesInUb) {
        whole.extent.number = CountToEndOfBlock(call);
    }
    const VectorWork work(whole, call.dst.type, at);
    if (!work) {
        return;
    }
    const std::array operands{work.Write(call.dst)};
    if (gCore.chip->computesInUb) {
        // The scalar unit stores the first block. Its values are written below, with the rest.
        const size_t seedBytes = std::min(kBlockBytes, work.Covered().LeadingOf(0) * SizeOf(call.dst.type));
        const std::array seed{DescribeBytes(call.name, call.dst.span, seedBytes, Access::Write, Flow::Opaque, 1)};
        { const Issued stores({call.name, Family::Scalar, Pipe::S, at, seed}); }
        OrderPipes(call.name, Pipe::S, Pipe::V, at);
    }
    const Issued issued(work.Describe(operands));
    WithElementType(call.dst.type, [&]<class T>(T /*element*/) {
        WriteProgression<T>(work, work.Place(call.dst, issued.Operand(0)));
    });
}

}  // namespace cubegroup::detail
