// The rules on copies and matmul tiles, which bypass the data cache.
#pragma once

#include <optional>
#include <vector>

#include "check/equal_writes.h"
#include "check/signal_coverage.h"
#include "report/rule.h"

namespace cubegroup::detail {

class TransferRules {
public:
    TransferRules(History& history, Shadow& shadow, SignalCoverage& coverage, PageLocks& writeLocks)
        : history_(history), shadow_(shadow), coverage_(coverage), equalWrites_(writeLocks) {}

    /// Before the work, for an operand in GM: checks it against the shadow's records, and leaves its own.
    void Begin(const Instruction& instruction, const Footprint& operand);
    /// After the work.
    void End(const Instruction& instruction);

private:
    /// One operand, and what has been found about it.
    struct Transfer {
        Stamp stamp{};
        AccessRecord::Kind kind = AccessRecord::Read;
        Pipe pipe = Pipe::S;
        const char* role = "";
        bool comparesValues = false;

        std::optional<std::pair<CheckedRule, Conflict>> error{};
        std::optional<Conflict> unfinished{};  ///< With an access that its core's signal does not cover.
        std::optional<size_t> crowdedLine{};

        const char* Verb() const;
    };

    void Visit(Transfer& transfer, const PagePart& part);
    void JudgeOrdered(Transfer& transfer, const Conflict& conflict);
    void JudgeUnordered(Transfer& transfer, Conflict conflict, ByteMask ownBytes);
    void JudgeRaces(Transfer& transfer, PageShadow& page, const PagePart& part);
    bool Replaces(const Transfer& transfer, const AccessRecord& record, bool ordered) const;
    void NoteError(Transfer& transfer, CheckedRule rule, const Conflict& conflict) const;
    void Report(const Transfer& transfer) const;
    void ReportError(const Transfer& transfer, CheckedRule rule, const Conflict& conflict) const;
    void JoinPolledWrites(const Footprint& operand);

    History& history_;
    Shadow& shadow_;
    SignalCoverage& coverage_;
    EqualWrites equalWrites_;
    std::optional<Transfer> comparing_;  ///< The write that holds `equalWrites_`.
    bool mayBePolled_ = false;           ///< The current instruction has a small write.

    // Kept only for their memory.
    std::vector<PagePart> parts_;
    std::vector<Conflict> races_;
    std::vector<Stamp> polled_;
};

}  // namespace cubegroup::detail
