// How the C API's calls for the cube are defined: each is one member of RawCubeCall, and has a `_sync` twin.
#pragma once

#include "cubegroup/cube/raw_call.h"

#define CUBEGROUP_C_UNWRAP(...) __VA_ARGS__

/// `parameters` is in parentheses. The twin waits for every pipe when it has done the same.
#define CUBEGROUP_C_CUBE_CALL(name, parameters, ...)                           \
    inline void name(CUBEGROUP_C_UNWRAP parameters, CallSite at = {}) {        \
        RawCubeCall(#name, at).__VA_ARGS__;                                    \
    }                                                                          \
    inline void name##_sync(CUBEGROUP_C_UNWRAP parameters, CallSite at = {}) { \
        RawCubeCall(#name "_sync", at).__VA_ARGS__.Finish();                   \
    }

/// The calls are declared here, where the names of their types are short, and are global by the directive.
namespace cubegroup::detail::cube_c_api {}
using namespace cubegroup::detail::cube_c_api;  // NOLINT(google-build-using-namespace,google-global-names-in-headers)
