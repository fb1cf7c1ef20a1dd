// Rows that a copy into UB pads on the left and on the right, up to a whole block.
#pragma once

#include <optional>

#include "core/instruction.h"
#include "cubegroup/core/copy.h"

namespace cubegroup::detail {

/// One row in UB, in bytes.
struct PaddedLayout {
    PaddedLayout(uint64_t dataBytes, const CopyPadding& padding)
        : elementBytes(padding.elementBytes),
          left(padding.left * elementBytes),
          data(dataBytes),
          right(padding.right * elementBytes) {}

    uint64_t Bytes() const { return RoundUp<uint64_t>(left + data + right, kBlockBytes); }

    uint64_t elementBytes;
    uint64_t left;
    uint64_t data;
    uint64_t right;
};

/// What goes around the rows.
struct Filler {
    std::optional<uint64_t> value{};  ///< Without one, each row's first element.
    Flow flow = Flow::Opaque;
};

/// Copies the rows of `source` to rows of the target that are `pitch` bytes apart.
void MovePaddedRows(const char* name, const TensorRef& target, const Footprint& source, const PaddedLayout& layout,
                    uint64_t pitch, const Filler& filler, SourceLine at);

}  // namespace cubegroup::detail
