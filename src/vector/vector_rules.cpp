#include "vector/vector_rules.h"

#include "core/core.h"
#include "report/findings.h"

namespace cubegroup::detail {

void AttachVectorRules() {
    gCore.observers.push_back(MakeOperandLayoutRule());
    if (Checks(CheckedRule::NonFinite)) {
        gCore.observers.push_back(MakeNonFiniteAdvice());
    }
}

}  // namespace cubegroup::detail
