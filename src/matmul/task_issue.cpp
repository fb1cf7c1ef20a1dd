#include "matmul/task_issue.h"

#include <optional>

#include "core/instruction.h"
#include "matmul/cube_service.h"
#include "matmul/operand_copies.h"
#include "matmul/task_profile.h"
#include "profile/core_profile.h"
#include "report/findings.h"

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
    compute(plan.task);
}

/// Whether `data-race` would compare the result with what other cores write to the same bytes.
bool HasComparedResult(const PlannedTask& plan) {
    return Checks(CheckedRule::DataRace) && plan.task.stores && plan.result.InStore() == Store::Gm &&
           plan.result.access == Access::Write;
}

/// The same as a copy out of L0C, whose data is in GM when the instruction ends. The checker holds locks around such a
/// copy, so the multiplication comes first and alone.
template <class Compute>
void WriteComparedResult(const char* call, PlannedTask& plan, SourceLine at, Compute compute) {
    CubeTask& task = plan.task;
    if (task.multiplies) {
        task.owner = nullptr;  // A tile that Iterate holds must stay.
        task.stores = false;
        compute(task);
        task.multiplies = false;
        task.stores = true;
    }
    task.continues = true;
    const std::array operands{plan.result, Footprint{.tensor = LocalSpan{.position = AscendC::TPosition::CO1}}};
    const MatmulStep step(call, Pipe::Fix, operands, at);
    task.c.origin = step.Operand(0);
    compute(task);
}

}  // namespace

void RunOnAic(const char* call, PlannedTask& plan, SourceLine at) {
    at = WithoutAutoSync(at);
    ProfileTask(call, plan, at);
    const UnprofiledScope asProduct;
    ReadInputs(call, Pipe::Mte2, plan, at, [](Store store) { return store == Store::Gm; });
    OrderPipes(call, Pipe::Mte2, Pipe::Mte1, at);
    ReadInputs(call, Pipe::Mte1, plan, at, [](Store store) { return store != Store::Gm; });
    OrderPipes(call, Pipe::Mte1, Pipe::M, at);
    if (plan.task.stores && plan.result.InStore() == Store::L0c) {
        WriteResult(call, Pipe::M, plan, at, Execute);  // The kernel orders M and FIX itself.
        return;
    }
    OrderPipes(call, Pipe::Fix, Pipe::M, at);  // The last result must have left L0C.
    if (!plan.task.stores) {
        const MatmulStep multiplication(call, Pipe::M, {}, at);
        Execute(plan.task);
        return;
    }
    OrderPipes(call, Pipe::M, Pipe::Fix, at);
    if (HasComparedResult(plan)) {
        WriteComparedResult(call, plan, at, Execute);
    } else {
        WriteResult(call, Pipe::Fix, plan, at, Execute);
    }
}

void IssueRequest(const char* call, SourceLine at) {
    if (gProfile != nullptr) {
        gProfile->NoteRequest(call, at);
    }
    const UnprofiledScope asRequest;
    OrderPipes(call, Pipe::Mte3, Pipe::Fix, at);
    IssueBarrier(call, Pipe::Fix, at);  // An AIC serves one request at a time.
}

void RequestFromAiv(const char* call, PlannedTask& plan, RequestMode mode, SourceLine at) {
    at = WithoutAutoSync(at);
    if (mode.posts) {
        IssueRequest(call, at);
    }
    ProfileTask(call, plan, at);
    for (const MatmulInput input : {kMatrixA, kMatrixB, kBiasRow, kScaleRow}) {
        if (const Footprint& operand = plan.inputs[input]; operand.InStore() == Store::Ub) {
            plan.task.inputs[input].origin = StageCopy(plan.copies[input], input, operand);
        }
    }
    ReadInputs(call, Pipe::Fix, plan, at, [](Store store) { return store != Store::Ub; });
    if (plan.result.InStore() == Store::Ub) {
        // On the chip the AIC writes to GM, and the AIV then copies that in.
        OrderPipes(call, Pipe::Fix, Pipe::S, at);
        WriteResult(call, Pipe::Mte2, plan, at, [](const CubeTask& task) { PostCubeTask(task, true); });
        if (mode.holdsV) {
            OrderPipes(call, Pipe::Mte2, Pipe::V, at);
        }
        return;
    }
    const auto post = [=](const CubeTask& task) { PostCubeTask(task, mode.waits); };
    // A seeded schedule runs one core at a time, so an AIV may not wait for its AIC with a lock held.
    if (mode.waits && HasComparedResult(plan) && !gWaiter.IsSeeded()) {
        WriteComparedResult(call, plan, at, post);
    } else {
        WriteResult(call, Pipe::Fix, plan, at, post);
    }
    if (mode.waits) {
        OrderPipes(call, Pipe::Fix, Pipe::S, at);
    }
}

void AwaitAic(const char* call, SourceLine at) {
    AwaitCubeTasks();
    OrderPipes(call, Pipe::Fix, Pipe::S, WithoutAutoSync(at));
}

}  // namespace cubegroup::detail
