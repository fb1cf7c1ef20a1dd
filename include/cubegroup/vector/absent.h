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

[[noreturn]] void FailAbsentCall(const char* name, const char* note, SourceLine at);

}  // namespace cubegroup::detail

namespace AscendC {

#define CUBEGROUP_ABSENT_CALL(Name, note)                                               \
    template <class T = void, auto... kOptions, class... Arguments>                     \
    void Name(cubegroup::detail::LineOfTensor dst, const Arguments&... /*arguments*/) { \
        cubegroup::detail::FailAbsentCall(#Name, note, dst.at);                         \
    }

CUBEGROUP_ABSENT_CALL(Scatter, "arch 2201 lacks it too")
CUBEGROUP_ABSENT_CALL(VectorPadding, "only older chips have it")
CUBEGROUP_ABSENT_CALL(ProposalConcat, "only older chips have it")
CUBEGROUP_ABSENT_CALL(ProposalExtract, "only older chips have it")
CUBEGROUP_ABSENT_CALL(RpSort16, "only older chips have it")
CUBEGROUP_ABSENT_CALL(MrgSort4, "only older chips have it")

#undef CUBEGROUP_ABSENT_CALL

/// The chip's watchpoints on UB.
struct CheckLocalMemoryIAParam {
    uint8_t enableBit = 0;
    uint32_t startAddr = 0;
    uint32_t endAddr = 0;
    bool isScalarRead = false;
    bool isScalarWrite = false;
    bool isVectorRead = false;
    bool isVectorWrite = false;
    bool isMteRead = false;
    bool isMteWrite = false;
    bool isEnable = false;
    uint32_t reserved = 0;
};

/// Only turning a watchpoint on is `unsupported`.
inline void CheckLocalMemoryIA(const CheckLocalMemoryIAParam& checkParams, cubegroup::detail::CallSite at = {}) {
    if (checkParams.isEnable) {
        cubegroup::detail::FailAbsentCall("CheckLocalMemoryIA", "a checked build finds accesses outside a buffer", at);
    }
}

}  // namespace AscendC
