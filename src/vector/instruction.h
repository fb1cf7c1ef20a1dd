// A VectorCall with its mask resolved and its operands checked. Each kind of vector call is a loop over one of these.
#pragma once

#include <array>
#include <cstddef>

#include "core/instruction.h"
#include "cubegroup/vector/call.h"

namespace cubegroup::detail {

/// One repeat of one operand, with its lanes side by side.
struct alignas(64) RepeatBuffer : std::array<std::byte, kRepeatBytes> {
    template <class T>
    T* As() {
        return reinterpret_cast<T*>(data());
    }
};

/// Which lanes of which repeats take part.
struct Coverage : LaneMasks {
    size_t lanes = 0;
    size_t repeats = 0;
    size_t count = 0;  ///< If the lanes that take part are simply the first so many; else 0.

    const LaneMask& MaskOf(size_t repeat) const { return repeat + 1 == repeats ? lastMask : mask; }
};

/// An operand whose bytes are known to be in bounds.
struct PlacedOperand {
    std::byte* data = nullptr;  ///< Null for a scalar, and for none.
    size_t elementBytes = 0;
    size_t blockStride = 0;  ///< In bytes.
    size_t repeatStride = 0;
    uint64_t scalar = 0;

    std::byte* Lane(size_t repeat, size_t lane) const {
        const size_t offset = lane * elementBytes;
        return data + repeat * repeatStride + offset / kBlockBytes * blockStride + offset % kBlockBytes;
    }
    /// Whether lane after lane and repeat after repeat follow with no gap.
    bool IsContiguous(const Coverage& coverage) const {
        return data == nullptr ||
               (blockStride == kBlockBytes && (coverage.repeats == 1 || repeatStride == coverage.lanes * elementBytes));
    }
    /// Fills `count` elements with the scalar.
    void Spread(std::byte* target, size_t count) const;
    /// Lanes outside the mask are left as they were in `buffer`, or for a scalar are filled too.
    void Gather(const Coverage& coverage, size_t repeat, RepeatBuffer& buffer) const;
    void Scatter(const Coverage& coverage, size_t repeat, const RepeatBuffer& buffer) const;
};

/// Begins a vector call. False if it has nothing to do: on an AIC, or with no lanes or no repeats. `lanesOf` is the
/// widest type of its operands.
bool BeginVectorCall(const VectorCall& call, ElementType lanesOf, SourceLine at, Coverage& coverage);

/// The lanes of an operand that take part. Empty for a scalar. It refers to `coverage`.
Footprint DescribeLanes(const VectorCall& call, const VectorOperand& operand, const Coverage& coverage, Access access);

/// The same for `bytes` that a call uses side by side.
Footprint DescribeBytes(const VectorCall& call, const LocalSpan& span, size_t bytes, Access access);

inline Instruction VectorInstruction(const VectorCall& call, std::span<const Footprint> operands, SourceLine at) {
    return {call.name, Family::Vector, Pipe::V, at, operands};
}

/// `data` is what the Issued gave for the operand.
PlacedOperand Place(const VectorOperand& operand, const Coverage& coverage, std::byte* data);

inline ElementType Wider(ElementType one, ElementType other) {
    return SizeOf(one) >= SizeOf(other) ? one : other;
}

/// The footprints of a, b and dst.
std::array<Footprint, 3> DescribeLanes(const VectorCall& call, const Coverage& coverage);

/// Calls `run(dst, a, b, count)` on runs of lanes that lie side by side: in place if the operands are contiguous, and
/// else on a copy of each repeat. A scalar arrives spread out. The issued operands begin with a, b and dst.
template <class Run>
void ForEachRun(const VectorCall& call, const Coverage& coverage, const Issued& issued, Run run) {
    const PlacedOperand a = Place(call.a, coverage, issued.Operand(0));
    const PlacedOperand b = Place(call.b, coverage, issued.Operand(1));
    const PlacedOperand dst = Place(call.dst, coverage, issued.Operand(2));
    if (coverage.count > 0 && dst.IsContiguous(coverage) && a.IsContiguous(coverage) && b.IsContiguous(coverage)) {
        constexpr size_t kRun = 256;
        alignas(64) std::array<std::byte, kRun * sizeof(uint64_t)> spread;
        (call.a.kind == VectorOperand::Kind::Scalar ? a : b).Spread(spread.data(), std::min(kRun, coverage.count));
        for (size_t first = 0; first < coverage.count; first += kRun) {
            const auto from = [&](const PlacedOperand& operand) {
                return operand.data != nullptr ? operand.data + first * operand.elementBytes : spread.data();
            };
            run(from(dst), from(a), from(b), std::min(kRun, coverage.count - first));
        }
        return;
    }
    std::array<RepeatBuffer, 3> buffers{};
    for (size_t repeat = 0; repeat < coverage.repeats; ++repeat) {
        dst.Gather(coverage, repeat, buffers[0]);
        a.Gather(coverage, repeat, buffers[1]);
        b.Gather(coverage, repeat, buffers[2]);
        run(buffers[0].data(), buffers[1].data(), buffers[2].data(), coverage.lanes);
        dst.Scatter(coverage, repeat, buffers[0]);
    }
}

}  // namespace cubegroup::detail
