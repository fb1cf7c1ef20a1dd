// The 3D load: how it lays its block of the window matrix out in L0A or L0B.
#include <cstring>

#include "copy/transfer.h"
#include "core/core.h"
#include "cube/transposition.h"
#include "cube/window_matrix.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

enum class WindowLayout : uint8_t {
    IntoA,            ///< A is the block.
    TransposedIntoA,  ///< A is its transpose.
    IntoB,            ///< B is the block, so each fractal is transposed and stays in its place.
};

class WindowTransfer final : public Dataflow {
public:
    WindowTransfer(const WindowMatrix& matrix, WindowLayout layout, uint32_t elementBits)
        : matrix_(matrix),
          layout_(layout),
          elementBits_(elementBits),
          perSquare_(layout == WindowLayout::IntoA ? 1 : FractalsInSquare(elementBits)),
          down_(CeilDiv(matrix.Rows(), kFractalSide)),
          across_(CeilDiv(matrix.Strips(), perSquare_)) {}

    void Load(const char* name, const TensorRef& target, const TensorRef& source, SourceLine at) {
        const auto [whole, narrow] = matrix_.PixelsTaken();
        operands_ = {
            Footprint{.tensor = source, .offset = whole.offset, .runBytes = whole.bytes, .axes = {whole.planes}},
            CubeTarget("a load's destination", target, TargetFractals() * kFractalBytes),
            Footprint{.tensor = source, .offset = narrow.offset, .runBytes = narrow.bytes}};
        WrapAtBoundary(name, source);
        for (Footprint* part : {operands_.data(), &operands_[2]}) {
            *part = CubeSource("a load's source", part->tensor, part->runBytes, part->axes, part->offset);
        }
        const Issued issued({.name = name,
                             .family = Family::Cube,
                             .pipe = Pipe::Mte1,
                             .at = at,
                             .operands = operands_,
                             .dataflow = this});
        std::array<std::byte, kBlockBytes> padding;
        const uint32_t value = gCore.registers.cube.padding;
        FillWithElement(padding.data(), padding.size(), elementBits_ == 4 ? (value & 0xf) * 0x11 : value,
                        CeilDiv(elementBits_, 8U));
        Move(std::array{issued.Operand(0), issued.Operand(1), issued.Operand(2)}, padding.data());
    }

    void Carry(std::span<std::byte* const> shadows) const override {
        static constexpr std::array<std::byte, kBlockBytes> kWritten{};
        Move(shadows, kWritten.data());
    }

private:
    /// A B of 32-bit elements has fractals of 8 rows, so it may need only half of the last squares.
    bool HalvesLastSquares() const {
        return layout_ == WindowLayout::IntoB && perSquare_ == 2 &&
               (matrix_.Rows() - 1) % kFractalSide < kFractalSide / 2;
    }

    size_t TargetFractals() const { return (down_ * perSquare_ - (HalvesLastSquares() ? 1 : 0)) * across_; }

    /// A load that comes to the boundary may read anything below it.
    void WrapAtBoundary(const char* name, const TensorRef& source) {
        const uint32_t boundary = gCore.registers.cube.l1Boundary;
        const std::optional<LocalAddress> place = gCore.memory.Find(source.local.Data());
        const auto passes = [&](const Footprint& part) {
            return !part.Empty() && place->offset + part.offset + part.Reach() > boundary;
        };
        if (boundary == 0 || !place || (!passes(operands_[0]) && !passes(operands_[2]))) {
            return;
        }
        if (place->offset >= boundary) {
            Fault(rule::kInvalidOperand,
                  "calls {} from byte {} of L1, past the boundary of {} that SetLoadDataBoundary set", name,
                  place->offset, boundary);
        }
        const LocalSpan l1{gCore.memory.Start(Store::L1), gCore.memory.Capacity(Store::L1), source.local.position};
        operands_[0] = {.tensor = l1, .runBytes = boundary};
        operands_[2] = {.tensor = l1};
        wrapped_ = WindowMatrix::Image{nullptr, place->offset, boundary, nullptr};
    }

    void Move(std::span<std::byte* const> ends, const std::byte* padding) const {
        const size_t part = operands_[0].Empty() ? 2 : 0;
        WindowMatrix::Image image =
            wrapped_.value_or(WindowMatrix::Image{nullptr, 0 - operands_[part].offset, 0, nullptr});
        image.origin = ends[part];
        image.padding = padding;
        for (size_t down = 0; down < down_; ++down) {
            for (size_t across = 0; across < across_; ++across) {
                MoveSquare(image, down, across, ends[1]);
            }
        }
    }

    void MoveSquare(const WindowMatrix::Image& image, size_t down, size_t across, std::byte* target) const {
        if (layout_ == WindowLayout::IntoA) {
            matrix_.Gather(image, down * kFractalSide, across, target + (down * across_ + across) * kFractalBytes);
            return;
        }
        std::array<std::byte, 2 * kFractalBytes> square;
        for (size_t fractal = 0; fractal < perSquare_; ++fractal) {
            matrix_.Gather(image, down * kFractalSide, across * perSquare_ + fractal, &square[fractal * kFractalBytes]);
        }
        if (layout_ == WindowLayout::TransposedIntoA) {
            TransposeSquare(elementBits_, square.data(), target + (across * down_ + down) * perSquare_ * kFractalBytes,
                            kFractalBytes);
            return;
        }
        std::byte* place = target + (down * perSquare_ * across_ + across) * kFractalBytes;
        if (down + 1 == down_ && HalvesLastSquares()) {
            std::array<std::byte, 2 * kFractalBytes> transposed;
            TransposeSquare(elementBits_, square.data(), transposed.data(), kFractalBytes);
            std::memcpy(place, transposed.data(), kFractalBytes);
        } else {
            TransposeSquare(elementBits_, square.data(), place, across_ * kFractalBytes);
        }
    }

    const WindowMatrix& matrix_;
    WindowLayout layout_;
    uint32_t elementBits_;
    size_t perSquare_;  ///< Fractals.
    size_t down_;       ///< Squares.
    size_t across_;
    std::array<Footprint, 3> operands_{};  ///< The whole planes, the target and the narrow plane.
    std::optional<WindowMatrix::Image> wrapped_;
};

WindowLayout LayoutOfWindows(const char* name, Store target, bool transposes, uint32_t elementBits) {
    if (elementBits > 32 || (elementBits < 16 && (target == Store::L0b || transposes))) {
        Fault(
            rule::kUnsupported,
            "calls the 3D form of {} for elements of {} bits into {}\nit transposes only 16 and 32 bits, and it always "
            "transposes into L0B; use LoadDataWithTranspose",
            name, elementBits, NameOf(target));
    }
    if (target == Store::L0b) {
        return WindowLayout::IntoB;
    }
    return transposes ? WindowLayout::TransposedIntoA : WindowLayout::IntoA;
}

void CheckWindowLoad(const char* name, const WindowLoad& load, uint32_t elementBits) {
    constexpr int kLargestStride = 63;
    const auto perBlock = static_cast<int>(ElementsInBlock(elementBits));
    const auto extra = static_cast<uint32_t>(load.channels % perBlock);
    if (extra != 0 && (!std::has_single_bit(extra) || extra < 4 || extra * elementBits < 32)) {
        Flag(CheckedRule::NotOnChip, "calls {} with a channelSize of {}\nround it up to a multiple of {}", name,
             load.channels, perBlock);
    }
    if (load.firstColumn % perBlock != 0) {
        Flag(CheckedRule::NotOnChip, "calls {} with a kStartPt of {}\nit must be a multiple of {}", name,
             load.firstColumn, perBlock);
    }
    CheckCubeField(name, "a stride", static_cast<uint64_t>(std::max(load.stride.width, load.stride.height)),
                   kLargestStride);
}

/// Before anything is built for it, since the fields can describe gigabytes.
void RequireWindowsFit(const char* name, const WindowLoad& load, const LoadRepeat& repeat, uint32_t elementBits,
                       Store target) {
    const uint64_t bytes =
        static_cast<uint64_t>(load.rows) * static_cast<uint64_t>(load.columns) * repeat.times * elementBits / 8;
    if (bytes > gCore.memory.Capacity(target)) {
        Fault(rule::kOutOfBounds, "calls {} for {} bytes, and {} holds {}", name, bytes, NameOf(target),
              gCore.memory.Capacity(target));
    }
}

}  // namespace

WindowLoad Unpack(const AscendC::LoadData3DParamsV2Pro& params) {
    const auto block = std::bit_cast<std::array<uint16_t, 4>>(params.extConfig);
    const auto filter = std::bit_cast<std::array<uint8_t, 8>>(params.filterConfig);
    return {.columns = block[0],
            .rows = block[1],
            .firstColumn = block[2],
            .firstRow = block[3],
            .stride = {filter[0], filter[1]},
            .filter = {FilterSize(filter[2], params.filterSizeW), FilterSize(filter[3], params.filterSizeH)},
            .dilation = {filter[4], filter[5]},
            .transposes = params.enTranspose,
            .usesRightMap = params.fMatrixCtrl,
            .channels = params.channelSize};
}

void LoadWindows(const char* name, const TensorRef& target, const TensorRef& source, uint32_t elementBits,
                 const WindowLoad& load, SourceLine at) {
    if (!RunsOn(CoreKind::Aic, name, at)) {
        return;
    }
    RequireArch2201(name);
    RequireStore(name, "its source", source, {Store::L1});
    const Store store = RequireStore(name, "its destination", target, {Store::L0a, Store::L0b});
    const WindowLayout layout = LayoutOfWindows(name, store, load.transposes, elementBits);
    const CubeRegisters& registers = gCore.registers.cube;
    const std::optional<FeatureMap>& map = registers.featureMaps[load.usesRightMap ? 1 : 0];
    if (!map) {
        Fault(rule::kInvalidOperand,
              "calls the 3D form of {} before it has set the image's size\ncall SetFmatrix with {} first", name,
              load.usesRightMap ? "FMATRIX_RIGHT" : "FMATRIX_LEFT");
    }
    if (std::min({map->height, map->width, load.channels, load.rows, load.columns, load.filter.width,
                  load.filter.height, static_cast<int>(registers.repeat.times)}) == 0) {
        return;
    }
    CheckWindowLoad(name, load, elementBits);
    RequireWindowsFit(name, load, registers.repeat, elementBits, store);
    const WindowMatrix matrix(load, *map, registers.repeat, elementBits);
    WindowTransfer(matrix, layout, elementBits).Load(name, target, source, at);
}

}  // namespace cubegroup::detail
