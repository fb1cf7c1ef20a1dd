#include "cubegroup/vector/absent.h"

#include "report/core_record.h"

namespace cubegroup::detail {

void FailAbsentCall(const char* name, const char* note, SourceLine at) {
    Enter(at);
    Fault(rule::kUnsupported, "calls {}, which cubegroup lacks\n{}", name, note);
}

}  // namespace cubegroup::detail
