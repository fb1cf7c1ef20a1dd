// `truncated-argument`: a repeat count, a stride or a length does not fit the bits that its instruction has for it.
#include "cubegroup/base/field.h"
#include "report/findings.h"

namespace cubegroup::detail {

void FlagTruncatedArgument(int64_t given, int64_t kept, int bits, SourceLine at) {
    if (gRecord != nullptr) {
        FlagBetween(CheckedRule::TruncatedArgument, {at.file != nullptr ? at : gRecord->at}, {},
                    "gives {} for a count, stride or length of {} bits, which keeps {}\nsplit the work into several "
                    "calls",
                    given, bits, kept);
    }
}

}  // namespace cubegroup::detail
