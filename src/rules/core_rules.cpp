#include "rules/core_rules.h"

#include "core/core.h"
#include "report/findings.h"

namespace cubegroup::detail {

void AttachCoreRules() {
    gCore.observers.push_back(MakeAlignmentRule());
    if (Checks(CheckedRule::SmallTransfer) || Checks(CheckedRule::GmAlignment)) {
        gCore.observers.push_back(MakeTransferAdvice());
    }
}

}  // namespace cubegroup::detail
