#include "matmul/operand_copies.h"

#include <algorithm>
#include <vector>

#include "core/instruction.h"
#include "matmul/cube_service.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

struct OperandCopy {
    std::vector<std::byte> bytes;
    int64_t bufferOffset = 0;  ///< Of the first byte.
    bool staged = false;
};

struct OperandCopies {
    std::vector<OperandCopy> all;
    std::array<size_t, kMatmulInputs> lastStaged{};
};

OperandCopies gCopies;

}  // namespace

void CopyOutOfUb(const char* call, GivenInput& input, uint64_t usedBytes, const char* role, SourceLine at) {
    const LocalSpan& span = input.tensor.local;
    const bool inBuffer = span.buffer != nullptr && span.offset >= 0 && span.offset <= span.bufferBytes;
    const size_t available =
        inBuffer ? std::min<size_t>(span.bufferBytes - static_cast<size_t>(span.offset), kStagedBytes) : 0;
    // A product that needs more than there is faults when it is requested.
    const std::array operands{Footprint{.tensor = span,
                                        .role = role,
                                        .runBytes = std::min<uint64_t>(usedBytes, available),
                                        .flow = Flow::Opaque,
                                        .alignment = {Alignment::kOfStore, Alignment::Breach::Warning}}};
    at = WithoutAutoSync(at);
    OrderPipes(call, Pipe::V, Pipe::Mte3, at);
    const Issued issued({call, Family::Cube, Pipe::Mte3, at, operands});
    if (input.copy < 0) {
        input.copy = static_cast<int>(gCopies.all.size());
        gCopies.all.emplace_back();
    }
    OperandCopy& copy = gCopies.all.at(static_cast<size_t>(input.copy));
    copy.bytes.assign(issued.Operand(0), issued.Operand(0) + available);
    copy.bufferOffset = span.offset;
    copy.staged = false;
}

std::byte* StageCopy(int copy, MatmulInput input, const Footprint& operand) {
    const auto index = static_cast<size_t>(copy);
    OperandCopy& taken = gCopies.all.at(index);
    const uint64_t first = static_cast<uint64_t>(operand.tensor.local.offset - taken.bufferOffset) + operand.offset;
    if (first > taken.bytes.size() || operand.Reach() > taken.bytes.size() - first) {
        Fault(rule::kOutOfBounds, "reads {} at bytes {} to {} of a tensor in UB, whose buffer ends after {}",
              operand.role, first, first + operand.Reach() - 1, taken.bytes.size());
    }
    std::byte* stage = StageOfThisAiv(input);
    if (!taken.staged || gCopies.lastStaged[input] != index) {
        AwaitCubeTasks();  // They may be reading what is there.
        std::copy(taken.bytes.begin(), taken.bytes.end(), stage);
        taken.staged = true;
        gCopies.lastStaged[input] = index;
    }
    return stage + first;
}

void DropOperandCopies() {
    gCopies.all.clear();
}

}  // namespace cubegroup::detail
