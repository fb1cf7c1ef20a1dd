// The chip's constraints on how a vector instruction's operands lie.

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "core/core.h"
#include "report/findings.h"
#include "vector/vector_rules.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

/// Calls `visit(lane, address)` for the first lane of each block that has a lane in the repeat's mask.
template <class Visitor>
void ForEachUsedBlock(const PlacedOperand& operand, const Coverage& coverage, size_t repeat, Visitor visit) {
    if (operand.data == nullptr) {
        return;
    }
    const size_t perBlock = kBlockBytes / operand.elementBytes;
    const LaneMask oneBlock = ~LaneMask() >> (kRepeatBytes - perBlock);
    for (size_t lane = 0; lane < coverage.lanes; lane += perBlock) {
        if ((coverage.MaskOf(repeat) >> lane & oneBlock).any()) {
            visit(lane, operand.Lane(repeat, lane));
        }
    }
}

/// The chip lets these accumulate through their second source.
bool MayAccumulate(const VectorCall& call, const PlacedOperand& dst, const PlacedOperand& b) {
    using enum VectorOp;
    static constexpr std::array kCalls{Add, Sub, Mul, Max, Min, AddRelu, SubRelu};
    const ElementType type = call.dst.type;
    return std::find(kCalls.begin(), kCalls.end(), call.op) != kCalls.end() &&
           (type == ElementType::Half || type == ElementType::Float || type == ElementType::Int32) &&
           (dst.repeatStride == 0 || b.repeatStride == 0);
}

void CheckOverlap(const Instruction& call, const Coverage& coverage, const PlacedOperand& dst,
                  const PlacedOperand& source, bool mayAccumulate) {
    const auto end = [&](const PlacedOperand& operand) {
        return operand.Lane(coverage.repeats - 1, coverage.lanes - 1);
    };
    const bool inPlace = source.data == dst.data && source.elementBytes == dst.elementBytes &&
                         source.IsContiguous(coverage) && dst.IsContiguous(coverage);
    if (source.data == nullptr || inPlace || end(source) < dst.data || end(dst) < source.data) {
        return;
    }
    std::unordered_map<const std::byte*, size_t> writtenIn;
    std::vector<std::pair<size_t, const std::byte*>> written;
    for (size_t repeat = 0; repeat < coverage.repeats; ++repeat) {
        written.clear();
        ForEachUsedBlock(dst, coverage, repeat,
                         [&](size_t lane, const std::byte* at) { written.emplace_back(lane, at); });
        ForEachUsedBlock(source, coverage, repeat, [&](size_t lane, const std::byte* at) {
            if (const auto earlier = writtenIn.find(at); earlier != writtenIn.end() && !mayAccumulate) {
                Flag(CheckedRule::OperandOverlap,
                     "calls {} so that repeat {} reads what repeat {} writes\nthe chip overlaps its repeats, so the "
                     "read may see either value; write the result elsewhere",
                     call.name, repeat, earlier->second);
            }
            // A cast between widths cannot line its lanes up, and kernels do it in place.
            if (source.elementBytes == dst.elementBytes &&
                std::any_of(written.begin(), written.end(),
                            [&](const auto& block) { return block.second == at && block.first != lane; })) {
                Flag(
                    CheckedRule::OperandOverlap,
                    "calls {} with a source and a destination that overlap in part, in repeat {}\nwithin a repeat they "
                    "must be the same elements or apart",
                    call.name, repeat);
            }
        });
        for (const auto& block : written) {
            writtenIn.try_emplace(block.second, repeat);
        }
    }
}

/// On 2201, UB has 16 groups of 3 banks, and a group serves one block in a cycle.
struct BankUse {
    static size_t GroupOf(size_t offset) { return offset / kBlockBytes % 16; }
    static size_t BankOf(size_t offset) { return offset / 65536 * 16 + GroupOf(offset); }

    BankUse(const PlacedOperand& operand, const Coverage& coverage) {
        ForEachUsedBlock(operand, coverage, 0, [&](size_t /*lane*/, const std::byte* at) {
            if (const std::optional<LocalAddress> place = gCore.memory.Find(at)) {
                offsets.push_back(place->offset);
            }
        });
    }

    /// Whether a block of this and another block of `other` have the same key.
    bool Meets(const BankUse& other, size_t (*key)(size_t)) const {
        return std::any_of(offsets.begin(), offsets.end(), [&](size_t one) {
            return std::any_of(other.offsets.begin(), other.offsets.end(),
                               [&](size_t two) { return one != two && key(one) == key(two); });
        });
    }

    std::vector<size_t> offsets;
};

/// Judges by the first repeat.
const char* FindBankConflict(const BankUse& dst, const BankUse& a, const BankUse& b) {
    if (dst.Meets(dst, BankUse::GroupOf)) {
        return "two blocks of the destination are in one bank group";
    }
    if (a.Meets(a, BankUse::GroupOf) || b.Meets(b, BankUse::GroupOf)) {
        return "two blocks of a source are in one bank group";
    }
    if (a.Meets(b, BankUse::GroupOf)) {
        return "both sources are in the same bank groups";
    }
    return dst.Meets(a, BankUse::BankOf) || dst.Meets(b, BankUse::BankOf)
               ? "a source and the destination are in the same banks"
               : nullptr;
}

/// For the calls whose operands begin with two sources and a result, all in lanes.
class OperandLayoutRule final : public Observer {
public:
    void Before(const Instruction& call) override {
        if (call.vector == nullptr || call.operands.size() < 3 || !call.operands[2].Writes() ||
            call.operands[2].flow != Flow::Lanes || call.operands[2].elementBits < 8) {
            return;
        }
        const VectorWork& work = *call.vector;
        const Coverage& coverage = work.Covered();
        const auto place = [&](const VectorOperand& operand) { return work.Place(operand, operand.span.Data()); };
        const PlacedOperand a = place(work.Call().a);
        const PlacedOperand b = place(work.Call().b);
        const PlacedOperand dst = place(work.Call().dst);
        CheckOverlap(call, coverage, dst, a, false);
        CheckOverlap(call, coverage, dst, b, MayAccumulate(work.Call(), dst, b));
        if (!Checks(CheckedRule::BankConflict) || !gCore.chip->computesInUb) {
            return;
        }
        if (const char* conflict = FindBankConflict({dst, coverage}, {a, coverage}, {b, coverage})) {
            Flag(CheckedRule::BankConflict,
                 "calls {} so that {}\nshift one operand by 256 bytes, put the destination in another 64 KB of UB, and "
                 "keep block strides odd",
                 call.name, conflict);
        }
    }
};

}  // namespace

std::unique_ptr<Observer> MakeOperandLayoutRule() {
    return std::make_unique<OperandLayoutRule>();
}

}  // namespace cubegroup::detail
