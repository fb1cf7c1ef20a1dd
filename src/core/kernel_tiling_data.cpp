#include "cubegroup/core/kernel_tiling_data.h"

#include <cstring>

#include "core/core.h"
#include "memory/gm_access.h"
#include "report/findings.h"

namespace cubegroup::detail {

void LoadTilingData(void* target, const void* gm, size_t bytes, CallSite at) {
    Enter(at);
    std::memcpy(target, CheckGm({gm, bytes}, Access::Read, "its tiling data"), bytes);
}

void AdviseOnTilingLayout(const char* name, size_t size, size_t smallestSize, SourceLine at) {
    if (smallestSize < size) {
        FlagBetween(CheckedRule::TilingPadding, {at}, {},
                    "reads {}, which takes {} bytes and could take {}\n`cubegroup-tiling layout` gives the order of "
                    "fields for that",
                    name, size, smallestSize);
    }
}

}  // namespace cubegroup::detail
