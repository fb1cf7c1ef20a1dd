#include "matmul/task_issue.h"

#include <optional>

#include "core/instruction.h"
#include "matmul/cube_service.h"
#include "matmul/operand_copies.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

/// One instruction of a matmul. The observers may take long over a large operand, which is no stall.
class MatmulStep {
public:
    MatmulStep(const char* call, Pipe pipe, std::span<const Footprint> operands, SourceLine at) {
        const LongWork observing;
        issued_.emplace(Instruction{call, Family::Cube, pipe, at, operands});
    }

    std::byte* Operand(size_t index) const { return issued_->Operand(index); }

private:
    std::optional<Issued> issued_;
};

/// Issues the reads of those inputs whose store is `chosen`, and gives the task their addresses.
template <class Choice>
void ReadInputs(const char* call, Pipe pipe, PlannedTask& plan, SourceLine at, Choice chosen) {
    for (size_t input = 0; input < kMatmulInputs; ++input) {
        if (const Footprint& operand = plan.inputs[input]; !operand.Empty() && chosen(operand.InStore())) {
            plan.task.inputs[input].origin = MatmulStep(call, pipe, {&operand, 1}, at).Operand(0);
        }
    }
}

/// Issues the write of the result, and calls `compute` inside it.
template <class Compute>
void WriteResult(const char* call, Pipe pipe, PlannedTask& plan, SourceLine at, Compute compute) {
    const MatmulStep step(call, pipe, {&plan.result, 1}, at);
    plan.task.c.origin = step.Operand(0);
    compute();
}

}  // namespace

void RunOnAic(const char* call, PlannedTask& plan, SourceLine at) {
    at = WithoutAutoSync(at);
    ReadInputs(call, Pipe::Mte2, plan, at, [](Store store) { return store == Store::Gm; });
    OrderPipes(call, Pipe::Mte2, Pipe::Mte1, at);
    ReadInputs(call, Pipe::Mte1, plan, at, [](Store store) { return store != Store::Gm; });
    OrderPipes(call, Pipe::Mte1, Pipe::M, at);
    OrderPipes(call, Pipe::Fix, Pipe::M, at);  // The last result must have left L0C.
    if (!plan.task.stores) {
        const MatmulStep multiplication(call, Pipe::M, {}, at);
        Execute(plan.task);
        return;
    }
    OrderPipes(call, Pipe::M, Pipe::Fix, at);
    WriteResult(call, Pipe::Fix, plan, at, [&] { Execute(plan.task); });
}

void IssueRequest(const char* call, SourceLine at) {
    OrderPipes(call, Pipe::Mte3, Pipe::Fix, at);
    IssueBarrier(call, Pipe::Fix, at);  // An AIC serves one request at a time.
}

void RequestFromAiv(const char* call, PlannedTask& plan, RequestMode mode, SourceLine at) {
    at = WithoutAutoSync(at);
    if (mode.posts) {
        IssueRequest(call, at);
    }
    for (const MatmulInput input : {kMatrixA, kMatrixB, kBiasRow, kScaleRow}) {
        if (const Footprint& operand = plan.inputs[input]; operand.InStore() == Store::Ub) {
            plan.task.inputs[input].origin = StageCopy(plan.copies[input], input, operand);
        }
    }
    ReadInputs(call, Pipe::Fix, plan, at, [](Store store) { return store != Store::Ub; });
    if (plan.result.InStore() == Store::Ub) {
        // On the chip the AIC writes to GM, and the AIV then copies that in.
        OrderPipes(call, Pipe::Fix, Pipe::S, at);
        WriteResult(call, Pipe::Mte2, plan, at, [&] { PostCubeTask(plan.task, true); });
        if (mode.holdsV) {
            OrderPipes(call, Pipe::Mte2, Pipe::V, at);
        }
        return;
    }
    WriteResult(call, Pipe::Fix, plan, at, [&] { PostCubeTask(plan.task, mode.waits); });
    if (mode.waits) {
        OrderPipes(call, Pipe::Fix, Pipe::S, at);
    }
}

void AwaitAic(const char* call, SourceLine at) {
    AwaitCubeTasks();
    OrderPipes(call, Pipe::Fix, Pipe::S, WithoutAutoSync(at));
}

}  // namespace cubegroup::detail
