// The loops of the elementwise operations, made from their lane functions.
//
// 16-bit floats are computed in float and rounded back. Float has more than twice their precision, so for one
// arithmetic operation that gives the exactly rounded result.
#include <concepts>

#include "core/core.h"
#include "report/findings.h"
#include "vector/conversion.h"
#include "vector/lane_functions.h"
#include "vector/loops.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

using Loop = void (*)(std::byte* dst, const std::byte* a, const std::byte* b, size_t count);

/// How a call computes.
struct Kernel {
    enum class Unit : uint8_t { Element, Byte, Float };

    Loop loop = nullptr;
    Unit unit = Unit::Element;  ///< What the loop counts and works on.
    bool readsResult = false;
};

template <class Function, class T>
concept Accumulates = std::invocable<Function, T, T, T, decltype(lane::kProduct)>;

template <class Function, class Times, class T>
auto ApplyToLane(T x, T y, T old) {
    if constexpr (std::invocable<Function, T>) {
        return Function()(x);
    } else if constexpr (std::invocable<Function, T, T>) {
        return Function()(x, y);
    } else {
        return Function()(x, y, old, Times());
    }
}

/// With `kRoundsAgain`, the results are on their way to 16 bits.
template <class Function, class T, class Times = decltype(lane::kProduct), bool kRoundsAgain = false>
void LaneLoop(std::byte* dst, const std::byte* a, const std::byte* b, size_t count) {
    const auto compute = [result = reinterpret_cast<T*>(dst), x = reinterpret_cast<const T*>(a),
                          y = reinterpret_cast<const T*>(b)](size_t index) {
        const auto value = ApplyToLane<Function, Times>(x[index], y[index], result[index]);
        if constexpr (kRoundsAgain) {
            result[index] = RoundToOdd(value);
        } else {
            result[index] = static_cast<T>(value);
        }
    };
    if constexpr (std::is_integral_v<T>) {
        BaselineLoop(count, compute);
    } else {
        ForEachLane(count, compute);
    }
}

void CopyBytes(std::byte* dst, const std::byte* a, const std::byte* /*none*/, size_t count) {
    std::memmove(dst, a, count);
}

template <class Function>
Kernel FloatKernel(ElementType type) {
    using Times = decltype(lane::kProduct);
    Kernel kernel{LaneLoop<Function, float>, Kernel::Unit::Float, Accumulates<Function, float>};
    if constexpr (Accumulates<Function, float>) {
        if (type == ElementType::Half) {
            kernel.loop = LaneLoop<Function, float, decltype(lane::kHalfProduct)>;
        }
    } else if constexpr (std::is_same_v<decltype(ApplyToLane<Function, Times>(0.0F, 0.0F, 0.0F)), double>) {
        if (type != ElementType::Float) {
            kernel.loop = LaneLoop<Function, float, Times, true>;
        }
    }
    return kernel;
}

template <class Function>
Kernel IntegerKernel(ElementType type) {
    return WithElementType(type, []<class T>(T /*element*/) {
        if constexpr (std::is_integral_v<T>) {
            return Kernel{LaneLoop<Function, T>, Kernel::Unit::Element, Accumulates<Function, T>};
        } else {
            return Kernel{};
        }
    });
}

template <Domain kDomain, class Function>
Kernel MakeKernel(ElementType type, Function /*function*/) {
    if constexpr (std::is_null_pointer_v<Function>) {
        return {};
    } else if constexpr (std::is_same_v<Function, std::identity>) {
        return {CopyBytes, Kernel::Unit::Byte};
    } else if constexpr (kDomain == Domain::Bits) {
        return {LaneLoop<Function, std::byte>, Kernel::Unit::Byte};
    } else if constexpr (kDomain == Domain::Floats) {
        return FloatKernel<Function>(type);
    } else if constexpr (kDomain == Domain::Integers) {
        return IntegerKernel<Function>(type);
    } else {
        return IsFloating(type) ? FloatKernel<Function>(type) : IntegerKernel<Function>(type);
    }
}

Kernel KernelOf(VectorOp op, ElementType type) {
    using namespace lane;
#define CUBEGROUP_KERNEL_MAKER(Name, form, cName, domain, on2201, on3510, cycles, ...) \
    +[](ElementType element) { return MakeKernel<Domain::domain>(element, __VA_ARGS__); },
    static constexpr std::array kMakers{CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_KERNEL_MAKER)};
#undef CUBEGROUP_KERNEL_MAKER
    return kMakers[static_cast<size_t>(op)](type);
}

void ComputeThroughFloats(const Kernel& kernel, const VectorCall& call, const LaneRun& run) {
    alignas(64) std::array<std::array<float, kRunLanes>, 3> room;
    const float* left = AsFloats(run.a, call.a.type, run.count, room[0].data());
    const float* right =
        call.b.kind == VectorOperand::Kind::None ? left : AsFloats(run.b, call.b.type, run.count, room[1].data());
    const auto compute = [&](void* results) {
        kernel.loop(static_cast<std::byte*>(results), reinterpret_cast<const std::byte*>(left),
                    reinterpret_cast<const std::byte*>(right), run.count);
    };
    if (call.dst.type == ElementType::Float) {
        compute(run.dst);
        return;
    }
    if (kernel.readsResult) {
        AsFloats(run.dst, call.dst.type, run.count, room[2].data());
    }
    compute(room[2].data());
    StoreFloats(room[2].data(), run.dst, call.dst.type, run.count);
    if (gCore.registers.saturatesFloats) {
        SaturateShortFloats(run.dst, call.dst.type, run.count);
    }
}

/// Whether every operand is a tensor whose lanes lie side by side, so that no run needs a buffer.
bool IsOneRun(const VectorCall& call, std::span<const Footprint> operands) {
    return call.a.kind == VectorOperand::Kind::Tensor && call.b.kind != VectorOperand::Kind::Scalar &&
           operands[0].lanes == nullptr && operands[1].lanes == nullptr && operands[2].lanes == nullptr;
}

void Compute(const VectorCall& call, SourceLine at) {
    const VectorWork work(call, call.dst.type, at);
    if (!work) {
        return;
    }
    const Kernel kernel = KernelOf(call.op, call.dst.type);
    const std::array operands{work.Read(call.a), work.Read(call.b), work.Write(call.dst),
                              kernel.readsResult ? work.Read(call.dst) : Footprint{}};
    const Issued issued(work.Describe(std::span(operands).first(kernel.readsResult ? 4 : 3)));
    const bool converts = kernel.unit == Kernel::Unit::Float && call.a.type != ElementType::Float;
    const size_t unitsInLane = kernel.unit == Kernel::Unit::Byte ? SizeOf(call.dst.type) : 1;
    if (!converts && IsOneRun(call, operands)) {
        const std::byte* second = issued.Operand(call.b.kind == VectorOperand::Kind::None ? 0 : 1);
        kernel.loop(issued.Operand(2), issued.Operand(0), second, work.Covered().count * unitsInLane);
        return;
    }
    ForEachRun(work, issued, [&](const LaneRun& run) {
        if (converts) {
            ComputeThroughFloats(kernel, call, run);
        } else {
            kernel.loop(run.dst, run.a, run.b, run.count * unitsInLane);
        }
    });
}

/// Arch 2201 has only the 16-bit instructions, and the vendor's count forms hand them a 32-bit tensor's count as it is.
bool CountsHalfWords(const VectorCall& call) {
    return (call.op == VectorOp::And || call.op == VectorOp::Or) && SizeOf(call.dst.type) == 4 && call.extent.isCount &&
           call.api == VectorApi::Function && gRecord != nullptr && gCore.chip->computesInUb;
}

}  // namespace

void RunElementwise(const VectorCall& call, SourceLine at) {
    if (!CountsHalfWords(call)) [[likely]] {
        Compute(call, at);
        return;
    }
    VectorCall halves = call;
    halves.dst.type = halves.a.type = halves.b.type = ElementType::Uint16;
    Compute(halves, at);
}

}  // namespace cubegroup::detail
