#include "cubegroup/core/copy.h"

#include <algorithm>

#include "core/copy_checks.h"
#include "core/current_core.h"
#include "core/tensor_access.h"
#include "memory/atomic_update.h"
#include "report/findings.h"
#include "trace/recorder.h"

namespace cubegroup::detail {
namespace {

constexpr uint64_t kMostRows = 4095;

bool IsInUb(const TensorRef& tensor) {
    return tensor.isLocal && StoreFor(tensor.local.position).hardware == AscendC::Hardware::UB;
}

/// False if the copy is not for this kind of core. It moves `rows` of `rowBytes`.
bool BeginCopy(const TensorRef& target, const TensorRef& source, size_t rows, size_t rowBytes, SourceLine at) {
    Enter(at);
    if (gCore.IsAic() && (IsInUb(target) || IsInUb(source))) {
        return false;
    }
    if (!target.isLocal || !source.isLocal) {
        gWaiter.Step();
    }
    NoteProgress();
    if (gGm.observer != nullptr && rows * rowBytes > 0) {
        CheckCopyField("block count", rows, kMostRows);
        CheckCopyEnds(target, source, rows * rowBytes);
    }
    return true;
}

/// One end of a copy: rows that begin `offset` bytes into a tensor.
struct CopyEnd {
    const TensorRef& tensor;
    size_t pitch;
    size_t offset = 0;
};

/// Returns the address of the first row of the target.
std::byte* MoveRows(const CopyEnd& to, const CopyEnd& from, size_t rows, size_t rowBytes) {
    const ScopedSpan span(Span::Copy, !to.tensor.isLocal ? 2 : (!from.tensor.isLocal ? 1 : 0),
                          {static_cast<int32_t>(rows), static_cast<int32_t>(rowBytes)});
    const CoreRegisters& registers = gCore.registers;
    const AtomicOp atomic = to.tensor.isLocal ? AtomicOp::None : registers.atomic;
    const std::byte* source =
        AccessTensor(from.tensor, from.offset, {nullptr, rowBytes, rows, from.pitch}, Access::Read, "a copy's source");
    std::byte* target =
        AccessTensor(to.tensor, to.offset, {nullptr, rowBytes, rows, to.pitch},
                     atomic == AtomicOp::None ? Access::Write : Access::AtomicUpdate, "a copy's destination");
    for (size_t row = 0; row < rows && rowBytes > 0; ++row) {
        if (atomic == AtomicOp::None) {
            std::memmove(target + row * to.pitch, source + row * from.pitch, rowBytes);
        } else {
            UpdateAtomically(target + row * to.pitch, source + row * from.pitch, rowBytes, registers.atomicType,
                             atomic);
        }
    }
    if (gGm.observer != nullptr && !from.tensor.isLocal && rows * rowBytes > 0) {
        gGm.observer->AfterRead({KernelsAddress(source), rowBytes, rows, from.pitch});
    }
    return target;
}

void Repeat(std::byte* target, size_t bytes, uint64_t element, size_t elementBytes) {
    for (size_t filled = elementBytes; filled < sizeof(element); filled *= 2) {
        element = (element & ((uint64_t{1} << (8 * filled)) - 1)) | element << (8 * filled);
    }
    size_t offset = 0;
    for (; offset + sizeof(element) <= bytes; offset += sizeof(element)) {
        std::memcpy(target + offset, &element, sizeof(element));
    }
    std::memcpy(target + offset, &element, bytes - offset);
}

void CopyPaddedIn(const TensorRef& target, const TensorRef& source, const AscendC::DataCopyExtParams& rows,
                  const CopyPadding& padding) {
    const size_t left = size_t{padding.left} * padding.elementBytes;
    const size_t right = size_t{padding.right} * padding.elementBytes;
    if (std::max(left, right) > kBlockBytes) {
        Fault(rule::kInvalidOperand, "calls DataCopyPad with {} bytes of padding on one side; the most is 32",
              std::max(left, right));
    }
    const size_t padded = RoundUp(left + rows.blockLen + right, kBlockBytes);
    const size_t pitch = padded + rows.dstStride * kBlockBytes;
    std::byte* row =
        AccessTensor(target, 0, {nullptr, padded, rows.blockCount, pitch}, Access::Write, "a copy's destination");
    MoveRows({target, pitch, left}, {source, size_t{rows.blockLen} + rows.srcStride}, rows.blockCount, rows.blockLen);
    for (size_t done = 0; done < rows.blockCount; ++done, row += pitch) {
        // An unspecified filler is the row's first element, so that a kernel which counts on zeroes goes wrong here
        // too.
        uint64_t value = 0;
        std::memcpy(&value, row + left, padding.elementBytes);
        value = padding.hasValue ? padding.value : gCore.registers.padValue.value_or(value);
        Repeat(row, left, value, padding.elementBytes);
        Repeat(row + left + rows.blockLen, padded - left - rows.blockLen, value, padding.elementBytes);
    }
}

}  // namespace

void CopyBlocks(const TensorRef& target, const TensorRef& source, const CopyRows& rows, SourceLine at) {
    if (BeginCopy(target, source, rows.rows, rows.rowBytes, at)) {
        const size_t bytes = rows.rowBytes / kBlockBytes * kBlockBytes;
        if (bytes != rows.rowBytes) {
            Flag(CheckedRule::Misaligned,
                 "calls DataCopy for {} bytes, which round down to {}\nit moves whole blocks of 32 bytes; use "
                 "DataCopyPad",
                 rows.rowBytes, bytes);
        }
        MoveRows({target, bytes + rows.targetGap}, {source, bytes + rows.sourceGap}, rows.rows, bytes);
    }
}

void CopyPadded(const TensorRef& target, const TensorRef& source, const AscendC::DataCopyExtParams& rows,
                const CopyPadding& padding, SourceLine at) {
    if (!BeginCopy(target, source, rows.blockCount, rows.blockLen, at) || rows.blockLen == 0) {
        return;
    }
    CheckCopyField("length", rows.blockLen, (1 << 21) - 1);
    if (target.isLocal) {
        CopyPaddedIn(target, source, rows, padding);
    } else {
        MoveRows({target, size_t{rows.blockLen} + rows.dstStride},
                 {source, RoundUp<size_t>(rows.blockLen, kBlockBytes) + rows.srcStride * kBlockBytes}, rows.blockCount,
                 rows.blockLen);
    }
}

void CopyToNz(const TensorRef& target, const TensorRef& source, const AscendC::Nd2NzParams& params, size_t elementBytes,
              SourceLine at) {
    const size_t rowBytes = params.dValue * elementBytes;
    if (!BeginCopy(target, source, params.ndNum, params.nValue * rowBytes, at)) {
        return;
    }
    CheckCopyField("row count or destination stride",
                   std::max({params.nValue, params.dstNzC0Stride, params.dstNzNStride}), 16384);
    const size_t pitch = params.dstNzNStride * kBlockBytes;
    for (size_t matrix = 0; matrix < params.ndNum; ++matrix) {
        for (size_t column = 0; column < rowBytes; column += kBlockBytes) {
            const size_t offset = matrix * params.dstNzMatrixStride * elementBytes + column * params.dstNzC0Stride;
            const size_t bytes = std::min(kBlockBytes, rowBytes - column);
            std::byte* strip = AccessTensor(target, offset, {nullptr, kBlockBytes, params.nValue, pitch}, Access::Write,
                                            "a copy's destination");
            MoveRows(
                {target, pitch, offset},
                {source, params.srcDValue * elementBytes, matrix * params.srcNdMatrixStride * elementBytes + column},
                params.nValue, bytes);
            for (size_t row = 0; row < params.nValue && bytes < kBlockBytes; ++row) {
                std::memset(strip + row * pitch + bytes, 0, kBlockBytes - bytes);
            }
        }
    }
}

void CopyFromNz(const TensorRef& target, const TensorRef& source, const AscendC::Nz2NdParamsFull& params,
                size_t elementBytes, SourceLine at) {
    if (!BeginCopy(target, source, params.ndNum, size_t{params.nValue} * params.dValue * elementBytes, at)) {
        return;
    }
    constexpr size_t kStrip = kFractalRows;
    for (size_t matrix = 0; matrix < params.ndNum; ++matrix) {
        for (size_t column = 0; column < params.dValue; column += kStrip) {
            MoveRows(
                {target, params.dstDStride * elementBytes, (matrix * params.dstNdMatrixStride + column) * elementBytes},
                {source, kStrip * elementBytes,
                 (matrix * params.srcNdMatrixStride * kStrip * kStrip + column * params.srcNStride) * elementBytes},
                params.nValue, std::min(kStrip, params.dValue - column) * elementBytes);
        }
    }
}

void FillGm(const void* target, uint64_t count, size_t elementBytes, uint64_t value, SourceLine at) {
    Enter(at);
    if (!gCore.IsAic() && count > 0) {
        gWaiter.Step();
        const LongWork working;
        const Region region{target, Region{nullptr, elementBytes, count, elementBytes}.Span()};
        Repeat(AccessGm(region, Access::Write, "a fill"), region.rowBytes, value, elementBytes);
    }
}

void SetCopyAtomic(AtomicOp op, ElementType type, SourceLine at) {
    SetCopyAtomicType(type, at);
    gCore.registers.atomic = op;
}

void SetCopyAtomicType(ElementType type, SourceLine at) {
    Enter(at);
    gCore.registers.atomicType = type;
}

void SetCopyPadValue(uint64_t value, SourceLine at) {
    Enter(at);
    gCore.registers.padValue = value;
}

}  // namespace cubegroup::detail
