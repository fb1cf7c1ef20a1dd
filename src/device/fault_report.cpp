#include "device/fault_report.h"

#include <algorithm>
#include <cstring>

#include "base/literals.h"
#include "base/names.h"
#include "report/corrupted_state.h"
#include "report/findings.h"
#include "report/symbols.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kMostOtherFaults = 4;
constexpr size_t kMostFrames = 24;

/// A damaged pointer may still lead to some other constant.
bool IsRuleName(std::string_view name) {
    return !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == std::string_view::npos;
}

void LocateByStack(const CoreRecord& record, Report& report) {
    ResolvedStack stack = Resolve(record.stack);
    report.location = stack.userLine;
    report.backtrace = std::move(stack.frames);
    if (report.backtrace.size() > kMostFrames) {
        report.backtrace.resize(kMostFrames);
        report.notes.emplace_back("the stack goes deeper than this");
    }
    if (report.location.file.empty()) {
        report.notes.emplace_back("compile with -g, which works with any -O level, to get source lines");
        if (record.at.file != nullptr) {
            report.notes.push_back("the core's last Ascend C call was at " + ToString(record.at));
        }
    }
}

Report ReportOf(const CoreRecord& record, int slot) {
    const FaultRecord& fault = record.fault;
    const std::string_view name = LiteralAt(fault.rule.name);
    RequireIntact(IsRuleName(name), "a core's record of its fault");
    const CodeSite here = CopyOnce(fault.here);
    Report report = ReportFrom(name, slot, here, CopyOnce(fault.there),
                               {fault.text.data(), strnlen(fault.text.data(), fault.text.size())});
    if (here == CodeSite{} && (name == rule::kCoreCrashed.name || name == rule::kOutOfBounds.name)) {
        LocateByStack(record, report);
    }
    return report;
}

}  // namespace

Report ReportRecordedFaults(const RecordTable& records, const std::vector<int>& slots) {
    // Faults with one rule and one line, in the order of their first. Each speaks through its lowest core, so that the
    // text does not depend on the schedule.
    std::vector<std::pair<uint32_t, Report>> kinds;
    for (const int slot : slots) {
        const CoreRecord& record = records.cores.at(static_cast<size_t>(slot));
        const uint32_t order = record.fault.order.load(std::memory_order_acquire);
        if (order == 0) {
            continue;
        }
        Report report = ReportOf(record, slot);
        const auto like = std::find_if(kinds.begin(), kinds.end(), [&](const auto& kind) {
            return kind.second.rule == report.rule && kind.second.location == report.location;
        });
        if (like == kinds.end()) {
            kinds.emplace_back(order, std::move(report));
        } else {
            like->first = std::min(like->first, order);
            like->second.cores.push_back(CoreAt(slot));
        }
    }
    RequireIntact(!kinds.empty(), "a core's record of its fault");
    std::sort(kinds.begin(), kinds.end(), [](const auto& one, const auto& other) { return one.first < other.first; });
    Report first = std::move(kinds.at(0).second);
    for (size_t index = 1; index < std::min(kinds.size(), kMostOtherFaults + 1); ++index) {
        const Report& later = kinds[index].second;
        first.notes.push_back(fmt::format(
            "later, {}{}", later.message,
            later.location.file.empty() ? "" : fmt::format(" ({}:{})", later.location.file, later.location.line)));
    }
    return first;
}

Report ReportSilentDeath(const RecordTable& records, int slot, const std::string& cause) {
    Report report;
    report.rule = rule::kCoreCrashed.name;
    report.cores = {CoreAt(slot)};
    report.message = ToString(CoreAt(slot)) + " " + cause;
    report.location = ToLocation(records.cores.at(static_cast<size_t>(slot)).at);
    if (!report.location.file.empty()) {
        report.notes.emplace_back("the line is that of the core's last Ascend C call");
    }
    if (cause.find("SIGKILL") != std::string::npos) {
        report.notes.emplace_back("if no one sent that signal, the host may have run out of memory");
    }
    return report;
}

Report ReportCorruptedState(const char* part, SourceLine launchedAt) {
    Report report;
    report.rule = rule::kCorruptedState.name;
    report.message = fmt::format("a core of this launch wrote over {}, which is cubegroup's own memory", part);
    report.location = ToLocation(launchedAt);
    report.notes = {"look for a store through a pointer that was never set, or with an index far out of range"};
    return report;
}

}  // namespace cubegroup::detail
