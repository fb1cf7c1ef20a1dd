#include "cubegroup/vector/compare.h"

#include <functional>

#include "core/core.h"
#include "report/findings.h"
#include "vector/loops.h"
#include "vector/not_on_chip.h"
#include "vector/scratch.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;

constexpr size_t kCompareRegisterBytes = sizeof(CoreRegisters::compareBits);

template <class T>
void CompareLanes(const T* a, const T* b, uint8_t* results, size_t count, CMPMODE mode) {
    const auto each = [=](auto test) {
        BaselineLoop(count, [=](size_t lane) { results[lane] = test(a[lane], b[lane]); });
    };
    switch (mode) {
        case CMPMODE::LT: return each(std::less());
        case CMPMODE::GT: return each(std::greater());
        case CMPMODE::EQ: return each(std::equal_to());
        case CMPMODE::LE: return each(std::less_equal());
        case CMPMODE::GE: return each(std::greater_equal());
        case CMPMODE::NE: return each([](T x, T y) { return (x < y) != (x > y); });
    }
}

void CompareRepeat(RepeatBuffer& a, RepeatBuffer& b, ElementType type, CMPMODE mode, uint8_t* results) {
    WithElementType(type, [&]<class T>(T /*element*/) {
        constexpr size_t kLanes = kRepeatBytes / sizeof(T);
        if constexpr (kIsFloating<T>) {
            std::array<std::array<float, kLanes>, 2> room;
            CompareLanes(AsFloats(a.data(), type, kLanes, room[0].data()),
                         AsFloats(b.data(), type, kLanes, room[1].data()), results, kLanes, mode);
        } else {
            CompareLanes(a.As<T>(), b.As<T>(), results, kLanes, mode);
        }
    });
}

/// Eight bytes of 0 or 1, as the bits of one.
std::byte PackBits(const uint8_t* results) {
    uint64_t word = 0;
    std::memcpy(&word, results, sizeof(word));
    return static_cast<std::byte>(word * 0x0102040810204080 >> 56);
}

/// The reverse: a byte for each bit, which is not 0 if the bit is set.
void UnpackBits(std::byte bits, uint8_t* target) {
    const uint64_t spread = std::to_integer<uint64_t>(bits) * 0x0101010101010101 & 0x8040201008040201;
    std::memcpy(target, &spread, sizeof(spread));
}

size_t BitBytes(const Coverage& coverage) {
    return CeilDiv<size_t>(coverage.count > 0 ? coverage.count : coverage.repeats * coverage.lanes, 8);
}

/// Lanes outside the mask give 0.
void CompareInto(const VectorWork& work, const Issued& issued, CMPMODE mode, std::span<std::byte> bits) {
    const Coverage& coverage = work.Covered();
    const PlacedOperand a = work.Place(work.Call().a, issued.Operand(0));
    const PlacedOperand b = work.Place(work.Call().b, issued.Operand(1));
    RepeatBuffer left{};
    RepeatBuffer right{};
    std::array<uint8_t, kRunLanes> results{};
    for (size_t repeat = 0, done = 0; repeat < coverage.repeats; ++repeat) {
        a.Gather(coverage, repeat, left);
        b.Gather(coverage, repeat, right);
        CompareRepeat(left, right, work.Call().a.type, mode, results.data());
        for (size_t lane = coverage.LeadingOf(repeat); lane < coverage.lanes; ++lane) {
            results[lane] &= static_cast<uint8_t>(coverage.MaskOf(repeat)[lane]);
        }
        for (size_t lane = 0; lane < coverage.lanes && done < bits.size(); lane += 8) {
            bits[done++] = PackBits(&results[lane]);
        }
    }
}

template <class Word>
void SelectLanes(const LaneRun& run, const uint8_t* takesFirst) {
    ForEachLane(run.count, [=, dst = reinterpret_cast<Word*>(run.dst), a = reinterpret_cast<const Word*>(run.a),
                            b = reinterpret_cast<const Word*>(run.b)](size_t lane) {
        const Word first = a[lane];
        const Word second = b[lane];
        dst[lane] = takesFirst[lane] != 0 ? first : second;
    });
}

/// It starts again at the first of `bits` when they run out.
void SelectByBits(const VectorWork& work, const Issued& issued, std::span<const std::byte> bits) {
    ForEachRun(work, issued, [&](const LaneRun& run) {
        std::array<uint8_t, kRunLanes> takesFirst;
        size_t next = run.firstLane / 8 % bits.size();
        for (size_t lane = 0; lane < run.count; lane += 8) {
            UnpackBits(bits[next], &takesFirst[lane]);
            next = next + 1 < bits.size() ? next + 1 : 0;
        }
        WithWordOf(work.Call().dst.type, [&]<class Word>(Word /*word*/) { SelectLanes<Word>(run, takesFirst.data()); });
    });
}

/// Returns whether the chip computes anything.
bool JudgeSelectMode(const VectorCall& call, SELMODE mode) {
    const bool hasScalar = call.b.kind == VectorOperand::Kind::Scalar;
    if (hasScalar != (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE)) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls Select with a mode that does not suit its second source{}\nVSEL_TENSOR_SCALAR_MODE is for a "
             "scalar, and "
             "the others for a tensor",
             hasScalar ? "" : ", so the chip writes nothing");
        return hasScalar;
    }
    return true;
}

void MoveCompareRegister(const char* name, const LocalSpan& span, Access access, SourceLine at) {
    if (!RunsOn(CoreKind::Aiv, name, at)) {
        return;
    }
    const std::array operands{
        DescribeBytes(name, span, kCompareRegisterBytes, access, Flow::Opaque, kCompareRegisterBytes)};
    const Issued issued({name, Family::Vector, Pipe::V, at, operands});
    if (access == Access::Read) {
        std::memcpy(gCore.registers.compareBits.data(), issued.Operand(0), kCompareRegisterBytes);
    } else {
        std::memcpy(issued.Operand(0), gCore.registers.compareBits.data(), kCompareRegisterBytes);
    }
}

}  // namespace

void RunCompare(const VectorCall& call, CMPMODE mode, SourceLine at) {
    if (!RunsOn(CoreKind::Aiv, call.name, at)) {
        return;
    }
    const bool toRegister = call.dst.kind == VectorOperand::Kind::None;
    const bool onUb = gCore.chip->computesInUb;
    const VectorWork work(call, call.a.type, at, onUb && !toRegister ? MaskUse::None : MaskUse::Register);
    if (!work) {
        return;
    }
    CheckCompareOnChip(call, mode);
    const CMPMODE test = onUb && call.a.type == ElementType::Int32 ? CMPMODE::EQ : mode;
    std::array operands{work.Read(call.a), work.Read(call.b), Footprint{}};
    if (toRegister) {
        const Issued issued(work.Describe(operands));
        gCore.registers.compareBits = {};
        CompareInto(work, issued, test, gCore.registers.compareBits);
        return;
    }
    operands[2] = DescribeBytes(call.name, call.dst.span, BitBytes(work.Covered()), Access::Write, Flow::Lanes);
    operands[2].elementBits = 1;
    const Issued issued(work.Describe(operands));
    CompareInto(work, issued, test, {issued.Operand(2), operands[2].runBytes});
}

void RunSelect(const VectorCall& call, const LocalSpan& bits, SELMODE mode, SourceLine at) {
    const VectorWork work(call, call.dst.type, at);
    if (!work || !JudgeSelectMode(call, mode)) {
        return;
    }
    const size_t allBytes = BitBytes(work.Covered());
    size_t usedBytes = allBytes;
    if (mode == SELMODE::VSEL_CMPMASK_SPR) {
        usedBytes = std::min(work.Covered().lanes / 8, allBytes);
    } else if (call.extent.setsMask) {
        CheckSpareUb(call.name);
    }
    Footprint selector = DescribeBytes(call.name, bits, usedBytes, Access::Read, Flow::Selector);
    selector.axes[0] = {CeilDiv(allBytes, usedBytes), 0};
    selector.elementBits = 1;
    const std::array operands{work.Read(call.a), work.Read(call.b), work.Write(call.dst), selector};
    const Issued issued(work.Describe(operands));
    SelectByBits(work, issued, {issued.Operand(3), usedBytes});
}

void RunSelectByRegister(const VectorCall& call, SELMODE mode, SourceLine at) {
    if (!RunsOn(CoreKind::Aiv, call.name, at)) {
        return;
    }
    const auto& held = gCore.registers.compareBits;
    if (mode != SELMODE::VSEL_CMPMASK_SPR) {
        uint64_t address = 0;
        std::memcpy(&address, held.data(), sizeof(address));
        RunSelect(call, SpanAtUbAddress(address), mode, at);
        return;
    }
    const VectorWork work(call, call.dst.type, at);
    if (!work) {
        return;
    }
    // Without its bits as an operand, an observer cannot tell which source a lane takes.
    std::array operands{work.Read(call.a), work.Read(call.b), work.Write(call.dst)};
    operands[0].flow = operands[1].flow = Flow::Opaque;
    const Issued issued(work.Describe(operands));
    SelectByBits(work, issued, std::span(held).first(std::min(held.size(), work.Covered().lanes / 8)));
}

void RunSelectScalarOfRegister(VectorCall call, const LocalSpan& bits, SourceLine at) {
    call.b.kind = VectorOperand::Kind::Scalar;
    call.b.type = call.a.type;
    std::memcpy(&call.b.scalar, gCore.registers.compareBits.data(), SizeOf(call.a.type));
    RunSelect(call, bits, SELMODE::VSEL_TENSOR_SCALAR_MODE, at);
}

void LoadCompareRegister(const LocalSpan& source, SourceLine at) {
    MoveCompareRegister("SetCmpMask", source, Access::Read, at);
}

void StoreCompareRegister(const LocalSpan& target, SourceLine at) {
    MoveCompareRegister("GetCmpMask", target, Access::Write, at);
}

}  // namespace cubegroup::detail
