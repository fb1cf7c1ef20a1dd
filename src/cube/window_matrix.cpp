#include "cube/window_matrix.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace cubegroup::detail {
namespace {

/// How many positions a filter has along one side of the padded image.
int64_t PositionsAlong(int64_t side, int filter, int dilation, int stride) {
    const int64_t room = side - (int64_t{filter} - 1) * dilation - 1;
    return std::max<int64_t>(room, 0) / std::max(stride, 1) + 1;
}

}  // namespace

WindowMatrix::WindowMatrix(const WindowLoad& load, const FeatureMap& map, const LoadRepeat& repeat,
                           uint32_t elementBits)
    : load_(load),
      map_(map),
      wholePlanes_(static_cast<uint64_t>(load.channels) / ElementsInBlock(elementBits)),
      narrowBytes_(static_cast<uint64_t>(load.channels) * elementBits / 8 % kBlockBytes),
      isPlainMatrix_(load.filter.width * load.filter.height == 1 && load.stride.width == 1 && load.stride.height == 1 &&
                     map.padLeft + map.padRight + map.padTop == 0) {
    // The chip has narrow planes only of these widths. Any other count of channels is taken as rounded up.
    if (narrowBytes_ != 0 && (!std::has_single_bit(narrowBytes_) || narrowBytes_ < 4)) {
        narrowBytes_ = 0;
        ++wholePlanes_;
    }
    const uint32_t alongM = repeat.alongK ? 1 : repeat.times;
    for (uint32_t done = 0; done < alongM; ++done) {
        const int64_t rows = done + 1 < alongM ? RoundUp(load.rows, kFractalRows) : load.rows;
        AddRows(load.firstRow + int64_t{done} * repeat.stride * kFractalRows, rows);
    }
    const uint64_t perStrip = ElementsInBlock(elementBits);
    for (uint64_t done = 0; done < (repeat.alongK ? repeat.times : 1); ++done) {
        AddStrips(static_cast<uint64_t>(load.firstColumn) / perStrip + done * repeat.stride,
                  CeilDiv(static_cast<uint64_t>(load.columns), perStrip));
    }
}

void WindowMatrix::AddRows(int64_t first, int64_t count) {
    const int64_t across = PositionsAlong(map_.padLeft + map_.width + map_.padRight, load_.filter.width,
                                          load_.dilation.width, load_.stride.width);
    for (int64_t row = first; row < first + count; ++row) {
        corners_.push_back(
            {row / across * load_.stride.height - map_.padTop, row % across * load_.stride.width - map_.padLeft});
    }
}

void WindowMatrix::AddStrips(uint64_t first, uint64_t count) {
    const auto area = static_cast<uint64_t>(load_.filter.width) * static_cast<uint64_t>(load_.filter.height);
    const auto addTap = [&](uint64_t plane, uint64_t inFilter, uint64_t bytes) {
        const auto index = static_cast<int64_t>(inFilter);
        taps_.push_back(
            {{index / load_.filter.width * load_.dilation.height, index % load_.filter.width * load_.dilation.width},
             plane,
             bytes});
    };
    for (uint64_t strip = first; strip < first + count; ++strip, ++strips_) {
        if (strip < wholePlanes_ * area) {
            addTap(strip / area, strip % area, kBlockBytes);
        } else if (narrowBytes_ != 0) {
            const uint64_t perStrip = kBlockBytes / narrowBytes_;
            const uint64_t firstTap = (strip - wholePlanes_ * area) * perStrip;
            for (uint64_t tap = firstTap; tap < std::min(firstTap + perStrip, area); ++tap) {
                addTap(wholePlanes_, tap, narrowBytes_);
            }
        }
        firstTaps_.push_back(taps_.size());
    }
}

uint64_t WindowMatrix::PlaneBytes() const {
    return static_cast<uint64_t>(map_.height) * static_cast<uint64_t>(map_.width) * kBlockBytes;
}

std::optional<uint64_t> WindowMatrix::PixelAt(Point corner, const Tap& tap) const {
    const int64_t y = corner.y + tap.inFilter.y;
    const int64_t x = corner.x + tap.inFilter.x;
    if (y < 0 || y >= map_.height || x < 0 || x >= map_.width) {
        return std::nullopt;
    }
    return y * map_.width + x;
}

std::array<WindowMatrix::Pixels, 2> WindowMatrix::PixelsTaken() const {
    // No tap of a row comes before its corner or after the filter's far corner, once both are moved into the image.
    const auto nearest = [this](int64_t y, int64_t x) {
        return static_cast<uint64_t>(std::clamp<int64_t>(y, 0, map_.height - 1) * map_.width +
                                     std::clamp<int64_t>(x, 0, map_.width - 1));
    };
    uint64_t first = UINT64_MAX;
    uint64_t end = 0;
    for (const auto& [y, x] : corners_) {
        if (y < map_.height) {
            first = std::min(first, nearest(y, x));
            end = std::max(end, 1 + nearest(y + int64_t{load_.filter.height - 1} * load_.dilation.height,
                                            x + int64_t{load_.filter.width - 1} * load_.dilation.width));
        }
    }
    if (end == 0 || taps_.empty()) {
        return {};
    }
    const auto [lowest, highest] = std::minmax_element(
        taps_.begin(), taps_.end(), [](const Tap& one, const Tap& other) { return one.plane < other.plane; });
    const uint64_t planes = std::min(highest->plane + 1, wholePlanes_) - lowest->plane;
    const uint64_t narrow = highest->plane == wholePlanes_ ? narrowBytes_ : 0;
    return {{{lowest->plane * PlaneBytes() + first * kBlockBytes, (end - first) * kBlockBytes, {planes, PlaneBytes()}},
             {wholePlanes_ * PlaneBytes() + first * narrow, (end - first) * narrow}}};
}

void WindowMatrix::Gather(const Image& image, size_t firstRow, size_t strip, std::byte* fractal) const {
    const std::span<const Tap> taps =
        strip < strips_ ? std::span(taps_).subspan(firstTaps_[strip], firstTaps_[strip + 1] - firstTaps_[strip])
                        : std::span<const Tap>();
    const auto addressOf = [&](const Tap& tap, uint64_t pixel) {
        const uint64_t offset = image.start + tap.plane * PlaneBytes() + pixel * tap.bytes;
        return image.origin + static_cast<ptrdiff_t>(image.boundary == 0 ? offset : offset % image.boundary);
    };
    const size_t rows = std::min(kFractalSide, Rows() - firstRow);
    if (isPlainMatrix_ && image.boundary == 0 && rows == kFractalSide && taps.size() == 1 &&
        taps[0].bytes == kBlockBytes && PixelAt(corners_[firstRow + rows - 1], taps[0])) {
        std::memcpy(fractal, addressOf(taps[0], PixelAt(corners_[firstRow], taps[0]).value_or(0)), kFractalBytes);
        return;
    }
    for (size_t row = 0; row < kFractalSide; ++row) {
        std::byte* target = fractal + row * kBlockBytes;
        std::memcpy(target, image.padding, kBlockBytes);
        for (const Tap& tap : row < rows ? taps : std::span<const Tap>()) {
            if (const std::optional<uint64_t> pixel = PixelAt(corners_[firstRow + row], tap)) {
                std::memcpy(target, addressOf(tap, *pixel), tap.bytes);
            }
            target += tap.bytes;
        }
    }
}

}  // namespace cubegroup::detail
