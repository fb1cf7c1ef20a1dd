#include "cubegroup/high_level/maths/elementwise.h"

#include <cmath>

#include "high_level/maths/common.h"
#include "high_level/maths/lane_loops.h"
#include "report/findings.h"
#include "vector/loops.h"

namespace cubegroup::detail {
namespace {

/// A source of a call: a tensor, or else the scalar.
class FloatSource {
public:
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only what is used of the chunk is written
    FloatSource(Elements elements, const MathsCall& call) : elements_(elements) {
        if (elements.data == nullptr) {
            std::fill_n(chunk_.begin(), std::min<size_t>(call.count, kChunkElements), static_cast<float>(call.scalar));
        }
    }

    const float* Chunk(size_t first, size_t count) {
        if (elements_.data != nullptr) {
            elements_.Load(first, {chunk_.data(), count});
        }
        return chunk_.data();
    }

private:
    Elements elements_;
    FloatChunk chunk_;
};

void CheckHalfRange(const char* name, std::span<const float> values, size_t first) {
    constexpr float kLargestHalf = 65504;
    const auto found = std::find_if(values.begin(), values.end(),
                                    [](float value) { return std::isfinite(value) && std::abs(value) > kLargestHalf; });
    if (found != values.end()) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls {} on {} in element {}, and the chip's result is valid only up to a magnitude of {}", name, *found,
             first + static_cast<size_t>(found - values.begin()), kLargestHalf);
    }
}

void ComputeInFloat(const MathsCall& call, Elements dst, Elements x, Elements y) {
    const MathsFunctionInfo& info = InfoOf(call.function);
    const bool checksRange =
        info.Has(traits::kHalfRange) && gCore.chip->computesInUb && Checks(CheckedRule::InvalidOperandWarning);
    FloatSource xs(x, call);
    FloatSource ys(y, call);
    FloatChunk results;  // NOLINT(cppcoreguidelines-pro-type-member-init): the loop writes it
    ForEachChunk(call.count, [&](size_t first, size_t count) {
        const FloatLanes lanes{results.data(), xs.Chunk(first, count), ys.Chunk(first, count),
                               static_cast<float>(call.scalar), count};
        if (checksRange) {
            CheckHalfRange(info.call.name, {lanes.x, count}, first);
        }
        LoopsOf(call.function).onFloats(lanes);
        dst.Store(first, {results.data(), count});
    });
}

void ComputeInIntegers(const MathsCall& call, Elements dst, Elements x, Elements y) {
    const auto function = LoopsOf(call.function).ofIntegers;
    const auto scalar = static_cast<int64_t>(call.scalar);
    WithElementType(dst.type, [&]<class T>(T /*element*/) {
        if constexpr (std::is_integral_v<T>) {
            const auto valueOf = [scalar](Elements source, size_t index) {
                return source.data != nullptr ? static_cast<int64_t>(+source.As<T>()[index]) : scalar;
            };
            for (size_t index = 0; index < call.count; ++index) {
                dst.As<T>()[index] = static_cast<T>(function(valueOf(x, index), valueOf(y, index)));
            }
        }
    });
}

size_t LeastScratchOf(const MathsCall& call, size_t elementBytes) {
    const bool isPlainExp = call.function == MathsFunction::Exp && call.scalar == 0;
    const uint32_t copies = isPlainExp ? 0 : InfoOf(call.function).ScratchCopies(elementBytes, call.reusesSource);
    return NeededForCopies(copies, call.count * elementBytes);
}

}  // namespace

void RunMaths(const MathsCall& maths, SourceLine at) {
    const MathsFunctionInfo& info = InfoOf(maths.function);
    const ElementType type = maths.x.given ? maths.x.type : maths.y.type;
    HighLevelCall call(info.call, type, at);
    if (!call || maths.count == 0) {
        return;
    }
    const MathsLoops& loops = LoopsOf(maths.function);
    const bool inIntegers = loops.ofIntegers != nullptr && !IsFloating(type) && type != ElementType::Double;
    if (!inIntegers && loops.onFloats == nullptr) {
        Fault(rule::kInvalidOperand, "calls {} on {}, and it takes only integers", call.Name(), ToString(type));
    }

    const OperandId x = call.Read(maths.x, {maths.count});
    const OperandId y = call.Read(maths.y, {maths.count});
    const OperandId dst = call.Write(maths.dst, {maths.count});
    if (info.Has(traits::kInPlace)) {
        call.CheckSameOrApart(x, dst);
    } else {
        call.CheckApart(x, dst);
    }
    if (!info.Has(traits::kAccumulates)) {
        call.CheckApart(y, dst);
    }
    const size_t least = LeastScratchOf(maths, SizeOf(type));
    if (least > 0 && gCore.chip->computesInUb && info.SpoilsSource(SizeOf(type), maths.reusesSource)) {
        call.Spoil(x);
    }
    if (info.Has(traits::kUsesTopOfUb)) {
        CheckSpareUb(call.Name());
    }
    call.UseScratch(maths.scratch, UseOfScratch(least, maths.count * SizeOf(type), maths.scratch));

    call.Run(info.passes, [&] {
        if (inIntegers) {
            ComputeInIntegers(maths, call[dst], call[x], call[y]);
        } else {
            ComputeInFloat(maths, call[dst], call[x], call[y]);
        }
    });
}

}  // namespace cubegroup::detail
