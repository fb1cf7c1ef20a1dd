// CTRL is not stored as a word. It is made of the core's registers when it is read, and taken apart when it is written.
#include "cubegroup/core/control.h"

#include <algorithm>

#include "core/core.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

struct BitField {
    int first;
    int last;

    constexpr uint64_t Mask() const { return UINT64_MAX >> (63 - last) >> first << first; }
    constexpr uint64_t From(uint64_t word) const { return (word & Mask()) >> first; }
    constexpr uint64_t With(uint64_t value) const { return value << first & Mask(); }
};

constexpr BitField kAtomicTypeField{6, 8};
constexpr BitField kAtomicOpField{9, 10};
constexpr BitField kUnsaturatedFloats{kUnsaturatedFloatsBit, kUnsaturatedFloatsBit};
constexpr BitField kSaturatedIntegers{53, 53};
constexpr BitField kCounterMode{56, 56};
constexpr BitField kUnsaturatedCasts{kUnsaturatedCastsBit, kUnsaturatedCastsBit};
constexpr BitField kGlobalSaturation{60, 60};

/// The field's types count from 1, since 0 turns the atomic mode off.
constexpr std::array kAtomicTypesOfField{ElementType::Float, ElementType::Half, ElementType::Int16,
                                         ElementType::Int32, ElementType::Int8, ElementType::Bfloat16};
constexpr std::array kAtomicOpsOfField{AtomicOp::Add, AtomicOp::Max, AtomicOp::Min};

template <class Values, class Value>
uint64_t PlaceIn(const Values& values, Value value) {
    return static_cast<uint64_t>(std::find(values.begin(), values.end(), value) - values.begin());
}

/// The bits with no register of their own that are 1 at a kernel's start.
uint64_t OtherBitsAtStart() {
    return gCore.chip->computesInUb ? 0 : kGlobalSaturation.Mask();
}

uint64_t ControlWordOf(const CoreRegisters& registers) {
    uint64_t word = registers.otherControlBits ^ OtherBitsAtStart();
    if (registers.atomic != AtomicOp::None) {
        word &= ~kAtomicOpField.Mask();
        word |= kAtomicTypeField.With(1 + PlaceIn(kAtomicTypesOfField, registers.atomicType));
        word |= kAtomicOpField.With(PlaceIn(kAtomicOpsOfField, registers.atomic));
    }
    word |= registers.saturatesFloats ? 0 : kUnsaturatedFloats.Mask();
    word |= registers.saturatesCasts ? 0 : kUnsaturatedCasts.Mask();
    word |= registers.maskCounts ? kCounterMode.Mask() : 0;
    return word;
}

}  // namespace

uint64_t ReadControlWord(SourceLine at) {
    Enter(at);
    return ControlWordOf(gCore.registers);
}

void WriteControlWord(uint64_t word, SourceLine at) {
    Enter(at);
    const uint64_t type = kAtomicTypeField.From(word);
    const uint64_t op = kAtomicOpField.From(word);
    if (type > kAtomicTypesOfField.size() || op >= kAtomicOpsOfField.size()) {
        Fault(rule::kInvalidOperand, "sets CTRL to the atomic type {} and operation {}, which are 0 to 6 and 0 to 2",
              type, op);
    }
    if (kSaturatedIntegers.From(word) != 0) {
        Fault(rule::kUnsupported, "sets bit 53 of CTRL, and cubegroup has no saturating integer arithmetic");
    }
    CoreRegisters& registers = gCore.registers;
    registers.atomic = AtomicOp::None;
    if (type != 0) {
        registers.atomic = kAtomicOpsOfField[op];
        registers.atomicType = kAtomicTypesOfField[type - 1];
    }
    registers.saturatesFloats = kUnsaturatedFloats.From(word) == 0;
    registers.saturatesCasts = kUnsaturatedCasts.From(word) == 0;
    registers.maskCounts = kCounterMode.From(word) != 0;
    constexpr uint64_t kInRegisters =
        kAtomicTypeField.Mask() | kUnsaturatedFloats.Mask() | kUnsaturatedCasts.Mask() | kCounterMode.Mask();
    registers.otherControlBits = (word & ~kInRegisters) ^ OtherBitsAtStart();
}

uint64_t ReadControlBits(int first, int last, SourceLine at) {
    return BitField{first, last}.From(ReadControlWord(at));
}

void WriteControlBits(int first, int last, uint64_t value, SourceLine at) {
    const uint64_t word = ReadControlWord(at);
    const BitField field{first, last};
    if (field.From(field.With(value)) != value) {
        Fault(rule::kInvalidOperand, "sets bits {} to {} of CTRL to {}, which they cannot hold", first, last,
              static_cast<int64_t>(value));
    }
    WriteControlWord((word & ~field.Mask()) | field.With(value), at);
}

void WriteDocumentedControlBits(int first, int last, uint64_t value, SourceLine at) {
    WriteControlBits(first, last, value, at);
    if (gCore.chip->computesInUb && BitField{first, last}.Mask() != kUnsaturatedFloats.Mask()) {
        Flag(CheckedRule::NotOnChip, "calls SetCtrlSpr for bits {} to {}, and arch 2201 has it only for bit 48", first,
             last);
    }
}

void ResetControlBits(int first, int last, SourceLine at) {
    Enter(at);
    if (gCore.chip->computesInUb) {
        Flag(CheckedRule::NotOnChip, "calls ResetCtrlSpr, which arch 2201 lacks");
    }
    WriteControlBits(first, last, BitField{first, last}.From(ControlWordOf({})), at);
}

uint8_t& StoreAtomicType(SourceLine at) {
    Enter(at);
    return gCore.registers.storeAtomicType;
}

}  // namespace cubegroup::detail
