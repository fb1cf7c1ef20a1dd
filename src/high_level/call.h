// A high-level call is one instruction on V, although the chip makes it of many. It is a plain function like this:
//
//     HighLevelCall call(kInfo, src.type, at);
//     if (!call) {
//         return;
//     }
//     const auto source = call.Read(src, {count});
//     const auto result = call.Write(dst, {count});
//     call.CheckApart(source, result);
//     call.UseScratch(sharedTmpBuffer, {.needed = ..., .written = ...});
//     call.Run(passes, [&] { Compute(call[source], call[result], count); });
#pragma once

#include <array>

#include "core/instruction.h"
#include "cubegroup/high_level/operands.h"
#include "high_level/elements.h"
#include "high_level/table.h"
#include "vector/scratch.h"

namespace cubegroup::detail {

/// The part of a tensor that a call uses, in elements: `rows` runs of `length`, which are `stride` from head to head.
struct TensorPart {
    size_t length = 0;
    size_t rows = 1;
    size_t stride = 0;
    size_t first = 0;
};

/// One of a call's operands.
enum class OperandId : uint8_t {};

class HighLevelCall {
public:
    /// Gives `not-on-chip` unless the architecture has the call for `type`. `info` must outlive this.
    HighLevelCall(const HighLevelInfo& info, ElementType type, SourceLine at);
    HighLevelCall(const HighLevelCall&) = delete;
    HighLevelCall& operator=(const HighLevelCall&) = delete;

    /// False on an AIC, where the call does nothing.
    explicit operator bool() const { return runs_; }

    const char* Name() const { return name_; }

    /// Each operand must be in UB, and begin on a block. A tensor that was not given is an empty operand.
    OperandId Read(const TypedSpan& tensor, TensorPart part, Flow flow = Flow::Lanes);
    OperandId Write(const TypedSpan& tensor, TensorPart part, Flow flow = Flow::Lanes);
    /// For a source that the chip uses as scratch, under `isReuseSource`. It holds junk afterwards, except where a
    /// result lies. Call it after each Write.
    void Spoil(OperandId source);

    /// To change what Read or Write described, such as its alignment or a third axis.
    Footprint& FootprintOf(OperandId operand) { return operands_[static_cast<size_t>(operand)]; }

    /// Warns if the two share a byte.
    void CheckApart(OperandId one, OperandId other) const;
    /// The same, but they may begin at one address.
    void CheckSameOrApart(OperandId one, OperandId other) const;

    /// Takes the scratch from `tensor`, or from spare UB if that was not given. Gives `scratch-size` if there is too
    /// little, and warns if what is written meets another operand. Call it after each Read and Write.
    void UseScratch(const TypedSpan& tensor, ScratchUse use);

    /// Issues the call, computes, and leaves the scratch and the mask register as the chip does. The chip runs about
    /// `vectorPasses` basic calls over the largest operand.
    template <class Compute>
    void Run(uint32_t vectorPasses, Compute compute) {
        const Issued issued(Begin(vectorPasses));
        issued_ = &issued;
        compute();
        End();
    }

    /// An operand's elements from its part's `first` on. Only within Run.
    Elements operator[](OperandId operand) const;

private:
    static constexpr size_t kMostOperands = 16;

    std::span<const Footprint> Operands() const { return std::span(operands_).first(count_); }
    OperandId Add(const Footprint& footprint);
    Footprint Describe(const TypedSpan& tensor, TensorPart part, Access access, Flow flow) const;
    Footprint DescribeSpareUb(ScratchUse use) const;
    void IssueFirstStep() const;
    Instruction Begin(uint32_t vectorPasses) const;
    void End();

    const char* name_;
    SourceLine at_;
    bool runs_;
    std::array<Footprint, kMostOperands> operands_;
    size_t count_ = 0;
    const Issued* issued_ = nullptr;
};

}  // namespace cubegroup::detail
