#include "rules/pipe_race_report.h"

#include "core/core.h"
#include "report/findings.h"
#include "rules/core_rules.h"

namespace cubegroup::detail {
namespace {

bool IsMatmulOfAic(Pipe pipe) {
    return pipe == Pipe::Fix && !gCore.IsAic();
}

/// "DataCopy on MTE2".
std::string NameOfUser(const PipeConflict::Side& side) {
    if (IsMatmulOfAic(side.pipe)) {
        return "a matmul on its AIC";
    }
    if (side.site.name == nullptr) {
        return side.writes ? "a scalar store on S" : "a scalar load on S";
    }
    return fmt::format("{} on {}", side.site.name, NameOf(side.pipe));
}

std::string Remedy(Pipe from, Pipe to) {
    if (IsMatmulOfAic(from)) {
        return "wait for the matmul first, with WaitIterateAll or a synchronous call";
    }
    if (IsMatmulOfAic(to)) {
        to = Pipe::Mte3;  // Its request is posted there.
    }
    if (from == Pipe::M && to == Pipe::M) {
        return "put PipeBarrier<PIPE_M>() between them: a product of fewer than 10 fractals needs it";
    }
    if (from == to) {
        return fmt::format("put PipeBarrier<PIPE_{}>() between them: a pipe may finish its calls out of order",
                           NameOf(from));
    }
    if (!gCore.chip->HasEvent(from, to)) {
        return "put PipeBarrier<PIPE_ALL>() between them";
    }
    return fmt::format(
        "put SetFlag<HardEvent::{0}_{1}> after the first and WaitFlag<HardEvent::{0}_{1}> before the second",
        NameOf(from), NameOf(to));
}

}  // namespace

bool CanAutoSync(Pipe one, Pipe other) {
    if (gCore.IsAic() || IsMatmulOfAic(one) || IsMatmulOfAic(other)) {
        return false;
    }
    return one == Pipe::S || other == Pipe::S || (one == Pipe::V && other == Pipe::V);
}

void ReportPipeRace(const PipeConflict& conflict) {
    const auto& [earlier, later, start, bytes] = conflict;
    if (!Checks(CheckedRule::PipeRace) || CountAgain(CheckedRule::PipeRace, later.site.code)) {
        return;
    }
    FlagBetween(CheckedRule::PipeRace, later.site.code, earlier.site.code,
                "{} data by {} while {} ({}) may still be {} it\nthe data is {}\n{}{}{}",
                later.writes ? "writes" : "reads", NameOfUser(later), NameOfUser(earlier), kThere,
                earlier.writes ? "writing" : "reading", DescribeData(start, bytes), Remedy(earlier.pipe, later.pipe),
                CanAutoSync(earlier.pipe, later.pipe)
                    ? "\nthe vendor's compiler adds that only with --cce-auto-sync on, and not for raw pointers, the C "
                      "API or GlobalTensor::SetValue"
                    : "",
                AllocationNote(start));
}

void ReportReordering(const PipeConflict& conflict) {
    const auto& [earlier, later, start, bytes] = conflict;
    FlagBetween(CheckedRule::FlagOrder, later.site.code, earlier.site.code,
                "issues {} behind a wait whose set comes later, so the chip runs it after {} ({})\nboth use {}\n"
                "cubegroup runs calls in program order, so its result differs; write the calls in the order in which "
                "they should run",
                NameOfUser(later), NameOfUser(earlier), kThere, DescribeData(start, bytes));
}

}  // namespace cubegroup::detail
