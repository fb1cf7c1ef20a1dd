// The columns of cubegroup/vector/operations.h that describe the chips.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "cubegroup/base/chip.h"
#include "cubegroup/base/element_type.h"
#include "cubegroup/vector/operations.h"

namespace cubegroup::detail {

class TypeSet {
public:
    constexpr TypeSet() = default;
    constexpr explicit TypeSet(ElementType type) : bits_(uint32_t{1} << static_cast<int>(type)) {}

    constexpr bool Has(ElementType type) const { return (bits_ & TypeSet(type).bits_) != 0; }
    constexpr bool Empty() const { return bits_ == 0; }

    friend constexpr TypeSet operator+(TypeSet set, TypeSet more) {
        set.bits_ |= more.bits_;
        return set;
    }
    friend constexpr TypeSet operator-(TypeSet set, TypeSet less) {
        set.bits_ &= ~less.bits_;
        return set;
    }

    /// "half, float, int32_t".
    std::string Names() const;

private:
    uint32_t bits_ = 0;
};

namespace types {

inline constexpr TypeSet kNoTypes;
inline constexpr TypeSet kF16{ElementType::Half};
inline constexpr TypeSet kBf16{ElementType::Bfloat16};
inline constexpr TypeSet kF32{ElementType::Float};
inline constexpr TypeSet kF64{ElementType::Double};
inline constexpr TypeSet kI4{ElementType::Int4};
inline constexpr TypeSet kI8{ElementType::Int8};
inline constexpr TypeSet kU8{ElementType::Uint8};
inline constexpr TypeSet kI16{ElementType::Int16};
inline constexpr TypeSet kU16{ElementType::Uint16};
inline constexpr TypeSet kI32{ElementType::Int32};
inline constexpr TypeSet kU32{ElementType::Uint32};
inline constexpr TypeSet kI64{ElementType::Int64};
inline constexpr TypeSet kU64{ElementType::Uint64};

inline constexpr TypeSet kFloats = kF16 + kF32;
inline constexpr TypeSet kArithmetic = kFloats + kI16 + kI32;
inline constexpr TypeSet kSigned = kArithmetic + kI8 + kI64;
inline constexpr TypeSet k8Bits = kI8 + kU8;
inline constexpr TypeSet k64Bits = kI64 + kU64;
inline constexpr TypeSet kWordIntegers = kI16 + kU16 + kI32 + kU32;
inline constexpr TypeSet kWords = kWordIntegers + kFloats + kBf16;  ///< Of 16 or 32 bits.
inline constexpr TypeSet kIntegers = k8Bits + kWordIntegers + k64Bits;
inline constexpr TypeSet kAllNumbers = kIntegers + kFloats + kBf16;

}  // namespace types

/// The operands of an operation.
enum class OperandForm : uint8_t { Unary, Binary, Scalar, MixedBinary, MixedScalar, Fill, Custom };

/// What one repeat takes on arch 2201, by the vendor's figures for elements in a cycle.
struct Cycles {
    constexpr Cycles(int narrow, int wide) : of16Bits(narrow), of32Bits(wide) {}

    int of16Bits;
    int of32Bits;
};

struct OperationInfo {
    VectorOp op;
    const char* name;
    OperandForm form;
    const char* cName;  ///< Empty if the C API lacks it.
    TypeSet on2201;
    TypeSet on3510;
    Cycles cycles;

    TypeSet TypesOn(Arch arch) const;
};

std::span<const OperationInfo> VectorOperations();

inline const OperationInfo& InfoOf(VectorOp op) {
    return VectorOperations()[static_cast<size_t>(op)];
}

}  // namespace cubegroup::detail
