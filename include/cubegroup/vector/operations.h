// The table of vector operations. The C++ calls, the C calls, the loops, `not-on-chip`, the tests' list and the
// reference in docs/vector.md all come from it.
//
// | Column   | Meaning |
// |----------|---------|
// | Name     | Of the C++ call |
// | Form     | Its operands: Unary, Binary, Scalar or Fill. A Custom call is declared by hand. |
// |          | The sources of MixedBinary and MixedScalar may be half beside a float result. |
// | C name   | Of the C call, if there is one |
// | Domain   | The types for which the call compiles here |
// | 2201     | The types that arch 2201 has it for, from src/vector/operation_table.h |
// | 3510     | The same for arch 3510 |
// | Cycles   | Of one repeat on arch 2201, with 16-bit and with 32-bit elements |
// | Function | The value of one lane, as in src/vector/lane_functions.h; kOwnLoop if the call is not elementwise |
//
// A kernel's translation unit expands only the first four.
#pragma once

#include <cstdint>

// clang-format off
#define CUBEGROUP_FOR_EACH_VECTOR_OP(X) \
    X(Add,            Binary,      asc_add,          Numbers,  kArithmetic,     kAllNumbers,                       Cycles(1, 1),   kSum) \
    X(Sub,            Binary,      asc_sub,          Numbers,  kArithmetic,     kAllNumbers,                       Cycles(1, 1),   kDifference) \
    X(Mul,            Binary,      asc_mul,          Numbers,  kArithmetic,     kAllNumbers - k8Bits,              Cycles(1, 1),   kProduct) \
    X(Div,            Binary,      asc_div,          Numbers,  kFloats,         kAllNumbers - k8Bits - kBf16,      Cycles(4, 2),   kQuotient) \
    X(Max,            Binary,      asc_max,          Numbers,  kArithmetic,     kAllNumbers,                       Cycles(1, 1),   kLarger) \
    X(Min,            Binary,      asc_min,          Numbers,  kArithmetic,     kAllNumbers,                       Cycles(1, 1),   kSmaller) \
    X(And,            Binary,      asc_and,          Bits,     kI16 + kU16,     kIntegers,                         Cycles(1, 1),   std::bit_and()) \
    X(Or,             Binary,      asc_or,           Bits,     kI16 + kU16,     kIntegers,                         Cycles(1, 1),   std::bit_or()) \
    X(AddRelu,        Binary,      asc_add_relu,     Numbers,  kFloats + kI16,  kFloats + kI16 + k64Bits,          Cycles(1, 1),   [](auto x, auto y) { return kRectified(kSum(x, y)); }) \
    X(SubRelu,        Binary,      asc_sub_relu,     Numbers,  kFloats + kI16,  kFloats + kI16 + k64Bits,          Cycles(1, 1),   [](auto x, auto y) { return kRectified(kDifference(x, y)); }) \
    X(MulAddDst,      MixedBinary, asc_fma,          Numbers,  kFloats,         kAllNumbers - k8Bits,              Cycles(2, 2),   kProductPlusOld) \
    X(FusedMulAdd,    Binary,      asc_mul_add,      Numbers,  kFloats,         kFloats + kBf16 + k64Bits,         Cycles(1, 1),   kScaledOldPlusSecond) \
    X(MulAddRelu,     Binary,      asc_mul_add_relu, Numbers,  kFloats,         kFloats + k64Bits,                 Cycles(1, 1),   [](auto x, auto y, auto old, auto times) { return kRectified(kScaledOldPlusSecond(x, y, old, times)); }) \
    X(Adds,           Scalar,      asc_add_scalar,   Numbers,  kArithmetic,     kAllNumbers - kU16 - kU32,         Cycles(1, 1),   kSum) \
    X(Subs,           Scalar,      asc_sub_scalar,   Numbers,  kNoTypes,        kArithmetic + kBf16 + k64Bits,     Cycles(1, 1),   kDifference) \
    X(Muls,           Scalar,      asc_mul_scalar,   Numbers,  kArithmetic,     kArithmetic + kBf16 + k64Bits,     Cycles(1, 1),   kProduct) \
    X(Divs,           Scalar,      asc_div_scalar,   Numbers,  kNoTypes,        kFloats + k64Bits,                 Cycles(4, 2),   kQuotient) \
    X(Maxs,           Scalar,      asc_max_scalar,   Numbers,  kArithmetic,     kAllNumbers - kU16 - kU32,         Cycles(1, 1),   kLarger) \
    X(Mins,           Scalar,      asc_min_scalar,   Numbers,  kArithmetic,     kAllNumbers - kU16 - kU32,         Cycles(1, 1),   kSmaller) \
    X(LeakyRelu,      Scalar,      asc_leakyrelu,    Floats,   kFloats,         kFloats,                           Cycles(1, 1),   [](float x, float slope) { return x * (HasSignBit(x) ? slope : 1); }) \
    X(Axpy,           MixedScalar, asc_axpy,         Numbers,  kFloats,         kFloats + kBf16 + k64Bits,         Cycles(1, 1),   kProductPlusOld) \
    X(ShiftLeft,      Scalar,      asc_shiftleft,    Integers, kWordIntegers,   kIntegers,                         Cycles(1, 1),   kShiftedLeft) \
    X(ShiftRight,     Scalar,      asc_shiftright,   Integers, kWordIntegers,   kIntegers,                         Cycles(1, 1),   kShiftedRight) \
    X(Relu,           Unary,       asc_relu,         Numbers,  kFloats + kI32,  kFloats + kI32 + kI64,             Cycles(1, 1),   kRectified) \
    X(Abs,            Unary,       asc_abs,          Numbers,  kFloats,         kSigned,                           Cycles(1, 1),   kMagnitude) \
    X(Neg,            Unary,       ,                 Numbers,  kNoTypes,        kSigned,                           Cycles(1, 1),   kNegated) \
    X(Not,            Unary,       asc_not,          Bits,     kI16 + kU16,     kIntegers + kFloats,               Cycles(1, 1),   std::bit_not()) \
    X(Exp,            Unary,       asc_exp,          Floats,   kFloats,         kFloats,                           Cycles(4, 2),   [](float x) { return ExpInDouble(x); }) \
    X(Ln,             Unary,       asc_log,          Floats,   kFloats,         kFloats,                           Cycles(4, 2),   [](float x) { return LnInDouble(x); }) \
    X(Sqrt,           Unary,       asc_sqrt,         Floats,   kFloats,         kFloats,                           Cycles(4, 2),   [](float x) { return std::sqrt(x); }) \
    X(Rsqrt,          Unary,       asc_rsqrt,        Floats,   kFloats,         kFloats,                           Cycles(1, 1),   [](float x) { return 1 / std::sqrt(double{x}); }) \
    X(Reciprocal,     Unary,       asc_rcp,          Floats,   kFloats,         kFloats,                           Cycles(1, 1),   [](float x) { return 1 / x; }) \
    X(Duplicate,      Fill,        asc_duplicate,    Bits,     kWords,          kAllNumbers,                       Cycles(1, 1),   std::identity()) \
    X(Copy,           Custom,      ,                 Bits,     kWords,          kAllNumbers,                       Cycles(1, 1),   std::identity()) \
    X(ShiftRightRound, Custom,     ,                 Integers, kI16 + kI32,     kNoTypes,                          Cycles(1, 1),   kShiftedRightAndRounded) \
    X(Cast,           Custom,      ,                 Numbers,  kAllNumbers + kI4, kAllNumbers + kI4,               Cycles(1, 1),   kOwnLoop) \
    X(AddReluCast,    Custom,      ,                 Numbers,  kFloats + kI16,  kFloats + kI16 + kI64,             Cycles(1, 1),   kOwnLoop) \
    X(SubReluCast,    Custom,      ,                 Numbers,  kFloats + kI16,  kFloats + kI16 + kI64,             Cycles(1, 1),   kOwnLoop) \
    X(MulCast,        Custom,      ,                 Numbers,  kF16,            kF16 + kI64,                       Cycles(1, 1),   kOwnLoop) \
    X(AddDeqRelu,     Custom,      ,                 Integers, kI32,            kI32,                              Cycles(1, 1),   kOwnLoop) \
    X(CastDequant,    Custom,      ,                 Integers, kI16 + kI32,     kI16 + kI32,                       Cycles(1, 1),   kOwnLoop) \
    X(Compare,        Custom,      ,                 Bits,     kFloats + kI32,  kAllNumbers + kF64,                Cycles(1, 1),   kOwnLoop) \
    X(Select,         Custom,      ,                 Bits,     kFloats,         kAllNumbers,                       Cycles(1, 1),   kOwnLoop) \
    X(Brcb,           Custom,      ,                 Bits,     kWords,          kAllNumbers,                       Cycles(1, 1),   kOwnLoop) \
    X(Arange,         Custom,      ,                 Bits,     kArithmetic,     kSigned,                           Cycles(1, 1),   kOwnLoop) \
    X(ReducePairElem, Custom,      ,                 Floats,   kFloats,         kFloats,                           Cycles(1, 1),   kOwnLoop) \
    X(ReduceDataBlock, Custom,     ,                 Floats,   kFloats,         kFloats,                           Cycles(7, 1),   kOwnLoop) \
    X(ReduceRepeat,   Custom,      ,                 Floats,   kFloats,         kFloats,                           Cycles(7, 7),   kOwnLoop) \
    X(Gather,         Custom,      ,                 Bits,     kWords,          kAllNumbers,                       Cycles(26, 13), kOwnLoop) \
    X(Gatherb,        Custom,      ,                 Bits,     kU16 + kU32,     kAllNumbers,                       Cycles(3, 3),   kOwnLoop) \
    X(BilinearInterpolation, Custom, ,               Floats,   kF16,            kF16,                              Cycles(5, 5),   kOwnLoop) \
    X(GatherMask,     Custom,      ,                 Bits,     kWords,          kWords + k8Bits,                   Cycles(2, 2),   kOwnLoop) \
    X(Transpose,      Custom,      ,                 Bits,     kF16 + kI16 + kU16, kF16 + kI16 + kU16,                Cycles(1, 1),   kOwnLoop) \
    X(TransDataTo5HD, Custom,      ,                 Bits,     kWords + k8Bits - kBf16, kWords + k8Bits,                   Cycles(2, 2),   kOwnLoop) \
    X(Sort32,         Custom,      ,                 Floats,   kFloats,         kFloats,                           Cycles(16, 16), kOwnLoop) \
    X(MrgSort,        Custom,      ,                 Floats,   kFloats,         kFloats,                           Cycles(16, 16), kOwnLoop)
// clang-format on

namespace cubegroup::detail {

#define CUBEGROUP_VECTOR_OP_NAME(Name, ...) Name,
enum class VectorOp : uint8_t { CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_VECTOR_OP_NAME) };
#undef CUBEGROUP_VECTOR_OP_NAME

/// The types for which an operation has a meaning.
enum class Domain : uint8_t {
    Floats,  ///< half, bfloat16_t and float.
    Integers,
    Numbers,  ///< Both.
    Bits,     ///< Any: the operation does not depend on the type.
};

}  // namespace cubegroup::detail
