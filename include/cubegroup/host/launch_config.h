// What the host's side of a launch hands over. A plain C++17 compiler can read this header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cubegroup/core/kernel_type.h"

namespace cubegroup::detail {

/// What stands between `<<<` and `>>>`. The second value is the bytes of dynamic UB. Older programs give a pointer.
struct LaunchConfig {
    template <class Blocks, class Bytes = int>
    LaunchConfig(Blocks blockCount, [[maybe_unused]] Bytes dynamicUb = 0, void* onStream = nullptr, CallSite where = {})
        : blocks(static_cast<int64_t>(blockCount)), stream(onStream), at(where) {
        if constexpr (std::is_integral_v<Bytes>) {
            dynamicUbBytes = static_cast<uint32_t>(dynamicUb);
        }
    }

    int64_t blocks;
    void* stream;
    CallSite at;
    uint64_t tilingKey = 0;
    /// For an operator's kernel: the two parts of its workspace, and the type that its tiling template selects.
    OperatorWorkspace workspace{};
    const KernelMetaType* type = nullptr;
    bool throws = false;  ///< An error is thrown, and leaves the stream and the exit status alone.
    uint32_t dynamicUbBytes = 0;
};

/// An argument of `aclrtlaunch_<kernel>`, whose header is made without sight of the kernel.
struct StubArgument {
    enum class Kind : uint8_t { Pointer, Number, Object };

    Kind kind = Kind::Object;
    const void* address = nullptr;  ///< A pointer's value, or an object's address.
    size_t bytes = 0;               ///< Of the object, or of what the pointer points to if that is known.
    long double number = 0;
};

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

struct StubCall {
    const char* kernel;
    LaunchConfig config;
    const StubArgument* arguments;
    size_t argumentCount;
    void* const* addresses = nullptr;  ///< In place of `arguments`: where a value of each parameter's own type is.
};

}  // namespace cubegroup::detail
