// A kernel with its arguments, as bytes that a core can run.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

#include "cubegroup/base/build_mode.h"
#include "cubegroup/base/call_site.h"

namespace cubegroup::detail {

inline constexpr size_t kMaxArgumentBytes = size_t{32} << 10;

using KernelEntry = void (*)(const void* closure);

struct KernelCall {
    KernelEntry entry;
    const void* closure;
    size_t closureBytes;
    const void* const* pointers;  ///< For each argument, its value if it points to data; else null.
    size_t arguments;
    SourceLine at;
    const void* function = nullptr;    ///< The kernel, if it was given by its address. It serves only to name it.
    bool allowsStrayPointers = false;  ///< As on the card, a pointer outside GM does no harm until it is used.
};

/// Backtraces end at this function's name.
template <class Closure>
void InvokeKernel(const void* closure) {
    Closure copy = *static_cast<const Closure*>(closure);
    copy();
}

template <class Value>
inline constexpr bool kPointsToData = std::is_pointer_v<Value> && !std::is_function_v<std::remove_pointer_t<Value>>;

template <class Value>
const void* DataPointer([[maybe_unused]] const Value& value) {
    if constexpr (kPointsToData<Value>) {
        return const_cast<const void*>(static_cast<const volatile void*>(value));
    } else {
        return nullptr;
    }
}

/// On a core: `pointer` if it is null or in GM, and else an address at which every access faults. So a kernel may be
/// given a pointer that it never uses, and still cannot read its process's old copy of the host's memory.
void* ConfinedToGm(const void* pointer);

template <class Value>
void ConfineArgument([[maybe_unused]] Value& value) {
    if constexpr (kPointsToData<Value>) {
        value = static_cast<Value>(ConfinedToGm(DataPointer(value)));
    }
}

template <class Kernel>
const void* FunctionAddress([[maybe_unused]] const Kernel& kernel) {
    if constexpr (std::is_pointer_v<Kernel>) {
        return reinterpret_cast<const void*>(kernel);
    } else {
        return nullptr;
    }
}

/// Calls `launch(KernelCall)` for `kernel(values...)`. The KernelCall is valid only during that call.
template <class Launch, class Kernel, class... Values>
decltype(auto) WithKernelCall(Launch&& launch, SourceLine at, Kernel kernel, Values... values) {
    static_assert((std::is_trivially_copyable_v<Values> && ...),
                  "a kernel's arguments must be trivially copyable: a core has only an old copy of the host's heap");
    const std::array<const void*, sizeof...(Values)> pointers{DataPointer(values)...};
    auto closure = [kernel, values...]() mutable {
        (ConfineArgument(values), ...);
        kernel(values...);
    };
    static_assert(sizeof(closure) <= kMaxArgumentBytes && alignof(decltype(closure)) <= 64,
                  "a kernel's arguments must fit in 32 KiB");
    return launch(KernelCall{&InvokeKernel<decltype(closure)>, &closure, sizeof(closure), pointers.data(),
                             pointers.size(), at, FunctionAddress(kernel)});
}

}  // namespace cubegroup::detail
