// A core's slot is its index in every per-core table: AICs first, then AIVs.
#pragma once

#include "cubegroup/base/chip.h"
#include "cubegroup/base/core_id.h"

namespace cubegroup::detail {

inline constexpr int kCoreSlots = kMaxAic + kMaxAiv;

constexpr int AicSlot(int index) {
    return index;
}

constexpr int AivSlot(int index) {
    return kMaxAic + index;
}

/// The slot of a launch's or a Device's n-th core, counting its `aics` AICs first.
constexpr int NthSlot(int ordinal, int aics) {
    return ordinal < aics ? AicSlot(ordinal) : AivSlot(ordinal - aics);
}

constexpr int SlotOf(CoreId core) {
    return core.kind == CoreKind::Aic ? AicSlot(core.index) : AivSlot(core.index);
}

constexpr CoreId CoreAt(int slot) {
    return slot < kMaxAic ? CoreId{CoreKind::Aic, slot} : CoreId{CoreKind::Aiv, slot - kMaxAic};
}

}  // namespace cubegroup::detail
