// The system's part of a kernel's workspace, and the user's.
#include "core/core.h"
#include "cubegroup/core/kernel_type.h"
#include "memory/gm_access.h"
#include "report/core_record.h"

uint8_t* cubegroup::detail::EnterWorkspace(uint8_t* whole, CallSite at) {
    AscendC::SetSysWorkspace(whole, at);
    gCore.shape.workspace = {};
    uint8_t* const user = AscendC::GetUserWorkspace(whole, at);
    gCore.shape.workspace = {whole, user};
    return user;
}

uint8_t* GetSysWorkSpacePtr() {
    const cubegroup::detail::Core& core = cubegroup::detail::gCore;
    if (const auto [system, user] = core.shape.workspace; user != nullptr) {
        return system != nullptr ? system : core.deviceWorkspace;
    }
    return core.registers.systemWorkspace != nullptr ? core.registers.systemWorkspace : core.deviceWorkspace;
}

namespace AscendC {

void SetSysWorkspace(uint8_t* workspace, cubegroup::detail::CallSite at) {
    cubegroup::detail::Enter(at);
    cubegroup::detail::gCore.registers.systemWorkspace = workspace;
}

uint8_t* GetUserWorkspace(uint8_t* workspace, cubegroup::detail::CallSite at) {
    using namespace cubegroup::detail;
    Enter(at);
    if (gCore.shape.workspace.user != nullptr) {
        return gCore.shape.workspace.user;
    }
    const std::optional<Allocation> allocation = gGm.map.Find(workspace);
    const bool hasRoom = allocation && gGm.map.OffsetOf(workspace) + kSystemWorkspaceBytes <
                                           gGm.map.OffsetOf(allocation->start) + allocation->bytes;
    return hasRoom && gCore.shape.origin != LaunchOrigin::CpuDebug ? workspace + kSystemWorkspaceBytes : workspace;
}

}  // namespace AscendC
