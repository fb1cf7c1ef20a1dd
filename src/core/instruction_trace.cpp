#include "core/instruction_trace.h"

#include <fmt/core.h>

#include <algorithm>

namespace cubegroup::detail {
namespace {

bool HasSpan(const Instruction& instruction) {
    return instruction.family == Family::Copy || instruction.family == Family::Vector ||
           instruction.family == Family::Sync;
}

/// Its first operand is its source, or for a fill its destination.
Span SpanOfCopy(const Instruction& copy) {
    Span::Direction direction = Span::Local;
    for (const Footprint& operand : copy.operands) {
        if (!operand.tensor.isLocal && !operand.Empty()) {
            direction = operand.Writes() ? Span::ToGm : Span::FromGm;
        }
    }
    const Footprint& first = copy.operands.front();
    const uint64_t rows = first.axes[0].count * first.axes[1].count * first.axes[2].count;
    return {.kind = Span::Copy,
            .variant = direction,
            .numbers = {static_cast<int32_t>(rows), static_cast<int32_t>(first.runBytes)}};
}

Span NamedSpan(const Instruction& instruction) {
    Span span{.kind = instruction.family == Family::Vector ? Span::Vector : Span::Sync};
    const Ordering& ordering = instruction.ordering;
    const size_t room = span.name.size() - 1;
    if (ordering.kind == Ordering::Kind::Set || ordering.kind == Ordering::Kind::Wait) {
        fmt::format_to_n(span.name.data(), room, "{} {}_{}", instruction.name, NameOf(ordering.flag.from),
                         NameOf(ordering.flag.to));
    } else {
        fmt::format_to_n(span.name.data(), room, "{}", instruction.name);
    }
    return span;
}

}  // namespace

void InstructionTrace::Before(const Instruction& instruction) {
    if (!HasSpan(instruction)) {
        return;
    }
    Span span = instruction.family == Family::Copy ? SpanOfCopy(instruction) : NamedSpan(instruction);
    span.pipe = instruction.pipe;
    recorder_.Begin(span);
}

void InstructionTrace::After(const Instruction& instruction) {
    if (HasSpan(instruction)) {
        recorder_.End();
    }
}

}  // namespace cubegroup::detail
