// What aclrtCtxSetSysParamOpt has set.
#pragma once

#include <atomic>

namespace cubegroup::detail {

inline std::atomic<bool> gWantsDeterministicResults = false;

}  // namespace cubegroup::detail
