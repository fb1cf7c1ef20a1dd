// What a generated `aclrtlaunch_<kernel>.h` holds. It keeps to C++17.
#pragma once

#include "cubegroup/host/acl.h"
#include "cubegroup/host/launch_config.h"

/// Declares `aclrtlaunch_kernel(blocks, stream, args...)`. The file that defines the kernel has the stub.
#define CUBEGROUP_DECLARE_KERNEL_STUB(kernel)                                                                          \
    extern "C" int cubegroup_stub_##kernel(const ::cubegroup::detail::StubCall& call);                                 \
    template <class... Args>                                                                                           \
    uint32_t aclrtlaunch_##kernel(::cubegroup::detail::LaunchConfig blocks, aclrtStream stream, const Args&... args) { \
        blocks.stream = stream;                                                                                        \
        const ::cubegroup::detail::StubArgument erased[] = {::cubegroup::detail::ToStubArgument(args)..., {}};         \
        return static_cast<uint32_t>(cubegroup_stub_##kernel({#kernel, blocks, erased, sizeof...(args)}));             \
    }

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#endif
