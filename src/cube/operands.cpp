#include "cube/operands.h"

#include <algorithm>

#include "copy/transfer.h"
#include "core/core.h"
#include "cubegroup/cube/other_chips.h"
#include "report/findings.h"

namespace cubegroup::detail {

Store RequireStore(const char* call, const char* role, const TensorRef& tensor, std::initializer_list<Store> stores) {
    if (tensor.isLocal && tensor.local.buffer == nullptr) {
        Fault(rule::kOutOfBounds, "calls {} with {} in a LocalTensor that has no buffer", call, role);
    }
    const Store store = Footprint{.tensor = tensor}.InStore();
    if (std::find(stores.begin(), stores.end(), store) == stores.end()) {
        std::string names;
        for (const Store allowed : stores) {
            names += fmt::format("{}{}", names.empty() ? "" : " or ", NameOf(allowed));
        }
        Fault(rule::kInvalidOperand, "calls {} with {} in {}\nit must be in {}", call, role, NameOf(store), names);
    }
    return store;
}

void RequireArch2201(const char* call) {
    if (gCore.chip->arch != Arch::Ascend910B) {
        Fault(rule::kUnsupported, "calls {} on arch {}\ncubegroup has the low-level cube only for arch 2201", call,
              static_cast<int>(gCore.chip->arch));
    }
}

void RefuseOtherChipsCall(const char* name, SourceLine at) {
    if (RunsOn(CoreKind::Aic, name, at)) {
        Fault(rule::kUnsupported,
              "calls {} with parameters that arch 2201 lacks\ncubegroup has the low-level cube only for that arch",
              name);
    }
}

Footprint CubeSource(const char* role, const TensorRef& tensor, uint64_t runBytes, std::array<Axis, 3> axes,
                     uint64_t offset) {
    Footprint source = CopySource(tensor, runBytes, axes, offset);
    source.role = role;
    return BoundedByStore(source);
}

Footprint CubeTarget(const char* role, const TensorRef& tensor, uint64_t runBytes, std::array<Axis, 3> axes,
                     uint64_t offset) {
    Footprint target = CopyTarget(tensor, runBytes, axes, offset);
    target.role = role;
    return BoundedByStore(target);
}

void CheckCubeField(const char* call, const char* field, uint64_t value, uint64_t most) {
    if (value > most) {
        Flag(CheckedRule::CopyLimit, "calls {} with {} = {}, and the instruction holds at most {}\nsplit the call",
             call, field, value, most);
    }
}

}  // namespace cubegroup::detail
