#include "copy/padded_rows.h"

#include <algorithm>
#include <cstring>

#include "copy/transfer.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

Footprint PaddingAt(const Footprint& data, uint64_t offset, uint64_t bytes, Flow flow) {
    Footprint padding = data;
    padding.offset = offset;
    padding.runBytes = bytes;
    padding.flow = flow;
    return padding;
}

}  // namespace

void MovePaddedRows(const char* name, const TensorRef& target, const Footprint& source, const PaddedLayout& layout,
                    uint64_t pitch, const Filler& filler, SourceLine at) {
    if (std::max(layout.left, layout.right) > kBlockBytes) {
        Fault(rule::kInvalidOperand, "calls {} with {} bytes of padding on one side; the most is 32", name,
              std::max(layout.left, layout.right));
    }
    const uint64_t rows = source.axes[0].count;
    const uint64_t dataEnd = layout.left + layout.data;
    const Footprint data = CopyTarget(target, layout.data, {{{rows, pitch}}}, layout.left);
    const std::array operands{source, data, PaddingAt(data, 0, layout.left, filler.flow),
                              PaddingAt(data, dataEnd, layout.Bytes() - dataEnd, filler.flow)};
    const Issued issued(DescribeCopy(name, operands, at));
    if (!issued) {
        return;
    }
    MoveStream(issued, operands);
    std::byte* row = issued.Operand(1) - layout.left;
    for (uint64_t done = 0; done < rows && layout.Bytes() > layout.data; ++done, row += pitch) {
        uint64_t first = 0;
        std::memcpy(&first, row + layout.left, layout.elementBytes);
        FillWithElement(row, layout.left, filler.value.value_or(first), layout.elementBytes);
        FillWithElement(row + dataEnd, layout.Bytes() - dataEnd, filler.value.value_or(first), layout.elementBytes);
    }
}

}  // namespace cubegroup::detail
