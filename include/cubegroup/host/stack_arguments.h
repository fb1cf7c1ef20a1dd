// The vendor's CPU mode forks for each launch, so a kernel there can read a local variable of the host, such as a
// tiling. It keeps to C++17.
#pragma once

#include "cubegroup/device/kernel_call.h"

namespace cubegroup::detail {

/// Copies such variables to GM, for the length of one launch.
class StackArguments {
public:
    explicit StackArguments(SourceLine at) : at_(at) {}
    /// Fails the program if the kernel has written to a copy, since the host would never see that.
    ~StackArguments();
    StackArguments(const StackArguments&) = delete;
    StackArguments& operator=(const StackArguments&) = delete;

    /// A pointer into the calling thread's stack becomes one to a copy of up to 64 KiB. Any other value stays.
    template <class Value>
    Value Pass(Value value) {
        if constexpr (kPointsToData<Value>) {
            return static_cast<Value>(CopyIfOnStack(DataPointer(value)));
        } else {
            return value;
        }
    }

private:
    struct Copy;

    void* CopyIfOnStack(const void* pointer);

    SourceLine at_;
    Copy* copies_ = nullptr;
};

}  // namespace cubegroup::detail
