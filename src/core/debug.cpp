#include "cubegroup/core/debug.h"

#include <algorithm>

#include "base/names.h"
#include "core/core.h"
#include "cubegroup/core/utilities.h"
#include "report/core_record.h"

namespace cubegroup::detail {

void FailAssertion(const char* condition, CallSite at) {
    Enter(at);
    Fault(rule::kCoreCrashed, "{}",
          condition == nullptr ? "called Trap" : fmt::format("failed the assertion `{}`", condition));
}

void PrintTime(uint32_t label) {
    fmt::print("descId is {}, timeStamp is {}, core is {}.\n", label, AscendC::GetSystemCycle(), ToString(gCore.id));
}

void PrintTensor(const TensorRef& tensor, ElementType type, uint32_t label, uint32_t count, uint32_t rowLength,
                 SourceLine at) {
    const std::array operands{Footprint{.tensor = tensor,
                                        .role = "a tensor to dump",
                                        .runBytes = count * SizeOf(type),
                                        .flow = Flow::Opaque,
                                        .alignment = kAnyAlignment}};
    IssueBarrierAll("DumpTensor", at);
    const Issued issued({"DumpTensor", Family::Debug, Pipe::S, at, operands});
    const std::byte* data = issued.Operand(0);
    std::string text = fmt::format("DumpTensor: desc={}, data_type={}, position={}, core={}", label, ToString(type),
                                   NameOf(operands[0].InStore()), ToString(gCore.id));
    WithElementType(type, [&]<class T>(T /*element*/) {
        for (size_t index = 0; index < count; ++index) {
            text += fmt::format("{}{}", index % std::max(rowLength, 1U) == 0 ? "\n  " : " ",
                                +reinterpret_cast<const T*>(data)[index]);
        }
    });
    std::fputs((text + "\n").c_str(), stdout);
}

}  // namespace cubegroup::detail
