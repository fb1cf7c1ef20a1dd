// The order that the cube keeps with no flag: by unit flags, and between one product and the next.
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

private:
    PipeOrder& order_;
};

}  // namespace

std::unique_ptr<Observer> MakeCubeOrder(PipeOrder& order) {
    return std::make_unique<CubeOrder>(order);
}

}  // namespace cubegroup::detail
