// `small-transfer` and `gm-alignment`: copies that the chip makes slowly.
#include "report/findings.h"
#include "rules/core_rules.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kBestTransferBytes = 16 << 10;
constexpr size_t kBestGmAlignment = 512;

class TransferAdvice final : public Observer {
public:
    void Before(const Instruction& instruction) override {
        // A fill, whose first operand is its destination, chooses the size of its own copies.
        if (instruction.family != Family::Copy || instruction.operands[0].Writes()) {
            return;
        }
        for (const Footprint& operand : instruction.operands) {
            if (!operand.tensor.isLocal && !operand.Empty()) {
                Judge(operand);
            }
        }
    }

private:
    static void Judge(const Footprint& operand) {
        if (operand.StreamBytes() < kBestTransferBytes) {
            Flag(CheckedRule::SmallTransfer,
                 "copies {} bytes in one call\nthe chip reaches its bandwidth from 16 KB on; use larger tiles, or one "
                 "call for many rows",
                 operand.StreamBytes());
        }
        if (const size_t rest = gGm.map.OffsetOf(operand.tensor.gm) % kBestGmAlignment; rest != 0) {
            Flag(CheckedRule::GmAlignment,
                 "copies from or to GM {} bytes past a multiple of 512\nthe chip then moves more than was asked for; "
                 "make tiles and pitches multiples of 512 bytes",
                 rest);
        }
    }
};

}  // namespace

std::unique_ptr<Observer> MakeTransferAdvice() {
    return std::make_unique<TransferAdvice>();
}

}  // namespace cubegroup::detail
