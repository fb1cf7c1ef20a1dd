// `misaligned`: each operand in a local store begins on the multiple that its call needs.
#include "base/build_mode.h"
#include "core/core.h"
#include "report/findings.h"
#include "rules/core_rules.h"

namespace cubegroup::detail {
namespace {

class AlignmentRule final : public Observer {
public:
    void Before(const Instruction& instruction) override {
        for (const Footprint& operand : instruction.operands) {
            if (operand.tensor.isLocal && !operand.Empty()) {
                Judge(operand);
            }
        }
    }

private:
    static void Judge(const Footprint& operand) {
        const std::byte* start = operand.tensor.local.Data();
        const Store store = operand.InStore();
        const size_t multiple =
            operand.alignment.bytes == Alignment::kOfStore ? AlignmentOf(store) : operand.alignment.bytes;
        const size_t excess = reinterpret_cast<uintptr_t>(start) % multiple;
        // Only cubegroup-c++ can align a `__ubuf__` array.
        if (excess == 0 || (gBuild.hasUnwrappedChecked && !gCore.memory.Find(start))) {
            return;
        }
        Flag(operand.alignment.breach == Alignment::Breach::Error ? CheckedRule::Misaligned
                                                                  : CheckedRule::MisalignedWarning,
             "has {} {} bytes past a multiple of {} in {}\nthe chip faults on it; start on a multiple, and select "
             "elements with a mask or DataCopyPad",
             operand.role, excess, multiple, NameOf(store));
    }
};

}  // namespace

std::unique_ptr<Observer> MakeAlignmentRule() {
    return std::make_unique<AlignmentRule>();
}

}  // namespace cubegroup::detail
