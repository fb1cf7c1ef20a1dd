#include "cubegroup/vector/compare.h"

#include <functional>

#include "core/core.h"
#include "vector/instruction.h"
#include "vector/loops.h"

namespace cubegroup::detail {
namespace {

template <class T>
void CompareLanes(const T* a, const T* b, uint8_t* results, size_t count, AscendC::CMPMODE mode) {
    const auto each = [=](auto test) {
        BaselineLoop(count, [=](size_t lane) { results[lane] = test(a[lane], b[lane]); });
    };
    switch (mode) {
        case AscendC::CMPMODE::LT: return each(std::less());
        case AscendC::CMPMODE::GT: return each(std::greater());
        case AscendC::CMPMODE::EQ: return each(std::equal_to());
        case AscendC::CMPMODE::LE: return each(std::less_equal());
        case AscendC::CMPMODE::GE: return each(std::greater_equal());
        case AscendC::CMPMODE::NE: return each(std::not_equal_to());
    }
}

/// Eight bytes of 0 or 1, as the bits of one.
std::byte PackBits(const uint8_t* results) {
    uint64_t word = 0;
    std::memcpy(&word, results, sizeof(word));
    return static_cast<std::byte>(word * 0x0102040810204080 >> 56);
}

size_t BitBytes(const Coverage& coverage) {
    return CeilDiv<size_t>(coverage.count > 0 ? coverage.count : coverage.repeats * coverage.lanes, 8);
}

}  // namespace

void RunCompare(const VectorCall& given, AscendC::CMPMODE mode, SourceLine at) {
    VectorCall call = given;
    if (call.extent.form != VectorExtent::Form::Count && RunsOn(CoreKind::Aiv, call.name, at) &&
        gCore.chip->computesInUb) {
        call.extent = FirstElements(call.extent.number * static_cast<int64_t>(kRepeatBytes / SizeOf(call.a.type)));
    }
    Coverage coverage;
    if (!BeginVectorCall(call, call.a.type, at, coverage)) {
        return;
    }
    const size_t bytes = BitBytes(coverage);
    std::array operands{DescribeLanes(call, call.a, coverage, Access::Read),
                        DescribeLanes(call, call.b, coverage, Access::Read),
                        DescribeBytes(call, call.dst.span, bytes, Access::Write)};
    operands[2].elementBits = 1;
    operands[2].flow = Flow::Lanes;
    const Issued issued(VectorInstruction(call, operands, at));
    const PlacedOperand a = Place(call.a, coverage, issued.Operand(0));
    const PlacedOperand b = Place(call.b, coverage, issued.Operand(1));
    std::byte* bits = issued.Operand(2);
    RepeatBuffer left{};
    RepeatBuffer right{};
    std::array<uint8_t, kRunLanes> results{};
    for (size_t repeat = 0, done = 0; repeat < coverage.repeats; ++repeat) {
        a.Gather(coverage, repeat, left);
        b.Gather(coverage, repeat, right);
        WithElementType(call.a.type, [&]<class T>(T /*element*/) {
            if constexpr (kIsFloating<T>) {
                std::array<std::array<float, kRunLanes>, 2> room;
                CompareLanes(AsFloats(left.data(), call.a.type, coverage.lanes, room[0].data()),
                             AsFloats(right.data(), call.a.type, coverage.lanes, room[1].data()), results.data(),
                             coverage.lanes, mode);
            } else {
                CompareLanes(left.As<T>(), right.As<T>(), results.data(), coverage.lanes, mode);
            }
        });
        const LaneMask& mask = coverage.MaskOf(repeat);
        for (size_t lane = mask.count() == coverage.lanes ? coverage.lanes : 0; lane < coverage.lanes; ++lane) {
            results[lane] = mask[lane] ? results[lane] : 0;
        }
        for (size_t lane = 0; lane < coverage.lanes && done < bytes; lane += 8) {
            bits[done++] = PackBits(&results[lane]);
        }
    }
}

void RunSelect(const VectorCall& call, const LocalSpan& bits, AscendC::SELMODE mode, SourceLine at) {
    Coverage coverage;
    if (!BeginVectorCall(call, call.dst.type, at, coverage)) {
        return;
    }
    const size_t usedBytes = mode == AscendC::SELMODE::VSEL_CMPMASK_SPR
                                 ? std::min(coverage.lanes / 8, BitBytes(coverage))
                                 : BitBytes(coverage);
    Footprint selector = DescribeBytes(call, bits, usedBytes, Access::Read);
    selector.axes[0] = {CeilDiv(BitBytes(coverage), usedBytes), 0};
    selector.elementBits = 1;
    selector.flow = Flow::Selector;
    const auto [left, right, result] = DescribeLanes(call, coverage);
    const std::array operands{left, right, result, selector};
    const Issued issued(VectorInstruction(call, operands, at));
    const auto* source = reinterpret_cast<const uint8_t*>(issued.Operand(3));
    size_t next = 0;
    ForEachRun(call, coverage, issued, [&](std::byte* d, const std::byte* a, const std::byte* b, size_t count) {
        std::array<uint8_t, kRunLanes> chosen;
        for (size_t lane = 0; lane < count; lane += 8, next = next + 1 < usedBytes ? next + 1 : 0) {
            // Each byte keeps its own bit of the eight.
            const uint64_t spread = source[next] * uint64_t{0x0101010101010101} & 0x8040201008040201;
            std::memcpy(&chosen[lane], &spread, sizeof(spread));
        }
        const auto select = [&, takesA = chosen.data()]<class Word>(Word /*word*/) {
            BaselineLoop(count, [=](size_t lane) {
                const Word first = reinterpret_cast<const Word*>(a)[lane];
                const Word second = reinterpret_cast<const Word*>(b)[lane];
                reinterpret_cast<Word*>(d)[lane] = takesA[lane] != 0 ? first : second;
            });
        };
        switch (SizeOf(call.dst.type)) {
            case 1: return select(uint8_t{});
            case 2: return select(uint16_t{});
            case 4: return select(uint32_t{});
            default: return select(uint64_t{});
        }
    });
}

}  // namespace cubegroup::detail
