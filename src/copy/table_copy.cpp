#include "copy/table_copy.h"

#include <algorithm>

#include "copy/transfer.h"
#include "core/core.h"

namespace cubegroup::detail {

void CopyIntoTable(const char* name, const TensorRef& target, const TensorRef& source,
                   const AscendC::DataCopyParams& params, bool widens, SourceLine at) {
    const bool isBias = StoreOf(target.local.position) == Store::BiasTable;
    const uint64_t unit = isBias ? gCore.chip->biasBurstBytes : gCore.chip->scaleBurstBytes;
    const uint64_t sourceBytes = params.blockLen * unit;
    const uint64_t targetBytes = widens ? 2 * sourceBytes : sourceBytes;
    const Axis sourceRows{params.blockCount, sourceBytes + params.srcStride * kBlockBytes};
    const Axis targetRows{params.blockCount, targetBytes + params.dstStride * unit};
    std::array operands{BoundedByStore(CopySource(source, sourceBytes, {sourceRows})),
                        CopyTarget(target, targetBytes, {targetRows})};
    // A buffer is rounded up only to blocks, and the next one starts on a whole unit.
    LocalSpan& span = operands[1].tensor.local;
    span.bufferBytes = RoundUp(span.bufferBytes, static_cast<uint32_t>(unit));
    operands[1] = BoundedByStore(operands[1]);
    for (Footprint& operand : operands) {
        operand.tensor.statedEnd = reinterpret_cast<uintptr_t>(operand.Start()) + operand.Reach();
    }
    if (widens) {
        operands[0].elementBits = kElementBits<half>;
        operands[1].elementBits = kElementBits<float>;
    }
    const Issued issued(DescribeCopy(name, operands, at));
    if (!issued) {
        return;
    }
    if (!widens) {
        MoveStream(issued, operands);
        return;
    }
    for (uint64_t row = 0; row < sourceRows.count; ++row) {
        std::copy_n(reinterpret_cast<const half*>(issued.Operand(0) + row * sourceRows.stride),
                    sourceBytes / sizeof(half), reinterpret_cast<float*>(issued.Operand(1) + row * targetRows.stride));
    }
}

}  // namespace cubegroup::detail
