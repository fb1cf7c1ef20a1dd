// What a generated `aclrtlaunch_<kernel>.h` holds.
#pragma once

#include "cubegroup/host/acl.h"
#include "cubegroup/host/launch.h"

namespace cubegroup::detail {

template <class T>
StubArgument ToStubArgument(const T& value) {
    using enum StubArgument::Kind;
    if constexpr (std::is_null_pointer_v<T>) {
        return {Pointer};
    } else if constexpr (std::is_pointer_v<std::decay_t<T>>) {
        using Pointee = std::remove_pointer_t<std::decay_t<T>>;
        if constexpr (std::is_class_v<Pointee> && requires { sizeof(Pointee); }) {
            return {Pointer, value, sizeof(Pointee)};
        } else {
            return {Pointer, value};
        }
    } else if constexpr (std::is_enum_v<T>) {
        return {Number, nullptr, 0, static_cast<long double>(static_cast<std::underlying_type_t<T>>(value))};
    } else if constexpr (std::is_convertible_v<T, long double>) {
        return {Number, nullptr, 0, static_cast<long double>(value)};
    } else {
        return {Object, &value, sizeof(T)};
    }
}

}  // namespace cubegroup::detail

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
