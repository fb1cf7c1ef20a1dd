#include "vector/not_on_chip.h"

#include "core/core.h"
#include "report/findings.h"
#include "vector/operation_table.h"

namespace cubegroup::detail {
namespace {

using AscendC::RoundMode;

int ArchNumber() {
    return static_cast<int>(gCore.chip->arch);
}

TypeSet TypesOfCall(const VectorCall& call) {
    // Arch 2201 subtracts a scalar only in the C API.
    const bool asAdds = call.api == VectorApi::C && call.op == VectorOp::Subs;
    const TypeSet types = InfoOf(asAdds ? VectorOp::Adds : call.op).TypesOn(gCore.chip->arch);
    const bool isLogical = call.op == VectorOp::And || call.op == VectorOp::Or;
    return isLogical && call.api == VectorApi::Operator ? types + types::kWordIntegers : types;
}

/// Arch 3510 has the narrowest and the widest types only in the count form of the calls that compute.
bool NeedsCountForm(const VectorCall& call) {
    const bool computes =
        InfoOf(call.op).form != OperandForm::Custom || call.op == VectorOp::Compare || call.op == VectorOp::Select;
    return computes && !types::kWords.Has(call.a.type);
}

void CheckType(const VectorCall& call) {
    const TypeSet types = TypesOfCall(call);
    if (types.Empty()) {
        Flag(CheckedRule::NotOnChip, "calls {}, which arch {} lacks", call.name, ArchNumber());
    } else if (!types.Has(call.a.type)) {
        Flag(CheckedRule::NotOnChip, "calls {} on {}, which arch {} lacks\nit takes {}", call.name,
             ToString(call.a.type), ArchNumber(), types.Names());
    } else if (!call.extent.isCount && NeedsCountForm(call)) {
        Flag(CheckedRule::NotOnChip, "calls the repeat form of {} on {}, for which arch {} has only the count form",
             call.name, ToString(call.a.type), ArchNumber());
    } else if (InfoOf(call.op).form != OperandForm::Custom && call.a.type == ElementType::Bfloat16 &&
               call.dst.type != call.a.type) {
        Flag(CheckedRule::NotOnChip, "calls {} from bfloat16_t to float, which arch {} lacks", call.name, ArchNumber());
    }
}

void CheckCountForm(const VectorCall& call) {
    const bool hasIsSetMask = InfoOf(call.op).form == OperandForm::Scalar || call.op == VectorOp::ReduceRepeat;
    if (call.op == VectorOp::Copy) {
        if (gCore.chip->computesInUb && call.api != VectorApi::C) {
            Flag(CheckedRule::NotOnChip,
                 "calls Copy with a count, which arch {} lacks\nuse DataCopy, or the repeat form", ArchNumber());
        }
    } else if (!call.extent.setsMask && !hasIsSetMask) {
        Flag(CheckedRule::NotOnChip,
             "gives `isSetMask` to the count form of {}, which has no such parameter on the chip\nuse the repeat form",
             call.name);
    }
}

void CheckScalars(const VectorCall& call) {
    // On arch 3510 the calls with a tensor and a scalar have an overload for any scalar.
    const bool converts = !gCore.chip->computesInUb && call.a.kind == VectorOperand::Kind::Tensor;
    if ((call.a.mistyped || call.b.mistyped) && !converts) {
        Flag(CheckedRule::NotOnChip,
             "calls {0} on {1} with a scalar of another type, which the vendor's compiler refuses\ncast the scalar, or "
             "write {0}<{1}>",
             call.name, ToString(call.a.type));
    }
    const bool shifts =
        call.op == VectorOp::ShiftLeft || call.op == VectorOp::ShiftRight || call.op == VectorOp::ShiftRightRound;
    if (shifts && gCore.chip->computesInUb && call.b.scalar > 8 * SizeOf(call.a.type)) {
        Flag(CheckedRule::NotOnChip, "calls {} on {} with a distance outside 0 to {}", call.name, ToString(call.a.type),
             8 * SizeOf(call.a.type));
    }
}

constexpr uint8_t ModeBit(RoundMode mode) {
    return static_cast<uint8_t>(1U << static_cast<unsigned>(mode));
}

constexpr uint8_t kNoRounding = ModeBit(RoundMode::CAST_NONE);
constexpr uint8_t kFiveRoundings = ModeBit(RoundMode::CAST_RINT) | ModeBit(RoundMode::CAST_FLOOR) |
                                   ModeBit(RoundMode::CAST_CEIL) | ModeBit(RoundMode::CAST_ROUND) |
                                   ModeBit(RoundMode::CAST_TRUNC);
constexpr uint8_t kAllButOdd = kNoRounding | kFiveRoundings;
constexpr uint8_t kEveryMode = kAllButOdd | ModeBit(RoundMode::CAST_ODD);

/// The modes in which each architecture casts from any of `from` to any of `to`.
struct CastPairs {
    TypeSet from;
    TypeSet to;
    uint8_t on2201;
    uint8_t on3510;
};

uint8_t ModesOfCast(ElementType from, ElementType to) {
    using namespace types;
    static constexpr std::array<CastPairs, 25> kPairs{{
        {kI4, kF16, kNoRounding, kNoRounding},
        {kI4, kI16 + kBf16, 0, kNoRounding},
        {kI16, kI4, 0, kNoRounding},
        {kF16, kI4, kAllButOdd, kFiveRoundings},
        {k8Bits, kF16, kNoRounding, kNoRounding},
        {kI8, kI16 + kI32, 0, kNoRounding},
        {kU8, kU16 + kU32, 0, kNoRounding},
        {kI16, kF16, kAllButOdd, kFiveRoundings},
        {kI16, kU8 + kI32 + kU32, 0, kNoRounding},
        {kU16, kU8 + kU32, 0, kNoRounding},
        {kI16 + kF16 + kBf16, kF32, kNoRounding, kNoRounding},
        {kF16, k8Bits, kAllButOdd, kFiveRoundings},
        {kF16, kI16 + kI32, kFiveRoundings, kFiveRoundings},
        {kF16, kBf16, 0, kFiveRoundings},
        {kBf16, kF16, 0, kFiveRoundings},
        {kBf16, kI32, kFiveRoundings, kFiveRoundings},
        {kI32, kI16 + kI64, kNoRounding, kNoRounding},
        {kI32, kU8 + kU16, 0, kNoRounding},
        {kI32, kF16, kEveryMode, kEveryMode},
        {kI32, kF32, kAllButOdd, kFiveRoundings},
        {kU32, kU8 + kI16 + kU16, 0, kNoRounding},
        {kF32, kF16, kEveryMode, kEveryMode},
        {kF32, kBf16 + kF32 + kI16 + kI32 + kI64, kFiveRoundings, kFiveRoundings},
        {kI64, kI32, kNoRounding, kNoRounding},
        {kI64, kF32, kFiveRoundings, kFiveRoundings},
    }};
    for (const CastPairs& pairs : kPairs) {
        if (pairs.from.Has(from) && pairs.to.Has(to)) {
            return gCore.chip->arch == Arch::Ascend910B ? pairs.on2201 : pairs.on3510;
        }
    }
    return 0;
}

std::string NamesOfModes(uint8_t modes) {
    using enum RoundMode;
    static constexpr std::array<std::pair<RoundMode, const char*>, 7> kNames{{{CAST_NONE, "CAST_NONE"},
                                                                              {CAST_RINT, "CAST_RINT"},
                                                                              {CAST_FLOOR, "CAST_FLOOR"},
                                                                              {CAST_CEIL, "CAST_CEIL"},
                                                                              {CAST_ROUND, "CAST_ROUND"},
                                                                              {CAST_TRUNC, "CAST_TRUNC"},
                                                                              {CAST_ODD, "CAST_ODD"}}};
    std::string names;
    for (const auto& [mode, name] : kNames) {
        if ((modes & ModeBit(mode)) != 0) {
            names += names.empty() ? "" : ", ";
            names += name;
        }
    }
    return names;
}

}  // namespace

void CheckCallOnChip(const VectorCall& call) {
    CheckType(call);
    CheckScalars(call);
    if (call.extent.isCount) {
        CheckCountForm(call);
    }
}

void CheckCastOnChip(const VectorCall& call, RoundMode mode) {
    if (!Checks(CheckedRule::NotOnChip)) {
        return;
    }
    const uint8_t modes = ModesOfCast(call.a.type, call.dst.type);
    if (modes == 0) {
        Flag(CheckedRule::NotOnChip, "casts {} to {}, which arch {} lacks\ngo through half or float, in two casts",
             ToString(call.a.type), ToString(call.dst.type), ArchNumber());
    } else if ((modes & ModeBit(mode)) == 0) {
        Flag(CheckedRule::NotOnChip, "casts {} to {} with {}, which arch {} lacks\nit takes {}", ToString(call.a.type),
             ToString(call.dst.type), NamesOfModes(ModeBit(mode)), ArchNumber(), NamesOfModes(modes));
    }
}

void CheckCompareOnChip(const VectorCall& call, AscendC::CMPMODE mode) {
    if (gCore.chip->computesInUb && call.a.type == ElementType::Int32 && mode != AscendC::CMPMODE::EQ) {
        Flag(CheckedRule::NotOnChip,
             "calls {} on int32_t with another mode than EQ, and arch {} tests equality all the same\nCast to float "
             "first",
             call.name, ArchNumber());
    }
    const auto lanes = static_cast<int64_t>(kRepeatBytes / SizeOf(call.a.type));
    if (call.extent.isCount && call.extent.number % lanes != 0) {
        Flag(
            CheckedRule::NotOnChip,
            "calls {} on {} elements, and the chip compares only whole repeats\nround the count up to a multiple of {}",
            call.name, call.extent.number, lanes);
    }
}

void CheckHasPipe(const char* name) {
    if (gCore.currentPipe == nullptr) {
        Flag(CheckedRule::NotOnChip,
             "calls {} with no TPipe, from which the chip's call takes its event ids\nmake a TPipe first", name);
    }
}

}  // namespace cubegroup::detail
