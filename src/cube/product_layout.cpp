#include "cube/product_layout.h"

#include <cstring>

namespace cubegroup::detail {
namespace {

void WidenNibbles(const std::byte* block, std::byte* widened) {
    for (size_t index = 0; index < kBlockBytes; ++index) {
        widened[2 * index] = static_cast<std::byte>(static_cast<int8_t>(block[index] << 4) >> 4);
        widened[2 * index + 1] = static_cast<std::byte>(static_cast<int8_t>(block[index]) >> 4);
    }
}

InputLayout LayoutOfA(size_t m, size_t k, uint32_t elementBits, bool alignsK) {
    if (m == 1) {
        return {1, k, elementBits, 0, kBlockBytes};
    }
    const size_t stored = alignsK && elementBits == 32 ? RoundUp(k, kFractalSide) : k;
    return {m, k, elementBits, CeilDiv(stored, ElementsInBlock(elementBits)) * kFractalBytes, kFractalBytes};
}

}  // namespace

Footprint InputLayout::Describe(const char* role, const TensorRef& tensor) const {
    const size_t run = std::min(strideAlongK, kFractalBytes);
    return CubeSource(role, tensor, run, {{{Blocks(), strideAlongK}, {CeilDiv(lines, kFractalSide), strideAcross}}});
}

void InputLayout::Gather(const std::byte* fractals, std::vector<std::byte>& gathered) const {
    const size_t pitch = GatheredPitch();
    const size_t blocks = Blocks();
    const size_t step = strideAlongK;
    gathered.resize(std::max(gathered.size(), lines * pitch));
    for (size_t line = 0; line < lines; ++line) {
        const std::byte* from = fractals + OffsetOfLine(line);
        std::byte* to = &gathered[line * pitch];
        if (elementBits == 4) {
            for (size_t block = 0; block < blocks; ++block) {
                WidenNibbles(from + block * step, to + block * 2 * kBlockBytes);
            }
        } else {
            for (size_t block = 0; block < blocks; ++block) {
                std::memcpy(to + block * kBlockBytes, from + block * step, kBlockBytes);
            }
        }
    }
}

ProductLayout::ProductLayout(size_t rows, size_t columns, size_t depth, uint32_t elementBits, bool alignsK,
                             bool isSparse)
    : m(rows),
      n(columns),
      k(depth),
      a(LayoutOfA(m, k, elementBits, alignsK)),
      b{n, isSparse ? 2 * CeilDiv<size_t>(k, 4) : k, elementBits, kFractalBytes,
        CeilDiv(n, kFractalSide) * kFractalBytes} {}

void ProductLayout::GatherSums(const std::byte* fractals, uint32_t* rows) const {
    const size_t height = PaddedRows();
    const size_t width = PaddedColumns();
    for (size_t top = 0; top < height; top += kFractalSide) {
        for (size_t left = 0; left < width; left += kFractalSide) {
            const std::byte* fractal = fractals + left * height * kSumBytes + top * kSumRowBytes;
            for (size_t row = 0; row < kFractalSide; ++row) {
                std::memcpy(rows + (top + row) * width + left, fractal + row * kSumRowBytes, kSumRowBytes);
            }
        }
    }
}

void ProductLayout::ScatterSums(const uint32_t* rows, std::byte* fractals) const {
    const size_t height = PaddedRows();
    const size_t width = PaddedColumns();
    for (size_t top = 0; top < height; top += kFractalSide) {
        for (size_t left = 0; left < width; left += kFractalSide) {
            std::byte* fractal = fractals + left * height * kSumBytes + top * kSumRowBytes;
            for (size_t row = 0; row < kFractalSide; ++row) {
                std::memcpy(fractal + row * kSumRowBytes, rows + (top + row) * width + left, kSumRowBytes);
            }
        }
    }
}

}  // namespace cubegroup::detail
