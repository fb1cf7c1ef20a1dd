// `queue-depth`: S issues in order, so a pipe whose queue is full keeps the other pipes from getting work.
#include "report/findings.h"
#include "rules/core_rules.h"

namespace cubegroup::detail {
namespace {

constexpr int kCubeQueueDepth = 32;

class QueueAdvice final : public Observer {
public:
    void BeginBlock() override { inRow_ = 0; }

    void Before(const Instruction& instruction) override {
        if (instruction.operands.empty()) {
            return;
        }
        if (std::exchange(pipe_, instruction.pipe) != instruction.pipe) {
            inRow_ = 0;
        }
        if (++inRow_ == kCubeQueueDepth && (pipe_ == Pipe::Mte1 || pipe_ == Pipe::M)) {
            Flag(CheckedRule::QueueDepth,
                 "gives {} calls in a row to {}, whose queue holds no more\nno other pipe gets work meanwhile; {}",
                 kCubeQueueDepth, NameOf(pipe_),
                 pipe_ == Pipe::M ? "multiply larger blocks"
                                  : "the 3D form of LoadData loads a whole block in one call");
        }
    }

private:
    Pipe pipe_ = Pipe::S;
    int inRow_ = 0;
};

}  // namespace

std::unique_ptr<Observer> MakeQueueAdvice() {
    return std::make_unique<QueueAdvice>();
}

}  // namespace cubegroup::detail
