#include "core/core.h"
#include "cubegroup/intrinsics/scalar.h"
#include "report/core_record.h"

namespace cubegroup::detail {

int64_t PhysicalCoreId(SourceLine at) {
    Enter(at);
    return gCore.id.index + (gCore.IsAic() ? 0 : gCore.deviceCores);
}

void RefuseSystemRegister(const char* call, const char* what, SourceLine at) {
    Enter(at);
    Fault(rule::kUnsupported, "calls {}, which gives {}\ncubegroup does not model that", call, what);
}

}  // namespace cubegroup::detail
