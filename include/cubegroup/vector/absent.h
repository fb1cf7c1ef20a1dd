// Calls that the vendor declares and cubegroup lacks. A kernel that is written for several chips may name them, so
// they compile. One that is reached is `unsupported`.
#pragma once

#include "cubegroup/core/local_tensor.h"

namespace cubegroup::detail {

/// The line of a call, taken from its first argument. Any function of the kernel's own is a better match.
struct LineOfTensor {
    template <class T>
    LineOfTensor(const AscendC::LocalTensor<T>& /*tensor*/, CallSite call = {}) : at(call) {}

    SourceLine at;
};

[[noreturn]] void FailAbsentCall(const char* name, const char* owner, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

#define CUBEGROUP_ABSENT_CALL(Name, owner)                                              \
    template <class T = void, auto... kOptions, class... Arguments>                     \
    void Name(cubegroup::detail::LineOfTensor dst, const Arguments&... /*arguments*/) { \
        cubegroup::detail::FailAbsentCall(#Name, owner, dst.at);                        \
    }

CUBEGROUP_ABSENT_CALL(Scatter, "other chips than arch 2201")
CUBEGROUP_ABSENT_CALL(VectorPadding, "older chips")
CUBEGROUP_ABSENT_CALL(ProposalConcat, "older chips")
CUBEGROUP_ABSENT_CALL(ProposalExtract, "older chips")
CUBEGROUP_ABSENT_CALL(RpSort16, "older chips")
CUBEGROUP_ABSENT_CALL(MrgSort4, "older chips")

#undef CUBEGROUP_ABSENT_CALL

}  // namespace AscendC
