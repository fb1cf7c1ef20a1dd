// A header of another operator, which a kernel names as the vendor's build lays it out.
#pragma once

#include <cstdint>

#include "register/op_impl_registry.h"  // As headers do that a kernel shares with its tiling.

struct FilterTiling {
    int64_t countAndLimit[2];
};
