// The SPM buffer: room in GM to which a kernel spills UB. Its calls order themselves with the work around them.
#include <cstring>

#include "core/core.h"
#include "cubegroup/core/pipe.h"
#include "report/core_record.h"

namespace cubegroup::detail {

void SpmBuffer::Transfer(Direction direction, const LocalSpan& local, int32_t offset, const SpmRows& rows,
                         SourceLine at) const {
    const bool spills = direction == Direction::Write;
    const char* name = spills ? "WriteSpmBuffer" : "ReadSpmBuffer";
    if (!RunsOn(CoreKind::Aiv, name, at)) {
        return;
    }
    if (start == nullptr) {
        Fault(rule::kInvalidOperand, "calls {} before InitSpmBuffer", name);
    }
    const auto describe = [&](const TensorRef& tensor, Access access, uint64_t gap) {
        return Footprint{.tensor = tensor,
                         .access = access,
                         .role = access == Access::Read ? "a copy's source" : "a copy's destination",
                         .runBytes = rows.blocks * kBlockBytes,
                         .axes = {{{rows.count, (rows.blocks + gap) * kBlockBytes}}}};
    };
    const TensorRef inGm = TensorRef::InGm(static_cast<const std::byte*>(start) + offset);
    const std::array operands{describe(spills ? local : inGm, Access::Read, rows.sourceGap),
                              describe(spills ? inGm : local, Access::Write, rows.destinationGap)};
    const uint64_t reach = operands[spills ? 1 : 0].Reach();
    if (offset < 0 || offset > bytes || reach > static_cast<uint64_t>(bytes - offset)) {
        Fault(rule::kOutOfBounds, "calls {} for {} bytes from byte {} of an SPM buffer of {}", name, reach, offset,
              bytes);
    }

    const Pipe pipe = spills ? Pipe::Mte3 : Pipe::Mte2;
    const std::array others{Pipe::V, spills ? Pipe::Mte2 : Pipe::Mte3};
    for (const Pipe other : others) {
        OrderPipes(name, other, pipe, at);
    }
    {
        const Issued issued({name, Family::Copy, pipe, at, operands});
        for (uint64_t row = 0; row < rows.count; ++row) {
            std::memcpy(issued.Operand(1) + row * operands[1].axes[0].stride,
                        issued.Operand(0) + row * operands[0].axes[0].stride, operands[0].runBytes);
        }
    }
    for (const Pipe other : others) {
        OrderPipes(name, pipe, other, at);
    }
}

}  // namespace cubegroup::detail
