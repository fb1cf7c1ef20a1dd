// `not-on-chip` for what one kind of core lacks: the other kind's work, its stores, and a route between two stores.
#include "core/core.h"
#include "report/findings.h"
#include "rules/core_rules.h"

namespace cubegroup::detail {
namespace {

/// Why no AIV runs the code that this AIC is running; null if one may, as in a mixed kernel.
const char* WhyAicAlone() {
    if (gCore.servesGroup) {
        return "a callback";
    }
    return gCore.shape.aivs == 0 ? "a kernel that has only AICs" : nullptr;
}

class ChipLimitsRule final : public Observer {
public:
    void Skip(const char* name, SourceLine at) override {
        if (const char* where = gCore.IsAic() ? WhyAicAlone() : nullptr) {
            FlagBetween(
                CheckedRule::NotOnChip, {at}, {},
                "calls {} in {}, where it does nothing\nan AIC has no UB and no vector unit; do this work on an "
                "AIV, in a mixed kernel",
                name, where);
        } else if (!gCore.IsAic() && gCore.shape.aics == 0) {
            FlagBetween(CheckedRule::NotOnChip, {at}, {},
                        "calls {} in a kernel that has only AIVs, where it does nothing\nthe cube is the AIC's; make "
                        "the kernel a cube or a mixed one",
                        name);
        }
    }

    void Before(const Instruction& instruction) override {
        if (instruction.family == Family::Copy && !instruction.operands[0].Writes()) {
            JudgeRoute(instruction.name, instruction.operands[0].InStore(), instruction.operands[1].InStore());
        }
    }

    void BeforeScalar(const ScalarAccess& access) override {
        const std::optional<LocalAddress> place = gCore.memory.Find(access.address);
        if (!place) {
            return;
        }
        if (place->store != Store::Ub) {
            FlagBetween(CheckedRule::NotOnChip, access.site, {},
                        "makes a scalar access to {}\nthe scalar unit reaches only GM and UB; use DataCopy",
                        NameOf(place->store));
        } else if (const char* where = gCore.IsAic() ? WhyAicAlone() : nullptr) {
            FlagBetween(CheckedRule::NotOnChip, access.site, {},
                        "makes a scalar access to UB in {}\nan AIC has no UB; keep the value in a variable or in GM",
                        where);
        }
    }

private:
    static void JudgeRoute(const char* name, Store from, Store to) {
        if (!gCore.chip->FindRoute(from, to, gCore.id.kind)) {
            Flag(CheckedRule::NotOnChip, "calls {} from {} to {}, and on arch {} an {} has no such copy{}", name,
                 NameOf(from), NameOf(to), static_cast<int>(gCore.chip->arch), gCore.IsAic() ? "AIC" : "AIV",
                 gCore.IsAic() ? ""
                               : "\nL1 and the cube's buffers are the AIC's; guard the code with `if ASCEND_IS_AIC`");
        } else if (to == Store::L1 && gCore.shape.aics == 0) {
            Flag(CheckedRule::NotOnChip,
                 "calls {} to L1 in a kernel that has only AIVs\nL1 is the AIC's; make the kernel a mixed one", name);
        }
    }
};

}  // namespace

std::unique_ptr<Observer> MakeChipLimitsRule() {
    return std::make_unique<ChipLimitsRule>();
}

}  // namespace cubegroup::detail
