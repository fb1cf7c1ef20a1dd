// What a generated `aclrtlaunch_<kernel>.h` holds. It keeps to C++17.
#pragma once

#include "cubegroup/host/acl.h"
#include "cubegroup/host/launch_config.h"

namespace cubegroup::detail {

/// 0 for what is not a complete class.
template <class T, class = void>
inline constexpr size_t kBytesOfClass = 0;
template <class T>
inline constexpr size_t kBytesOfClass<T, std::enable_if_t<std::is_class_v<T>, decltype(void(sizeof(T)))>> = sizeof(T);

template <class T>
StubArgument ToStubArgument(const T& value) {
    using Kind = StubArgument::Kind;
    if constexpr (std::is_null_pointer_v<T>) {
        return {Kind::Pointer};
    } else if constexpr (std::is_pointer_v<std::decay_t<T>>) {
        return {Kind::Pointer, value, kBytesOfClass<std::remove_pointer_t<std::decay_t<T>>>};
    } else if constexpr (std::is_enum_v<T>) {
        return {Kind::Number, nullptr, 0, static_cast<long double>(static_cast<std::underlying_type_t<T>>(value))};
    } else if constexpr (std::is_convertible_v<T, long double>) {
        return {Kind::Number, nullptr, 0, static_cast<long double>(value)};
    } else {
        return {Kind::Object, &value, sizeof(T)};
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
