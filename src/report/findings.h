// What the rules of a checked build find. An error ends the launch like any fault. Warnings and advice are counted in
// shared memory, and the host folds them when the launch ends.
#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cubegroup/report/report.h"
#include "report/core_record.h"

namespace cubegroup::detail {

/// Which of kCheckedRules apply, and how gravely.
struct CheckPolicy {
    std::bitset<kCheckedRules.size()> enabled;  ///< In a plain build, only `flag-order` and `check-incomplete`.
    bool fatalWarnings = false;

    bool Has(CheckedRule rule) const { return enabled[static_cast<size_t>(rule)]; }

    /// `disabled` has names with commas between them. Throws UsageError for one that is not a checked rule's.
    static CheckPolicy Make(bool checked, bool advises, bool fatalWarnings, std::string_view disabled);
};

struct Finding {
    CheckedRule rule;
    uint32_t count;
    CodeSite here;
    CodeSite there;
    std::array<char, 896> text;
};

/// Written by its core alone. Zero is its initial state.
struct CoreFindings {
    uint32_t launch;  ///< The rest is about this launch.
    uint32_t count;   ///< Of its warnings and advice.
    /// An error that the core would withdraw if it turned out to be polling. If the core fails first, this is why.
    Finding held;
    uint64_t dropped;  ///< Findings for which it had no room.
    CodeSite firstDropped;
};

using FindingTable = std::array<CoreFindings, kCoreSlots>;

/// The room for each core's warnings and advice, one for each rule and site. It is apart from the table, because a
/// plain build has few rules, and may have little address space.
class FindingRooms {
public:
    static constexpr size_t BytesFor(bool checked) { return kCoreSlots * CapacityFor(checked) * sizeof(Finding); }

    /// `memory` is shared, and has BytesFor(checked).
    FindingRooms(std::byte* memory, bool checked)
        : all_(reinterpret_cast<Finding*>(memory)), capacity_(CapacityFor(checked)) {}

    std::span<Finding> Of(int slot) const { return {all_ + static_cast<size_t>(slot) * capacity_, capacity_}; }

private:
    static constexpr size_t CapacityFor(bool checked) { return checked ? 1024 : 16; }

    Finding* all_;
    size_t capacity_;
};

/// In a core's process.
extern CheckPolicy gCheckPolicy;
extern CoreFindings* gFindings;
extern std::span<Finding> gFindingRoom;

inline bool Checks(CheckedRule rule) {
    return gCheckPolicy.Has(rule);
}

/// A core: forgets what it found in the last launch.
void BeginFindings(uint32_t launch);

/// In a text, stands for the line of `there`.
inline constexpr std::string_view kThere = "<there>";

/// Stands in a text for the line of any other site. Only the host reads debug information, so it fills the line in. A
/// note that ends with a site whose line is unknown is left out.
std::string Mention(const CodeSite& site);

Finding MakeFinding(CheckedRule rule, const CodeSite& here, const CodeSite& there, std::string_view text);

/// Counts one more of a finding that is known. False if it is new.
bool CountAgain(CheckedRule rule, const CodeSite& here);

/// Does not return from an error.
void Submit(const Finding& finding);

/// Reports that the rule is broken, if it applies. The text is as for Fault.
template <class... Args>
void FlagBetween(CheckedRule rule, const CodeSite& here, const CodeSite& there, fmt::format_string<Args...> format,
                 Args&&... args) {
    if (Checks(rule) && !CountAgain(rule, here)) {
        Submit(MakeFinding(rule, here, there, fmt::format(format, std::forward<Args>(args)...)));
    }
}

/// The same, at the current call.
template <class... Args>
void Flag(CheckedRule rule, fmt::format_string<Args...> format, Args&&... args) {
    if (Checks(rule)) [[unlikely]] {
        FlagBetween(rule, {gRecord->at}, {}, format, std::forward<Args>(args)...);
    }
}

/// The host: a core's text as a report.
Report ReportFrom(std::string_view rule, int slot, const CodeSite& here, const CodeSite& there, std::string text);

/// The host: the launch's warnings and advice, one for each rule and source line. This and the next throw
/// CorruptedState.
std::vector<Report> FoldFindings(const FindingTable& table, const FindingRooms& rooms, const std::vector<int>& slots,
                                 uint32_t launch);

/// The host: the error that one of a failed launch's cores held, with the failure as its note.
std::optional<Report> CauseOf(const Report& failure, const FindingTable& table, uint32_t launch);

}  // namespace cubegroup::detail
