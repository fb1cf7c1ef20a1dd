// A header of another operator, which a kernel names as the vendor's build lays it out.
#pragma once

#include <cstdint>

struct FilterTiling {
    int64_t countAndLimit[2];
};
