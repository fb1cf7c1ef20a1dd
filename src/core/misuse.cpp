#include "core/core.h"
#include "cubegroup/core/checked_calls.h"
#include "report/findings.h"

namespace cubegroup::detail {

void FlagMisuse(Misuse misuse, SourceLine at) {
    if (!gCore.checked) {
        return;
    }
    switch (misuse) {
        case Misuse::GlobalReinterpretCast:
            if (gCore.chip->arch == Arch::Ascend910B) {
                FlagBetween(
                    CheckedRule::NotOnChip, {at}, {},
                    "calls GlobalTensor::ReinterpretCast, which arch 2201 lacks\ncall SetGlobalBuffer on a tensor "
                    "of the other type");
            }
            break;
        case Misuse::FreeOfConstant:
            FlagBetween(CheckedRule::NotOnChip, {at}, {},
                        "passes FreeTensor a constant or a temporary\nthe vendor's toolkit takes only a variable");
            break;
        case Misuse::PostOfConstant:
            FlagBetween(CheckedRule::NotOnChip, {at}, {},
                        "passes PostMessage a constant or a temporary\nthe vendor's toolkit takes only a variable");
            break;
        case Misuse::SizeNeverGiven:
            FlagBetween(CheckedRule::InvalidOperandWarning, {at}, {},
                        "calls GetSize on a GlobalTensor that was given no size, and gets 0\npass the number of "
                        "elements to SetGlobalBuffer");
            break;
    }
}

}  // namespace cubegroup::detail
