#include "copy/transfer.h"

#include <cstring>

#include "core/core.h"
#include "cubegroup/core/checked_calls.h"
#include "memory/atomic_update.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

/// Walks a footprint's stream.
class StreamCursor {
public:
    StreamCursor(std::byte* start, const Footprint& footprint) : start_(start), footprint_(footprint) {}

    std::byte* Address() const {
        const std::array<Axis, 3>& axes = footprint_.axes;
        return start_ + inRun_ + index_[0] * axes[0].stride + index_[1] * axes[1].stride + index_[2] * axes[2].stride;
    }

    void Advance(uint64_t bytes) {
        inRun_ += bytes;
        if (inRun_ < footprint_.runBytes) {
            return;
        }
        inRun_ = 0;
        for (size_t axis = 0; axis < index_.size() && ++index_[axis] == footprint_.axes[axis].count; ++axis) {
            index_[axis] = 0;
        }
    }

private:
    std::byte* start_;
    const Footprint& footprint_;
    uint64_t inRun_ = 0;
    std::array<uint64_t, 3> index_{};
};

/// Whether the first is rows, and the second the same rows cut into blocks: a copy from ND to NZ.
bool CutsRowsIntoBlocks(const Footprint& source, const Footprint& target) {
    return target.access == Access::Write && target.runBytes == kBlockBytes &&
           source.runBytes == kBlockBytes * target.axes[0].count && source.axes[0].count == target.axes[1].count &&
           source.axes[1].count == target.axes[2].count && source.axes[2].count == 1;
}

void MoveRowsIntoBlocks(const Issued& issued, const Footprint& source, const Footprint& target) {
    // Rows are usually pages apart, and the host does not prefetch across pages by itself.
    constexpr uint64_t kBytesAhead = 4096;
    const auto [blocks, rows, matrices] = target.axes;
    const uint64_t pitch = source.axes[0].stride;
    const uint64_t rowsAhead = CeilDiv(kBytesAhead, source.runBytes);
    for (uint64_t matrix = 0; matrix < matrices.count; ++matrix) {
        const std::byte* from = issued.Operand(0) + matrix * source.axes[1].stride;
        std::byte* to = issued.Operand(1) + matrix * matrices.stride;
        for (uint64_t row = 0; row < rows.count; ++row, from += pitch, to += rows.stride) {
            const std::byte* later = from + std::min(rowsAhead, rows.count - 1 - row) * pitch;
            for (uint64_t block = 0; block < blocks.count; ++block) {
                __builtin_prefetch(later + block * kBlockBytes, 0, 2);
                std::array<std::byte, kBlockBytes> bytes;
                std::memcpy(bytes.data(), from + block * kBlockBytes, kBlockBytes);
                std::memcpy(to + block * blocks.stride, bytes.data(), kBlockBytes);
            }
        }
    }
}

/// For a route that the chip lacks, which is copied all the same.
Pipe LikeliestPipe(Store from, Store to) {
    if (from == Store::Gm) {
        return Pipe::Mte2;
    }
    if (to == Store::Gm || !gCore.IsAic()) {
        return Pipe::Mte3;
    }
    return Pipe::Mte1;
}

}  // namespace

Footprint CopySource(const TensorRef& tensor, uint64_t runBytes, std::array<Axis, 3> axes, uint64_t offset) {
    return {.tensor = tensor, .offset = offset, .role = "a copy's source", .runBytes = runBytes, .axes = axes};
}

Footprint CopyTarget(const TensorRef& tensor, uint64_t runBytes, std::array<Axis, 3> axes, uint64_t offset) {
    const bool isAtomic = !tensor.isLocal && gCore.registers.atomic != AtomicOp::None;
    return {.tensor = tensor,
            .offset = offset,
            .access = isAtomic ? Access::AtomicUpdate : Access::Write,
            .role = "a copy's destination",
            .runBytes = runBytes,
            .axes = axes};
}

Footprint BoundedByStore(Footprint operand) {
    LocalSpan& span = operand.tensor.local;
    const std::optional<LocalAddress> place = operand.tensor.isLocal ? gCore.memory.Find(span.buffer) : std::nullopt;
    const uint64_t first = static_cast<uint64_t>(span.offset) + operand.offset;
    if (!place || operand.Empty() || first + operand.Reach() <= span.bufferBytes) {
        return operand;
    }
    if (operand.Writes()) {
        Flag(CheckedRule::OutOfBoundsWarning,
             "writes {} at bytes {} to {} of a buffer of {} in {}\nthe chip overwrites what follows the buffer; round "
             "its size up to whole fractals",
             operand.role, first, first + operand.Reach() - 1, span.bufferBytes, NameOf(place->store));
    }
    span = {gCore.memory.Start(place->store), gCore.memory.Capacity(place->store), span.position,
            span.offset + place->offset};
    operand.tensor.statedEnd = reinterpret_cast<uintptr_t>(span.buffer + span.bufferBytes);
    return operand;
}

Instruction DescribeCopy(const char* name, std::span<const Footprint> operands, SourceLine at) {
    Enter(at);
    const Store from = operands[0].InStore();
    const Store to = operands[1].InStore();
    const std::optional<CopyRoute> route = gCore.chip->FindRoute(from, to, gCore.id.kind);
    Instruction copy{name, Family::Copy, route ? route->pipe : LikeliestPipe(from, to), at, operands};
    if (from == Store::Ub || to == Store::Ub) {
        copy.onlyOn = CoreKind::Aiv;
    }
    return copy;
}

void MoveStream(const Issued& issued, std::span<const Footprint> operands) {
    if (CutsRowsIntoBlocks(operands[0], operands[1])) {
        MoveRowsIntoBlocks(issued, operands[0], operands[1]);
        return;
    }
    const uint64_t step = std::min(operands[0].runBytes, operands[1].runBytes);
    const bool isAtomic = operands[1].access == Access::AtomicUpdate;
    const uint64_t bytes = operands[0].StreamBytes();
    StreamCursor source(issued.Operand(0), operands[0]);
    StreamCursor target(issued.Operand(1), operands[1]);
    for (uint64_t done = 0; done < bytes; done += step) {
        if (isAtomic) {
            UpdateAtomically(target.Address(), source.Address(), step, gCore.registers.atomicType,
                             gCore.registers.atomic);
        } else {
            std::memmove(target.Address(), source.Address(), step);
        }
        source.Advance(step);
        target.Advance(step);
    }
}

void FillWithElement(std::byte* target, size_t bytes, uint64_t element, size_t elementBytes) {
    for (size_t filled = elementBytes; filled < sizeof(element); filled *= 2) {
        element = (element & ((uint64_t{1} << (8 * filled)) - 1)) | element << (8 * filled);
    }
    size_t offset = 0;
    for (; offset + sizeof(element) <= bytes; offset += sizeof(element)) {
        std::memcpy(target + offset, &element, sizeof(element));
    }
    std::memcpy(target + offset, &element, bytes - offset);
}

void CheckCopyField(const char* name, uint64_t value, uint64_t most) {
    if (value > most) {
        Flag(CheckedRule::CopyLimit, "copies with a {} of {}, and the instruction holds at most {}\nsplit the copy",
             name, value, most);
    }
}

void FlagTruncatedField(int64_t value, SourceLine at) {
    FlagBetween(
        CheckedRule::CopyLimit, {at}, {},
        "gives a copy a count, length or gap of {}, and the field holds 0 to 65535\nthe chip would use {}; copy "
        "row by row, or with DataCopyPad and DataCopyExtParams",
        value, static_cast<uint16_t>(value));
}

}  // namespace cubegroup::detail
