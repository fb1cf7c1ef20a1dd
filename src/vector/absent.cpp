#include "cubegroup/vector/absent.h"

#include "report/core_record.h"

namespace cubegroup::detail {

void FailAbsentCall(const char* name, const char* owner, SourceLine at) {
    Enter(at);
    Fault(rule::kUnsupported, "calls {}, which cubegroup lacks\nit is a call of {}", name, owner);
}

}  // namespace cubegroup::detail
