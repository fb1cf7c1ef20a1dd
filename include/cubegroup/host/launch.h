// What cubegroup-c++ turns a launch into. It includes this header in every file, so the header defines little else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "cubegroup/core/kernel_type.h"
#include "cubegroup/core/ub_array.h"
#include "cubegroup/device/kernel_call.h"
#include "cubegroup/host/launch_config.h"

// The wrapper reads these from the preprocessed source, and removes them.
#ifdef CUBEGROUP_WRAPPER
#define __global__ __global__
#define __cube__ __cube__
#define __vector__ __vector__
#define __mix__ __mix__
#define __ubuf__ __ubuf__
#define __kfc_workspace__ __kfc_workspace__
#endif

namespace cubegroup::detail {

/// Runs the kernel on the default Device, and returns an aclError for a launch that is refused. A fault of the kernel
/// is left for the stream's next synchronisation.
int LaunchOnStream(const KernelCall& call, const LaunchConfig& config);

template <class Kernel, class... Values>
int LaunchWith(const LaunchConfig& config, Kernel kernel, Values... values) {
    return WithKernelCall([&](const KernelCall& call) { return LaunchOnStream(call, config); }, config.at, kernel,
                          values...);
}

/// Accepts an expression only if it names one function.
struct OneFunction {
    template <class... Params>
    auto operator()(void (*kernel)(Params...)) const {
        return kernel;
    }
};

/// Takes the arguments of a launch whose kernel they must choose: an overload, or a template to deduce.
template <class Call>
struct DeducingLaunch {
    template <class... Args>
    void operator()(Args... args) const {
        LaunchWith(config, call, args...);
    }

    LaunchConfig config;
    Call call;
};

/// Takes the arguments of a known kernel, and converts them as a call would.
template <class Call, class... Params>
struct TypedLaunch {
    void operator()(Params... args) const {
        LaunchWith<void (*)(Params...), std::decay_t<Params>...>(config, kernel, args...);
    }

    /// With default arguments.
    template <class... Args>
    requires(sizeof...(Args) != sizeof...(Params)) void operator()(Args... args) const {
        LaunchWith(config, call, args...);
    }

    LaunchConfig config;
    Call call;
    void (*kernel)(Params...);
};

template <class Call, class... Params>
TypedLaunch<Call, Params...> MakeTypedLaunch(const LaunchConfig& config, Call call, void (*kernel)(Params...)) {
    return {config, call, kernel};
}

/// `k<<<config>>>` becomes a call of this. `resolve(f)` gives `f(k)`, and `call(args...)` calls `k(args...)`.
template <class Resolve, class Call>
auto Chevrons(Resolve resolve, Call call, const LaunchConfig& config) {
    if constexpr (requires { resolve(OneFunction{}); }) {
        return MakeTypedLaunch(config, call, resolve(OneFunction{}));
    } else {
        return DeducingLaunch<Call>{config, call};
    }
}

using KernelStub = int (*)(const StubCall& call);

/// Reports "cannot launch: KERNEL `why` `number`", and returns the code. A negative number is left out.
int RefuseStubCall(const StubCall& call, const char* why, int number = -1);

/// As in the vendor's stubs, a struct may be given by its address.
template <class Param>
bool Suits(const StubArgument& argument) {
    using enum StubArgument::Kind;
    if constexpr (std::is_pointer_v<Param>) {
        return argument.kind == Pointer || (argument.kind == Number && argument.number == 0);
    } else if constexpr (std::is_convertible_v<long double, Param> || std::is_enum_v<Param>) {
        return argument.kind == Number;
    } else {
        return argument.address != nullptr && (argument.bytes == sizeof(Param) || argument.bytes == 0);
    }
}

template <class Param>
Param FromStubArgument(const StubArgument& argument) {
    if constexpr (std::is_pointer_v<Param>) {
        return reinterpret_cast<Param>(reinterpret_cast<uintptr_t>(argument.address));
    } else if constexpr (std::is_integral_v<Param> || std::is_enum_v<Param>) {
        return static_cast<Param>(argument.number < 0 ? static_cast<uint64_t>(static_cast<int64_t>(argument.number))
                                                      : static_cast<uint64_t>(argument.number));
    } else if constexpr (std::is_convertible_v<long double, Param>) {
        return static_cast<Param>(argument.number);
    } else {
        return *static_cast<const Param*>(argument.address);
    }
}

template <class... Params, size_t... kIndices>
int LaunchStubArguments(void (*kernel)(Params...), const StubCall& call, std::index_sequence<kIndices...> /*indices*/) {
    if (call.addresses != nullptr) {
        return LaunchWith(call.config, kernel, *static_cast<const std::decay_t<Params>*>(call.addresses[kIndices])...);
    }
    [[maybe_unused]] const StubArgument* arguments = call.arguments;
    int suited = 0;
    if (call.argumentCount != sizeof...(Params)) {
        return RefuseStubCall(call, "takes another number of arguments:", sizeof...(Params));
    }
    if (!((Suits<std::decay_t<Params>>(arguments[kIndices]) && ++suited > 0) && ...)) {
        return RefuseStubCall(call, "has another type for argument", suited + 1);
    }
    return LaunchWith(call.config, kernel, FromStubArgument<std::decay_t<Params>>(arguments[kIndices])...);
}

/// The body of the stub that cubegroup-c++ puts after each kernel that is not a template. `resolve` is as in Chevrons.
template <class Resolve>
int LaunchFromStub(Resolve resolve, const StubCall& call) {
    if constexpr (requires { resolve(OneFunction{}); }) {
        return [&]<class... Params>(void (*kernel)(Params...)) {
            return LaunchStubArguments(kernel, call, std::index_sequence_for<Params...>{});
        }(resolve(OneFunction{}));
    } else {
        return RefuseStubCall(call, "is overloaded");
    }
}

/// The type of a kernel's parameter in the C function `aclrtlaunch_<kernel>`, which takes a struct by its address. The
/// function of an overloaded kernel only refuses the launch, so its types do not matter.
template <size_t kIndex, class Kernel>
struct CParameterOf : std::type_identity<const void*> {};
template <size_t kIndex, class First, class... Rest>
struct CParameterOf<kIndex, void (*)(First, Rest...)> : CParameterOf<kIndex - 1, void (*)(Rest...)> {};
template <class First, class... Rest>
struct CParameterOf<0, void (*)(First, Rest...)>
    : std::conditional<std::is_scalar_v<First> || std::is_convertible_v<long double, First>, First, const void*> {};

/// `resolve` is as in Chevrons.
template <class Resolve>
auto KernelIfOnlyOne(Resolve resolve) {
    if constexpr (requires { resolve(OneFunction{}); }) {
        return resolve(OneFunction{});
    } else {
        return nullptr;
    }
}

template <size_t kIndex, class Resolve>
using CParameter = typename CParameterOf<kIndex, decltype(KernelIfOnlyOne(std::declval<Resolve>()))>::type;

/// The body of that C function.
template <class... Args>
uint32_t LaunchFromC(KernelStub stub, const char* kernel, uint32_t blocks, void* stream, const Args&... args) {
    const StubArgument erased[] = {ToStubArgument(args)..., {}};
    return static_cast<uint32_t>(stub({kernel, {blocks, 0, stream}, erased, sizeof...(args)}));
}

/// Notes a kernel for ICPU_RUN_KF, which may then ask it for its type, and for RunOperator. `stub` is null if it has
/// none. `combinations` are those of its operator's data types that it was compiled for; empty for any.
bool NoteWrappedKernel(const char* name, KernelStub stub, std::initializer_list<size_t> combinations);

}  // namespace cubegroup::detail
