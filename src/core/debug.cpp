#include "cubegroup/core/debug.h"

#include <algorithm>

#include "base/names.h"
#include "core/current_core.h"
#include "core/tensor_access.h"
#include "report/core_record.h"

namespace cubegroup::detail {

void FailAssertion(const char* condition, CallSite at) {
    Enter(at);
    Fault(rule::kCoreCrashed, "{}",
          condition == nullptr ? "called Trap" : fmt::format("failed the assertion `{}`", condition));
}

void PrintTensor(const TensorRef& tensor, ElementType type, uint32_t label, uint32_t count, uint32_t rowLength,
                 SourceLine at) {
    Enter(at);
    const std::byte* data = AccessTensor(tensor, 0, {nullptr, count * SizeOf(type)}, Access::Read, "a tensor to dump");
    std::string text = fmt::format("DumpTensor: desc={}, data_type={}, position={}, core={}", label, ToString(type),
                                   tensor.isLocal ? StoreFor(tensor.local.position).name : "GM", ToString(gCore.id));
    WithElementType(type, [&]<class T>(T /*element*/) {
        for (size_t index = 0; index < count; ++index) {
            text += fmt::format("{}{}", index % std::max(rowLength, 1U) == 0 ? "\n  " : " ",
                                +reinterpret_cast<const T*>(data)[index]);
        }
    });
    std::fputs((text + "\n").c_str(), stdout);
}

}  // namespace cubegroup::detail
