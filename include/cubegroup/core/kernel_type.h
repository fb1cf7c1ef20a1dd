// Which cores a kernel is for, and the workspace that the system keeps for it.
#pragma once

#include <cstdint>
#include <type_traits>

#include "cubegroup/base/call_site.h"

/// The cores that each block of a launch starts.
enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIV_ONLY = 0,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
    KERNEL_TYPE_MIX_VECTOR_CORE,  ///< Only older chips have it, so a launch of it is refused.
};

namespace cubegroup::detail {

inline constexpr uint32_t kSystemWorkspaceBytes = uint32_t{16} << 20;

/// An operator's workspace, which the framework divides before the kernel starts. Null outside an operator.
struct OperatorWorkspace {
    uint8_t* system = nullptr;  ///< Also null if the tiling function set none aside.
    uint8_t* user = nullptr;
};

/// The type that `__mix__(cube, vector)` states.
template <int kCube, int kVector>
constexpr KernelMetaType MixedKernelType() {
    static_assert((kCube == 1 && kVector >= 0 && kVector <= 2) || (kCube == 0 && kVector == 1),
                  "__mix__ takes (1, 0), (0, 1), (1, 1) or (1, 2)");
    constexpr KernelMetaType kWithCube[] = {KERNEL_TYPE_MIX_AIC_1_0, KERNEL_TYPE_MIX_AIC_1_1, KERNEL_TYPE_MIX_AIC_1_2};
    return kCube == 0 ? KERNEL_TYPE_MIX_AIV_1_0 : kWithCube[kVector];
}

/// The launch's tiling key; also on the host, while it asks a kernel for its type.
uint64_t CurrentTilingKey();

/// The first thing that a kernel from cubegroup-c++ does; if it returns false, the kernel returns.
///
/// A launch learns a kernel's type by calling it once on the host, where this notes the type and returns false. That
/// works through templates, function pointers and separate compilation. On a core it is AdoptKernelType.
bool EnterKernel(KernelMetaType type, bool stated, CallSite at = {}, const char* name = __builtin_FUNCTION());

/// If the launch could not learn the type and started more cores than it needs, renumbers them. False for a core that
/// has no part.
bool AdoptKernelType(KernelMetaType type, CallSite at = {});

/// In a kernel that was compiled for each kind of core, faults if an AIC has come to the vector cores' code.
void RefuseVectorCodeOnAic(CallSite at = {});

/// Names the start of a workspace as the system's, and returns the user's part.
uint8_t* EnterWorkspace(uint8_t* whole, CallSite at);

/// What HAVE_WORKSPACE does to a kernel's parameter. It is for all the kernels of a library, and some may have none.
template <class Parameter>
void SplitWorkspace(Parameter& workspace, CallSite at = {}) {
    if constexpr (std::is_same_v<Parameter, uint8_t*>) {
        workspace = EnterWorkspace(workspace, at);
    }
}

}  // namespace cubegroup::detail

// cubegroup-c++ reads the statement from the preprocessed source.
#ifndef CUBEGROUP_WRAPPER
/// States the kernel's type, in its body.
#define KERNEL_TASK_TYPE_DEFAULT(type)                 \
    if (!::cubegroup::detail::AdoptKernelType(type)) { \
        return;                                        \
    }
/// States its type under one tiling key. With a plain compiler, that may need no core that an earlier statement left
/// out.
#define KERNEL_TASK_TYPE(key, type)                         \
    if (::cubegroup::detail::CurrentTilingKey() == (key)) { \
        KERNEL_TASK_TYPE_DEFAULT(type)                      \
    }
#endif

/// The system workspace: the kernel's own if it has named one, else 16 MiB that the Device keeps.
uint8_t* GetSysWorkSpacePtr();

namespace AscendC {

using ::GetSysWorkSpacePtr;

/// Names the system workspace, as `__kfc_workspace__` does.
void SetSysWorkspace(uint8_t* workspace, cubegroup::detail::CallSite at = {});
inline void SetSysWorkspaceForce(uint8_t* workspace, cubegroup::detail::CallSite at = {}) {
    SetSysWorkspace(workspace, at);
}

/// In an operator, the workspace that the kernel was given. Else what follows the system's 16 MiB; under ICPU_RUN_KF,
/// or if the allocation ends before that, `workspace` itself.
uint8_t* GetUserWorkspace(uint8_t* workspace, cubegroup::detail::CallSite at = {});

}  // namespace AscendC
