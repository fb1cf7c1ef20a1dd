// 16-bit floats are computed in float and rounded back. Float has more than twice their precision, so for one
// arithmetic operation that gives the exactly rounded result.
#include <algorithm>
#include <cmath>

#include "vector/instruction.h"
#include "vector/loops.h"
#include "vector/transcendental.h"

namespace cubegroup::detail {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

float Rectified(float value) {
    return value <= 0 ? 0 : value;
}

float WithLnSpecialCases(float argument, float ordinary) {
    const float positive = argument < kInfinity ? ordinary : argument;
    const float other = argument == 0 ? -kInfinity : std::numeric_limits<float>::quiet_NaN();
    return argument > 0 ? positive : other;
}

/// `narrows` says that the results will be rounded again.
void ComputeFloats(VectorOp op, float* d, const float* a, const float* b, size_t count, bool narrows) {
    const auto each = [=](auto compute) {
        ForEachLane(count, [=](size_t lane) { d[lane] = compute(a[lane], b[lane], d[lane]); });
    };
    const auto inDouble = [&](auto compute) {
        narrows
            ? each([=](float x, float, float) { return compute(x, RoundToOdd); })
            : each([=](float x, float, float) { return compute(x, [](double y) { return static_cast<float>(y); }); });
    };
    switch (op) {
        using enum VectorOp;
        case Add: return each([](float x, float y, float) { return x + y; });
        case Sub: return each([](float x, float y, float) { return x - y; });
        case Mul: return each([](float x, float y, float) { return x * y; });
        case Div: return each([](float x, float y, float) { return x / y; });
        case Max: return each([](float x, float y, float) { return std::isnan(x) ? x : (x > y ? x : y); });
        case Min: return each([](float x, float y, float) { return std::isnan(x) ? x : (x < y ? x : y); });
        case AddRelu: return each([](float x, float y, float) { return Rectified(x + y); });
        case SubRelu: return each([](float x, float y, float) { return Rectified(x - y); });
        case MulAddDst: return each([](float x, float y, float old) { return x * y + old; });
        case FusedMulAdd: return each([](float x, float y, float old) { return x * old + y; });
        case FusedMulAddRelu: return each([](float x, float y, float old) { return Rectified(x * old + y); });
        case LeakyRelu: return each([](float x, float y, float) { return x * (x < 0 ? y : 1); });
        case Relu: return each([](float x, float, float) { return Rectified(x); });
        case Abs: return each([](float x, float, float) { return std::abs(x); });
        case Neg: return each([](float x, float, float) { return -x; });
        case Sqrt: return each([](float x, float, float) { return std::sqrt(x); });
        case Reciprocal: return each([](float x, float, float) { return 1 / x; });
        case Exp: return inDouble([](float x, auto narrow) { return narrow(ExpInDouble(x)); });
        case Ln: return inDouble([](float x, auto narrow) { return WithLnSpecialCases(x, narrow(LnInDouble(x))); });
        default: return inDouble([](float x, auto narrow) { return narrow(1 / std::sqrt(double{x})); });
    }
}

template <class T>
void ComputeIntegers(VectorOp op, T* d, const T* a, const T* b, size_t count) {
    using Bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;  // Unsigned, so that it wraps.
    static constexpr auto kBits = [](T value) {
        return static_cast<Bits>(static_cast<std::make_unsigned_t<T>>(value));
    };
    static constexpr auto kRectified = [](Bits value) { return std::max<T>(static_cast<T>(value), 0); };
    static constexpr Bits kWidth = 8 * sizeof(T);
    const auto each = [=](auto compute) {
        BaselineLoop(count, [=](size_t lane) { d[lane] = static_cast<T>(compute(a[lane], b[lane], d[lane])); });
    };
    switch (op) {
        using enum VectorOp;
        case Add: return each([](T x, T y, T) { return kBits(x) + kBits(y); });
        case Sub: return each([](T x, T y, T) { return kBits(x) - kBits(y); });
        case Mul: return each([](T x, T y, T) { return kBits(x) * kBits(y); });
        case Max: return each([](T x, T y, T) { return x > y ? x : y; });
        case Min: return each([](T x, T y, T) { return x < y ? x : y; });
        case AddRelu: return each([](T x, T y, T) { return kRectified(kBits(x) + kBits(y)); });
        case SubRelu: return each([](T x, T y, T) { return kRectified(kBits(x) - kBits(y)); });
        case MulAddDst: return each([](T x, T y, T old) { return kBits(x) * kBits(y) + kBits(old); });
        case FusedMulAdd: return each([](T x, T y, T old) { return kBits(x) * kBits(old) + kBits(y); });
        case FusedMulAddRelu: return each([](T x, T y, T old) { return kRectified(kBits(x) * kBits(old) + kBits(y)); });
        case Relu: return each([](T x, T, T) { return kRectified(kBits(x)); });
        case Abs: return each([](T x, T, T) { return x > 0 ? kBits(x) : 0 - kBits(x); });
        case Neg: return each([](T x, T, T) { return 0 - kBits(x); });
        case ShiftLeft: return each([](T x, T y, T) { return kBits(y) < kWidth ? kBits(x) << kBits(y) : 0; });
        case ShiftRight:
            return each([](T x, T y, T) { return kBits(y) < kWidth ? x >> kBits(y) : x >> (kWidth - 1) >> 1; });
        default:
            return each([](T x, T y, T) {
                const bool negates =
                    std::is_signed_v<T> && y == static_cast<T>(-1);  // The one quotient that overflows.
                return y == 0 ? ~Bits{} : (negates ? 0 - kBits(x) : kBits(static_cast<T>(x / y)));
            });
    }
}

/// Copy and the logical operations do not depend on the type.
void ComputeBytes(VectorOp op, std::byte* d, const std::byte* a, const std::byte* b, size_t bytes) {
    switch (op) {
        case VectorOp::And: return ForEachLane(bytes, [=](size_t index) { d[index] = a[index] & b[index]; });
        case VectorOp::Or: return ForEachLane(bytes, [=](size_t index) { d[index] = a[index] | b[index]; });
        case VectorOp::Not: return ForEachLane(bytes, [=](size_t index) { d[index] = ~a[index]; });
        default: std::memmove(d, a, bytes);
    }
}

void ComputeThroughFloats(VectorOp op, const VectorCall& call, std::byte* d, const std::byte* a, const std::byte* b,
                          size_t count) {
    alignas(64) std::array<std::array<float, kRunLanes>, 3> room;
    const float* left = AsFloats(a, call.a.type, count, room[0].data());
    const float* right =
        call.b.kind == VectorOperand::Kind::None ? left : AsFloats(b, call.b.type, count, room[1].data());
    if (call.dst.type == ElementType::Float) {
        ComputeFloats(op, reinterpret_cast<float*>(d), left, right, count, false);
        return;
    }
    if (op >= VectorOp::MulAddDst && op <= VectorOp::FusedMulAddRelu) {
        AsFloats(d, call.dst.type, count, room[2].data());
    }
    ComputeFloats(op, room[2].data(), left, right, count, true);
    StoreFloats(room[2].data(), d, call.dst.type, count);
}

}  // namespace

void RunElementwise(VectorOp op, const VectorCall& call, SourceLine at) {
    Coverage coverage;
    if (!BeginVectorCall(call, call.dst.type, at, coverage)) {
        return;
    }
    const auto [left, right, result] = DescribeLanes(call, coverage);
    const bool accumulates =
        op == VectorOp::MulAddDst || op == VectorOp::FusedMulAdd || op == VectorOp::FusedMulAddRelu;
    const std::array operands{left, right, result,
                              accumulates ? DescribeLanes(call, call.dst, coverage, Access::Read) : Footprint{}};
    const Issued issued(VectorInstruction(call, operands, at));
    ForEachRun(call, coverage, issued, [&](std::byte* d, const std::byte* a, const std::byte* b, size_t count) {
        if (op == VectorOp::Copy || (op >= VectorOp::And && op <= VectorOp::Not)) {
            ComputeBytes(op, d, a, b, count * SizeOf(call.dst.type));
        } else if (IsFloating(call.dst.type)) {
            ComputeThroughFloats(op, call, d, a, b, count);
        } else {
            WithElementType(call.dst.type, [&]<class T>(T /*element*/) {
                if constexpr (std::is_integral_v<T>) {
                    ComputeIntegers(op, reinterpret_cast<T*>(d), reinterpret_cast<const T*>(a),
                                    reinterpret_cast<const T*>(b), count);
                }
            });
        }
    });
}

}  // namespace cubegroup::detail
