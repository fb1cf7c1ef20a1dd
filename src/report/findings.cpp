#include "report/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <sstream>

#include "base/names.h"
#include "report/corrupted_state.h"
#include "report/symbols.h"

namespace cubegroup::detail {
namespace {

const CheckedRuleInfo& InfoOf(CheckedRule rule) {
    return kCheckedRules.at(static_cast<size_t>(rule));
}

Report ReportOfFinding(const Finding& shared, int slot) {
    const Finding finding = CopyOnce(shared);
    RequireIntact(static_cast<size_t>(finding.rule) < kCheckedRules.size() && finding.count > 0, "a core's findings");
    Report report = ReportFrom(InfoOf(finding.rule).rule.name, slot, finding.here, finding.there,
                               {finding.text.data(), strnlen(finding.text.data(), finding.text.size())});
    report.severity = InfoOf(finding.rule).severity;
    return report;
}

Report ReportOfDropped(const CoreFindings& core, int slot) {
    const std::string text = fmt::format(
        "has more findings than it can keep: {} are not shown, and this is the line of the first\nmend those that are "
        "shown, or turn their rules off",
        core.dropped);
    return ReportOfFinding(MakeFinding(CheckedRule::CheckIncomplete, core.firstDropped, {}, text), slot);
}

constexpr std::string_view kMentionStart = "<calls ";

/// Replaces each Mention of return addresses with its line.
void ResolveMentions(std::string& text) {
    for (size_t start = 0; (start = text.find(kMentionStart, start)) != std::string::npos;) {
        const size_t end = std::min(text.find('>', start), text.size() - 1) + 1;
        CodeSite site;
        std::istringstream addresses(text.substr(start + kMentionStart.size()));
        for (uintptr_t& address : site.returns) {
            addresses >> std::hex >> address;
        }
        const Location location = Locate(site);
        const size_t noteStart = text.rfind('\n', start);
        if (!location.file.empty()) {
            text.replace(start, end - start, fmt::format("{}:{}", location.file, location.line));
        } else if (noteStart != std::string::npos && (end == text.size() || text[end] == '\n')) {
            text.erase(noteStart, end - noteStart);
            start = noteStart;
        } else {
            text.replace(start, end - start, "an unknown line");
        }
    }
}

/// Throws UsageError if there are none.
std::bitset<kCheckedRules.size()> EntriesNamed(const std::string& name) {
    std::bitset<kCheckedRules.size()> entries;
    std::set<std::string_view> known;
    for (size_t index = 0; index < kCheckedRules.size(); ++index) {
        entries[index] = name == kCheckedRules[index].rule.name;
        known.insert(kCheckedRules[index].rule.name);
    }
    if (entries.none()) {
        throw UsageError(
            fmt::format("'{}' is not a rule that can be turned off; those are {}", name, fmt::join(known, ", ")));
    }
    return entries;
}

}  // namespace

CheckPolicy gCheckPolicy;
CoreFindings* gFindings = nullptr;
std::span<Finding> gFindingRoom;

CheckPolicy CheckPolicy::Make(bool checked, bool advises, bool fatalWarnings, std::string_view disabled) {
    std::string names = Lowered(disabled);
    std::replace(names.begin(), names.end(), ',', ' ');
    CheckPolicy policy{{}, fatalWarnings};
    for (size_t index = 0; index < kCheckedRules.size(); ++index) {
        policy.enabled[index] = checked && (advises || kCheckedRules[index].severity != Severity::Advice);
    }
    policy.enabled.set(static_cast<size_t>(CheckedRule::FlagOrder));
    policy.enabled.set(static_cast<size_t>(CheckedRule::CheckIncomplete));
    std::istringstream words(names);
    for (std::string name; words >> name;) {
        policy.enabled &= ~EntriesNamed(name);
    }
    return policy;
}

void BeginFindings(uint32_t launch) {
    gFindings->launch = launch;
    gFindings->count = 0;
    gFindings->held.count = 0;
    gFindings->dropped = 0;
}

std::string Mention(const CodeSite& site) {
    if (site.returns[0] == 0) {
        return ToString(site.at);
    }
    return fmt::format("{}{:x}>", kMentionStart, fmt::join(site.returns, " "));
}

Finding MakeFinding(CheckedRule rule, const CodeSite& here, const CodeSite& there, std::string_view text) {
    Finding finding{rule, 1, here, there, {}};
    text.copy(finding.text.data(), finding.text.size() - 1);
    return finding;
}

bool CountAgain(CheckedRule rule, const CodeSite& here) {
    for (Finding& known : gFindingRoom.first(std::min<size_t>(gFindings->count, gFindingRoom.size()))) {
        if (known.rule == rule && known.here == here) {
            known.count = std::max(known.count, known.count + 1);  // It stops at the largest value.
            return true;
        }
    }
    return false;
}

void Submit(const Finding& finding) {
    const CheckedRuleInfo& info = InfoOf(finding.rule);
    if (info.severity == Severity::Error || (info.severity == Severity::Warning && gCheckPolicy.fatalWarnings)) {
        gRecord->fault.there = finding.there;
        RaiseFault(info.rule, finding.here, finding.text.data());
    }
    // Advice may fill only half of the room, so that it never crowds a warning out.
    if (gFindings->count < gFindingRoom.size() / (info.severity == Severity::Advice ? 2 : 1)) {
        gFindingRoom[gFindings->count] = finding;
        ++gFindings->count;
    } else if (Checks(CheckedRule::CheckIncomplete) && ++gFindings->dropped == 1) {
        gFindings->firstDropped = finding.here;
    }
}

Report ReportFrom(std::string_view rule, int slot, const CodeSite& here, const CodeSite& there, std::string text) {
    Report report;
    report.rule = rule;
    report.cores = {CoreAt(slot)};
    report.location = Locate(here);
    if (const size_t mark = text.find(kThere); mark != std::string::npos) {
        const Location other = Locate(there);
        if (other.file.empty()) {
            text.replace(mark, kThere.size(), "an unknown line");
        } else {
            text.replace(mark, kThere.size(), fmt::format("{}:{}", other.file, other.line));
            report.related = {other};
        }
    }
    ResolveMentions(text);
    std::istringstream lines(text);
    std::getline(lines, report.message);
    report.message = fmt::format("{} {}", ToString(CoreAt(slot)), report.message);
    for (std::string note; std::getline(lines, note);) {
        report.notes.push_back(note);
    }
    return report;
}

std::vector<Report> FoldFindings(const FindingTable& table, const FindingRooms& rooms, const std::vector<int>& slots,
                                 uint32_t launch) {
    std::map<std::tuple<std::string, int, std::string>, std::pair<Report, uint64_t>> byLine;
    const auto add = [&byLine](const Report& report, uint64_t times) {
        auto& [folded, count] =
            byLine.try_emplace({report.location.file, report.location.line, report.rule}, report, 0).first->second;
        count += times;
        if (folded.cores.back() != report.cores.front()) {
            folded.cores.push_back(report.cores.front());
        }
    };
    for (const int slot : slots) {
        const CoreFindings& core = table.at(static_cast<size_t>(slot));
        if (core.launch != launch) {
            continue;
        }
        const std::span<Finding> room = rooms.Of(slot);
        const uint32_t count = CopyOnce(core.count);
        RequireIntact(count <= room.size(), "a core's findings");
        for (const Finding& finding : room.first(count)) {
            add(ReportOfFinding(finding, slot), finding.count);
        }
        if (core.dropped > 0) {
            add(ReportOfDropped(core, slot), 1);
        }
    }
    std::vector<Report> reports;
    for (auto& [key, entry] : byLine) {
        auto& [report, count] = entry;
        if (count > 1) {
            report.notes.push_back(fmt::format("{} times in this launch, on {}", count, ListCores(report.cores)));
        }
        reports.push_back(std::move(report));
    }
    return reports;
}

std::optional<Report> CauseOf(const Report& failure, const FindingTable& table, uint32_t launch) {
    for (const CoreId core : failure.cores) {
        const CoreFindings& findings = table.at(static_cast<size_t>(SlotOf(core)));
        if (findings.launch == launch && findings.held.count > 0) {
            Report cause = ReportOfFinding(findings.held, SlotOf(core));
            cause.notes.push_back(fmt::format("later, {} ({}:{}) [{}]", failure.message, failure.location.file,
                                              failure.location.line, failure.rule));
            return cause;
        }
    }
    return std::nullopt;
}

}  // namespace cubegroup::detail
