// The calls that compute in their sources' type, and then cast.
#include <algorithm>

#include "core/core.h"
#include "vector/conversion.h"
#include "vector/loops.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

template <class Number>
Number CombineForCast(VectorOp op, Number left, Number right) {
    if (op == VectorOp::MulCast) {
        return left * right;
    }
    return op == VectorOp::SubReluCast ? left - right : left + right;
}

bool RectifiesBeforeCast(VectorOp op) {
    return op == VectorOp::AddReluCast || op == VectorOp::SubReluCast;
}

void CombineFloats(const VectorCall& call, const LaneRun& run, std::byte* results) {
    alignas(64) std::array<std::array<float, kRunLanes>, 3> room;
    const float* left = AsFloats(run.a, call.a.type, run.count, room[0].data());
    const float* right = AsFloats(run.b, call.a.type, run.count, room[1].data());
    ForEachLane(run.count, [=, op = call.op, combined = room[2].data()](size_t lane) {
        const float value = CombineForCast(op, left[lane], right[lane]);
        combined[lane] = RectifiesBeforeCast(op) && value <= 0 ? 0 : value;
    });
    StoreFloats(room[2].data(), results, call.a.type, run.count);
}

/// Integers wrap, as in Add.
template <class T>
void CombineIntegers(VectorOp op, const LaneRun& run, T* results) {
    const auto* left = reinterpret_cast<const T*>(run.a);
    std::transform(left, left + run.count, reinterpret_cast<const T*>(run.b), results, [op](T one, T other) {
        const auto value = static_cast<T>(CombineForCast(op, static_cast<uint64_t>(one), static_cast<uint64_t>(other)));
        return RectifiesBeforeCast(op) ? std::max<T>(value, 0) : value;
    });
}

void RectifyHalves(half* lanes, size_t count) {
    std::replace_if(
        lanes, lanes + count, [](half value) { return static_cast<float>(value) <= 0; }, half(0));
}

}  // namespace

void RunFusedCast(const VectorCall& call, SourceLine at) {
    const ElementType from = call.a.type;
    const VectorWork work(call, from, at);
    if (!work) {
        return;
    }
    const std::array operands{work.Read(call.a), work.Read(call.b), work.Write(call.dst)};
    const Issued issued(work.Describe(operands));
    ForEachRun(work, issued, [&](const LaneRun& run) {
        alignas(64) std::array<std::byte, kRunLanes * sizeof(int64_t)> combined;
        WithElementType(from, [&]<class T>(T /*element*/) {
            if constexpr (kIsOneOf<T, int16_t, int32_t, int64_t>) {
                CombineIntegers(call.op, run, reinterpret_cast<T*>(combined.data()));
            } else {
                CombineFloats(call, run, combined.data());
            }
        });
        ConvertLanes({from, call.dst.type}, combined.data(), run.dst, run.count);
        if (call.op == VectorOp::AddDeqRelu) {
            RectifyHalves(reinterpret_cast<half*>(run.dst), run.count);
        }
    });
}

}  // namespace cubegroup::detail
