#pragma once

#include <memory>

#include "core/observer.h"

namespace cubegroup::detail {

/// Adds the rules on vector calls to a checked core's observers.
void AttachVectorRules();

/// `operand-overlap` and `bank-conflict`.
std::unique_ptr<Observer> MakeOperandLayoutRule();
std::unique_ptr<Observer> MakeNonFiniteAdvice();

}  // namespace cubegroup::detail
