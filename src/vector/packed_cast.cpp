// Casts to and from int4b_t. They go through int8_t, a repeat at a time.
#include <algorithm>

#include "core/core.h"
#include "report/findings.h"
#include "vector/conversion.h"
#include "vector/not_on_chip.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

constexpr int kNibbleBits = 4;
constexpr int kLowNibble = 0xf;

/// A lane for each byte of which either half takes part.
LaneMask BytesOfLanes(const LaneMask& lanes) {
    LaneMask bytes;
    for (size_t byte = 0; 2 * byte < lanes.size(); ++byte) {
        bytes[byte] = lanes[2 * byte] || lanes[2 * byte + 1];
    }
    return bytes;
}

/// The operand of int4b_t.
class PackedOperand {
public:
    PackedOperand(const VectorOperand& operand, const Coverage& coverage)
        : operand_(operand),
          coverage_(coverage),
          bytes_{BytesOfLanes(coverage.mask), BytesOfLanes(coverage.lastMask)},
          layout_{nullptr, 1, static_cast<size_t>(operand.blockStride) * kBlockBytes,
                  operand.repeatStride == VectorOperand::kContiguous
                      ? coverage.lanes / 2
                      : static_cast<size_t>(operand.repeatStride) * kBlockBytes} {}

    bool SplitsAByte() const {
        return 2 * bytes_.mask.count() != coverage_.mask.count() ||
               2 * bytes_.lastMask.count() != coverage_.lastMask.count();
    }

    /// Only where its lanes lie side by side do they line up with those of the other operand.
    Footprint Describe(const char* name, Access access) const {
        Footprint footprint = DescribeBytes(name, operand_.span, kBlockBytes, access, Flow::Lanes);
        footprint.type = ElementType::Int4;
        footprint.alignment = {};
        const size_t repeatBytes = coverage_.lanes / 2;
        if (coverage_.count > 0 && layout_.blockStride == kBlockBytes &&
            (coverage_.repeats == 1 || layout_.repeatStride == repeatBytes)) {
            footprint.runBytes = CeilDiv<size_t>(coverage_.count, 2);
            footprint.elementBits = kNibbleBits;
            return footprint;
        }
        footprint.axes[0] = {repeatBytes / kBlockBytes, layout_.blockStride};
        footprint.axes[1] = {coverage_.repeats, layout_.repeatStride};
        footprint.lanes = &bytes_;
        footprint.flow = Flow::Opaque;
        return footprint;
    }

    void Unpack(const std::byte* data, size_t repeat, int8_t* values) const {
        for (size_t lane = 0; lane < coverage_.lanes; ++lane) {
            if (coverage_.MaskOf(repeat)[lane]) {
                const int pair = std::to_integer<int>(data[layout_.OffsetOf(repeat, lane / 2)]);
                values[lane] = static_cast<int8_t>(AscendC::int4b_t(pair >> ShiftOf(lane)));
            }
        }
    }

    void Pack(const int8_t* values, size_t repeat, std::byte* data) const {
        for (size_t lane = 0; lane < coverage_.lanes; ++lane) {
            if (coverage_.MaskOf(repeat)[lane]) {
                const int value =
                    gCore.registers.saturatesCasts ? std::clamp<int>(values[lane], -8, 7) : int{values[lane]};
                std::byte& pair = data[layout_.OffsetOf(repeat, lane / 2)];
                pair &= ~static_cast<std::byte>(kLowNibble << ShiftOf(lane));
                pair |= static_cast<std::byte>((value & kLowNibble) << ShiftOf(lane));
            }
        }
    }

private:
    static int ShiftOf(size_t lane) { return lane % 2 == 0 ? 0 : kNibbleBits; }

    const VectorOperand& operand_;
    const Coverage& coverage_;
    LaneMasks bytes_;
    PlacedOperand layout_;
};

}  // namespace

void CastPacked(const VectorCall& call, AscendC::RoundMode mode, SourceLine at) {
    const bool packs = call.dst.type == ElementType::Int4;
    const VectorOperand& wide = packs ? call.a : call.dst;
    const VectorWork work(call, wide.type, at);
    if (!work) {
        return;
    }
    if (SizeOf(wide.type) != 2) {
        Fault(rule::kUnsupported, "casts {} to {}, which no chip does\ngo through half, in two casts",
              ToString(call.a.type), ToString(call.dst.type));
    }
    CheckCastOnChip(call, mode);
    const Coverage& coverage = work.Covered();
    const PackedOperand packed(packs ? call.dst : call.a, coverage);
    if (packed.SplitsAByte()) {
        Flag(CheckedRule::InvalidOperandWarning,
             "calls {} on one half of a byte of int4b_t\nthe count or the mask must cover both", call.name);
    }
    const std::array operands{packs ? work.Read(wide) : packed.Describe(call.name, Access::Read),
                              packs ? packed.Describe(call.name, Access::Write) : work.Write(wide)};
    const Issued issued(work.Describe(operands));
    const PlacedOperand placed = work.Place(wide, issued.Operand(packs ? 0 : 1));
    RepeatBuffer wideLanes{};
    RepeatBuffer byteLanes{};
    for (size_t repeat = 0; repeat < coverage.repeats; ++repeat) {
        if (packs) {
            placed.Gather(coverage, repeat, wideLanes);
            ConvertLanes({wide.type, ElementType::Int8, mode}, wideLanes.data(), byteLanes.data(), coverage.lanes);
            packed.Pack(byteLanes.As<int8_t>(), repeat, issued.Operand(1));
        } else {
            packed.Unpack(issued.Operand(0), repeat, byteLanes.As<int8_t>());
            ConvertLanes({ElementType::Int8, wide.type, mode}, byteLanes.data(), wideLanes.data(), coverage.lanes);
            placed.Scatter(coverage, repeat, wideLanes);
        }
    }
}

}  // namespace cubegroup::detail
