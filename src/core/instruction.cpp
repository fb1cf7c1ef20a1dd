#include "core/instruction.h"

#include "base/names.h"
#include "core/core.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

[[noreturn, gnu::cold]] void FaultLocalBounds(const Footprint& operand, size_t first, size_t reach) {
    const LocalSpan& span = operand.tensor.local;
    const char* verb = operand.Writes() ? "writes" : "reads";
    if (span.buffer == nullptr) {
        Fault(rule::kOutOfBounds, "{} {}, a LocalTensor that has no buffer", verb, operand.role);
    }
    const LocalBuffer* buffer = gCore.memory.BufferAt(span.buffer);
    Fault(rule::kOutOfBounds, "{} {} at bytes {} to {} of a local buffer of {}{}", verb, operand.role, first,
          first + reach - 1, span.bufferBytes,
          buffer != nullptr && buffer->bytes == span.bufferBytes ? "\nthe buffer is from " + ToString(buffer->at) : "");
}

void RequireLocalBounds(const Footprint& operand) {
    const LocalSpan& span = operand.tensor.local;
    const size_t first = static_cast<size_t>(span.offset) + operand.offset;
    const size_t reach = operand.IsOneRun() ? operand.runBytes : operand.Reach();
    if (reach > 0 && (first > span.bufferBytes || reach > span.bufferBytes - first)) [[unlikely]] {
        FaultLocalBounds(operand, first, reach);
    }
}

void RequireGmBounds(const Footprint& operand) {
    const bool isRows = operand.axes[1].count == 1 && operand.axes[2].count == 1;
    CheckGm(isRows ? Region{operand.Start(), operand.runBytes, operand.axes[0].count, operand.axes[0].stride}
                   : Region{operand.Start(), operand.Reach()},
            operand.access, operand.role);
}

/// Returns whether any operand is in GM.
bool RequireBounds(std::span<const Footprint> operands) {
    bool usesGm = false;
    for (const Footprint& operand : operands) {
        if (operand.tensor.isLocal) {
            RequireLocalBounds(operand);
        } else if (!operand.Empty()) {
            RequireGmBounds(operand);
            usesGm = true;
        }
    }
    return usesGm;
}

[[gnu::noinline]] void TellOfSkip(const char* name, SourceLine at) {
    gCore.Tell([=](Observer& observer) { observer.Skip(name, at); });
}

/// Flattened, so that the steps of issuing which concern operands fall away.
[[gnu::flatten]] void IssueSync(const char* name, Pipe pipe, const Ordering& ordering, SourceLine at) {
    const Issued issued({.name = name, .family = Family::Sync, .pipe = pipe, .at = at, .ordering = ordering});
}

}  // namespace

bool RunsOn(CoreKind kind, const char* name, SourceLine at) {
    Enter(at);
    if (gCore.id.kind == kind) {
        return true;
    }
    TellOfSkip(name, at);
    return false;
}

Issued::Issued(const Instruction& instruction)
    : operands_(instruction.operands.data(), instruction.operands.size()),
      runs_(RunsOn(instruction.onlyOn.value_or(gCore.id.kind), instruction.name, instruction.at)) {
    if (!runs_) {
        return;
    }
    if (RequireBounds(instruction.operands)) {
        gWaiter.Step();
    }
    OrderGmAccesses();
    // A loop that polls may repeat these for ever.
    if (instruction.family != Family::Sync && instruction.family != Family::Scalar) {
        NoteProgress();
    }
    if (!gCore.observers.empty()) [[unlikely]] {
        observed_ = instruction;
        gCore.Tell([this](Observer& observer) { observer.Before(*observed_); });
    }
    if (instruction.ordering.kind != Ordering::Kind::None) {
        gCore.pipes.Apply(instruction);
    }
}

Issued::~Issued() {
    if (observed_) {
        gCore.Tell([this](Observer& observer) { observer.After(*observed_); });
    }
}

std::byte* Issued::Operand(size_t index) const {
    const Footprint& operand = operands_[index];
    auto* start = const_cast<std::byte*>(operand.Start());
    return operand.tensor.isLocal ? start : PastCache(start);
}

void OrderPipes(const char* name, Pipe from, Pipe to, SourceLine at) {
    if (gCore.observers.empty() && !gCore.pipes.IsHeld(from) && !gCore.pipes.IsHeld(to)) {
        Enter(at);
        OrderGmAccesses();
        return;  // The flag would go up and down at once, unseen.
    }
    const PipeFlag flag{from, to, PipeFlag::kLibraryId};
    IssueSync(name, from, {Ordering::Kind::Set, flag}, at);
    IssueSync(name, to, {Ordering::Kind::Wait, flag}, at);
}

void IssueBarrier(const char* name, Pipe pipe, SourceLine at) {
    if (gCore.observers.empty()) {
        Enter(at);
        OrderGmAccesses();
        return;  // Calls run in program order, so only an observer sees it.
    }
    IssueSync(name, pipe, {Ordering::Kind::Barrier}, at);
}

void IssueBarrierAll(const char* name, SourceLine at) {
    IssueSync(name, Pipe::S, {Ordering::Kind::BarrierAll}, at);
}

void IssueSignal(const char* name, Pipe pipe, SourceLine at) {
    IssueSync(name, pipe, {Ordering::Kind::Signal}, at);
}

void IssueFlag(const char* name, const Ordering& ordering, SourceLine at) {
    Enter(at);
    const PipeFlag& flag = ordering.flag;
    const bool sets = ordering.kind == Ordering::Kind::Set;
    if (!HasPipe(gCore.id.kind, flag.from) || !HasPipe(gCore.id.kind, flag.to)) {
        return;
    }
    if (flag.from != flag.to) {
        IssueSync(name, sets ? flag.from : flag.to, ordering, at);
    } else if (sets) {
        IssueBarrier(name, flag.from, at);  // A pipe's flag to itself is a barrier, and its wait is nothing.
    }
}

}  // namespace cubegroup::detail
