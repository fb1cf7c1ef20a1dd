#pragma once

#include "core/observer.h"
#include "trace/recorder.h"

namespace cubegroup::detail {

/// Gives each instruction a span in the trace. A matmul's spans are made where its tiles are computed.
class InstructionTrace final : public Observer {
public:
    explicit InstructionTrace(Recorder& recorder) : recorder_(recorder) {}

    void Before(const Instruction& instruction) override;
    void After(const Instruction& instruction) override;

private:
    Recorder& recorder_;
};

}  // namespace cubegroup::detail
