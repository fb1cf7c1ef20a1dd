// The matrix that a 3D load makes of an image: a row for each position of the filter, and a column for each element
// under the filter.
//
// The image is cut into planes of one block's worth of channels. The columns go through the planes, in each through the
// filter's rows and columns, and last through the channels. The last plane may be narrower than a block.
#pragma once

#include <vector>

#include "core/cube_registers.h"
#include "cube/operands.h"
#include "cubegroup/cube/load_data_3d.h"

namespace cubegroup::detail {

/// The block of that matrix that one call loads, with its repeats joined.
class WindowMatrix {
public:
    WindowMatrix(const WindowLoad& load, const FeatureMap& map, const LoadRepeat& repeat, uint32_t elementBits);

    size_t Rows() const { return corners_.size(); }
    /// Its width in blocks.
    size_t Strips() const { return strips_; }

    /// The bytes of the image that it may take: the same pixels of each whole plane, and of the narrow one.
    struct Pixels {
        uint64_t offset = 0;
        uint64_t bytes = 0;
        Axis planes{};
    };
    std::array<Pixels, 2> PixelsTaken() const;

    struct Image {
        const std::byte* origin;
        uint64_t start;     ///< From `origin` to the image. It is below zero, modulo 2^64, if `origin` lies inside it.
        uint64_t boundary;  ///< Offsets from `origin` wrap round here. 0 for never.
        const std::byte* padding;  ///< A block of it.
    };

    /// Writes the fractal of 16 rows from `firstRow`. What lies outside the block is padding.
    void Gather(const Image& image, size_t firstRow, size_t strip, std::byte* fractal) const;

private:
    struct Point {
        int64_t y;
        int64_t x;
    };
    /// Columns that come from one pixel of one plane.
    struct Tap {
        Point inFilter;
        uint64_t plane;
        uint64_t bytes;  ///< Of a pixel in that plane.
    };

    void AddRows(int64_t first, int64_t count);
    void AddStrips(uint64_t first, uint64_t count);
    /// Its number in a plane; nothing if it is in the padding.
    std::optional<uint64_t> PixelAt(Point corner, const Tap& tap) const;
    uint64_t PlaneBytes() const;

    WindowLoad load_;
    FeatureMap map_;
    uint64_t wholePlanes_;
    uint64_t narrowBytes_;  ///< Of a pixel in the narrow plane; 0 if there is none.
    bool isPlainMatrix_;    ///< Row i is pixel i.

    std::vector<Point> corners_;  ///< For each row, where the filter's top left corner is in the image.
    size_t strips_ = 0;
    std::vector<Tap> taps_;
    std::vector<size_t> firstTaps_{0};  ///< Of each strip, and one past the last.
};

}  // namespace cubegroup::detail
