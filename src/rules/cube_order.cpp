// The order that the cube keeps with no flag: by unit flags, and between one product and the next.
#include "core/core.h"
#include "report/findings.h"
#include "rules/core_rules.h"
#include "rules/pipe_order.h"

namespace cubegroup::detail {
namespace {

/// The next Mmad can overtake a product with fewer fractals of sums than this.
constexpr uint32_t kFractalsInFlight = 10;

class CubeOrder final : public Observer {
public:
    explicit CubeOrder(PipeOrder& order) : order_(order) {}

    void Before(const Instruction& instruction) override { order_.WaitForUnitFlags(instruction); }

    void After(const Instruction& instruction) override {
        order_.FlipUnitFlags(instruction);
        if (instruction.pipe == Pipe::M && instruction.family == Family::Cube) {
            constexpr uint32_t kRows = kFractalRows;
            const uint32_t fractals =
                CeilDiv(instruction.arithmetic.m, kRows) * CeilDiv(instruction.arithmetic.n, kRows);
            // Only Mmad has a dataflow. The matmul object puts in its own barriers.
            order_.EndProduct(instruction.dataflow != nullptr && fractals < kFractalsInFlight);
        }
    }

    void EndBlock() override {
        for (const UnitFlag& flag : gCore.registers.cube.unitFlags) {
            if (flag.isFull && flag.flippedBy) {
                FlagBetween(CheckedRule::FlagUnpairedWarning, {flag.flippedAt}, {},
                            "marks L0C full with a unit flag, and no Fixpipe marks all of that empty again\nthe flag "
                            "outlives the kernel, and holds up an Mmad of the next one; copy all the sums out with a "
                            "unitFlag of 3");
                return;
            }
        }
    }

private:
    PipeOrder& order_;
};

}  // namespace

std::unique_ptr<Observer> MakeCubeOrder(PipeOrder& order) {
    return std::make_unique<CubeOrder>(order);
}

}  // namespace cubegroup::detail
