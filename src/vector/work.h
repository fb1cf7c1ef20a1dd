// A VectorCall with its mask resolved. Each kind of vector call describes its operands through one of these, is issued,
// and then loops over its lanes.
#pragma once

#include <array>
#include <cstddef>

#include "core/instruction.h"
#include "cubegroup/vector/call.h"

namespace cubegroup::detail {

inline constexpr size_t kBlocksInRepeat = kRepeatBytes / kBlockBytes;

/// The most lanes in a run.
inline constexpr size_t kRunLanes = 256;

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
    size_t count = 0;        ///< If the lanes that take part are simply the first so many of all; else 0.
    size_t leading = 0;      ///< If `mask` is simply a repeat's first so many lanes; else 0.
    size_t lastLeading = 0;  ///< The same of `lastMask`.

    const LaneMask& MaskOf(size_t repeat) const { return repeat + 1 == repeats ? lastMask : mask; }
    size_t LeadingOf(size_t repeat) const { return repeat + 1 == repeats ? lastLeading : leading; }
};

/// An operand whose bytes are known to be in bounds.
struct PlacedOperand {
    std::byte* data = nullptr;  ///< Null for a scalar, and for none.
    size_t elementBytes = 0;
    size_t blockStride = 0;  ///< In bytes.
    size_t repeatStride = 0;
    uint64_t scalar = 0;

    size_t OffsetOf(size_t repeat, size_t lane) const {
        const size_t offset = lane * elementBytes;
        return repeat * repeatStride + offset / kBlockBytes * blockStride + offset % kBlockBytes;
    }
    std::byte* Lane(size_t repeat, size_t lane) const { return data + OffsetOf(repeat, lane); }

    /// Whether lane after lane and repeat after repeat follow with no gap.
    bool IsContiguous(const Coverage& coverage) const {
        return data == nullptr ||
               (blockStride == kBlockBytes && (coverage.repeats == 1 || repeatStride == coverage.lanes * elementBytes));
    }
    /// Fills `count` elements with the scalar. It does nothing for a tensor.
    void Spread(std::byte* target, size_t count) const;
    /// Lanes outside the mask are left as they were in `buffer`, or for a scalar are filled too.
    void Gather(const Coverage& coverage, size_t repeat, RepeatBuffer& buffer) const;
    void Scatter(const Coverage& coverage, size_t repeat, const RepeatBuffer& buffer) const;
};

/// Whether a call goes through the mask register, or covers whole repeats or its count and leaves the register alone.
enum class MaskUse : uint8_t { Register, None };

class VectorWork {
public:
    /// A repeat is 256 bytes of `widest`. `call` must outlive this.
    VectorWork(const VectorCall& call, ElementType widest, SourceLine at, MaskUse maskUse = MaskUse::Register);
    VectorWork(const VectorWork&) = delete;
    VectorWork& operator=(const VectorWork&) = delete;

    /// False if there is nothing to do: on an AIC, or with no lanes or no repeats.
    explicit operator bool() const { return coverage_.repeats > 0; }

    const VectorCall& Call() const { return call_; }
    const Coverage& Covered() const { return coverage_; }

    /// The lanes of an operand that take part. Empty for a scalar.
    Footprint Read(const VectorOperand& operand) const { return DescribeLanes(operand, Access::Read); }
    Footprint Write(const VectorOperand& operand) const { return DescribeLanes(operand, Access::Write); }

    Instruction Describe(std::span<const Footprint> operands) const {
        return {.name = call_.name,
                .family = Family::Vector,
                .pipe = Pipe::V,
                .at = at_,
                .operands = operands,
                .vector = this};
    }

    /// `data` is what the Issued gave for the operand.
    PlacedOperand Place(const VectorOperand& operand, std::byte* data) const {
        if (operand.kind == VectorOperand::Kind::None) {
            return {};
        }
        const size_t elementBytes = SizeOf(operand.type);
        if (operand.kind == VectorOperand::Kind::Scalar) {
            return {.elementBytes = elementBytes, .scalar = operand.scalar};
        }
        const bool contiguous = operand.repeatStride == VectorOperand::kContiguous;
        return {data, elementBytes, static_cast<size_t>(operand.blockStride) * kBlockBytes,
                contiguous ? coverage_.lanes * elementBytes : static_cast<size_t>(operand.repeatStride) * kBlockBytes};
    }

private:
    void CoverByRegister();
    void CoverCount(int64_t count);
    void CoverRepeats(int64_t repeats);
    Footprint DescribeLanes(const VectorOperand& operand, Access access) const;

    const VectorCall& call_;
    SourceLine at_;
    Coverage coverage_;
};

/// `bytes` that the call `name` uses side by side. A misaligned start is only a warning.
Footprint DescribeBytes(const char* name, const LocalSpan& span, size_t bytes, Access access, Flow flow,
                        size_t alignment = kBlockBytes);

/// What is at an address from GetPhyAddr, or at an offset into UB as on the chip. Only the low 32 bits count.
LocalSpan SpanAtUbAddress(uint64_t address);

/// Lanes that lie side by side in each operand. A scalar is spread out.
struct LaneRun {
    std::byte* dst;
    const std::byte* a;
    const std::byte* b;
    size_t count;
    size_t firstLane;  ///< Counting through the repeats. A multiple of 32.
};

/// The runs of a call, in order. They are in place where they can be, and else in a copy of their repeat.
class LaneRuns {
public:
    /// The issued operands begin with a, b and dst.
    LaneRuns(const VectorWork& work, const Issued& issued);

    size_t Count() const { return contiguous_ ? CeilDiv(coverage_.count, kRunLanes) : coverage_.repeats; }

    LaneRun Open(size_t index) {
        if (!contiguous_) {
            return OpenRepeat(index);
        }
        const size_t first = index * kRunLanes;
        const auto from = [&](const PlacedOperand& operand) {
            return operand.data != nullptr ? operand.data + first * operand.elementBytes : spread_.data();
        };
        return {from(dst_), from(a_), from(b_), std::min(kRunLanes, coverage_.count - first), first};
    }

    /// After the run's results have been written.
    void Close(size_t index, const LaneRun& run) const {
        if (run.dst == copies_[0].data()) {
            dst_.Scatter(coverage_, index, copies_[0]);
        }
    }

private:
    LaneRun OpenRepeat(size_t repeat);

    alignas(64) std::array<std::byte, kRunLanes * sizeof(uint64_t)> spread_;
    std::array<RepeatBuffer, 3> copies_;
    const Coverage& coverage_;
    PlacedOperand a_;
    PlacedOperand b_;
    PlacedOperand dst_;
    bool contiguous_;
};

/// Calls `compute(LaneRun)` for each.
template <class Compute>
void ForEachRun(const VectorWork& work, const Issued& issued, Compute compute) {
    LaneRuns runs(work, issued);
    for (size_t index = 0, count = runs.Count(); index < count; ++index) {
        const LaneRun run = runs.Open(index);
        compute(run);
        runs.Close(index, run);
    }
}

}  // namespace cubegroup::detail
