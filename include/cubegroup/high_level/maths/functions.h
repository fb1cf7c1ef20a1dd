// The table of high-level calls that compute each element from the same element of their sources. The kernel's calls,
// the host's functions, the loops, the checks and docs/high-level-reference.md all come from it.
//
// Its columns:
// - Name.
// - Form: the overloads. Unary and Binary calls may leave out the count, and Counted ones may not. Gelu is the form of
//   that family. An Own call is declared by hand.
// - Host: Both for Get<Name>MaxMinTmpSize and Get<Name>TmpBufferFactorSize, Range for only the first, or Own.
// - The types on arch 2201 and on arch 3510, from src/vector/operation_table.h.
// - Scratch: how many copies of the source arch 2201 keeps, with 16-bit and with 32-bit elements.
// - Passes: about how many basic calls the chip makes of it.
// - Traits, from src/high_level/maths/function_table.h.
// - The value of one element, as src/high_level/maths/element_functions.h describes.
//
// A user's translation unit expands only the first three.
#pragma once

#include <cstdint>

// clang-format off
#define CUBEGROUP_FOR_EACH_MATHS_FUNCTION(X) \
    X(Acos,         Unary,         Both,  kFloats,         kFloats,          Copies(6, 2),  30, kPlain,                    [](float x) { return std::acos(x); }) \
    X(Acosh,        Unary,         Both,  kFloats,         kFloats,          Copies(4, 1),  6,  kHalfRange,                [](float x) { return std::acosh(x); }) \
    X(Asin,         Unary,         Both,  kFloats,         kFloats,          Copies(6, 2),  28, kPlain,                    [](float x) { return std::asin(x); }) \
    X(Asinh,        Unary,         Both,  kFloats,         kFloats,          Copies(6, 3),  16, kHalfRange,                [](float x) { return std::asinh(x); }) \
    X(Atan,         Unary,         Both,  kFloats,         kFloats,          Copies(12, 5), 60, kPlain,                    [](float x) { return std::atan(x); }) \
    X(Atanh,        Unary,         Both,  kFloats,         kFloats,          Copies(4, 1),  6,  kPlain,                    [](float x) { return std::atanh(x); }) \
    X(Axpy,         Own,           Both,  kFloats,         kFloats,          Copies(4, 1),  2,  kAccumulates,              [](float x, float old, float factor) { return x * factor + old; }) \
    X(Ceil,         CountedUnary,  Both,  kFloats,         kFloats,          Copies(2, 0),  1,  kInPlace,                  [](float x) { return std::ceil(x); }) \
    X(ClampMax,     Own,           Own,   kFloats,         kFloats,          Copies(0, 0),  1,  kInPlace,                  [](float x, float most) { return x > most ? most : x; }) \
    X(ClampMin,     Own,           Own,   kFloats,         kFloats,          Copies(0, 0),  1,  kInPlace,                  [](float x, float least) { return x < least ? least : x; }) \
    X(Cos,          Unary,         Both,  kFloats,         kFloats,          Copies(8, 3),  30, kHalfRange | kReuses | kInPlace, [](float x) { return std::cos(x); }) \
    X(Cosh,         Unary,         Both,  kFloats,         kFloats,          Copies(6, 2),  6,  kPlain,                    [](float x) { return std::cosh(x); }) \
    X(Digamma,      CountedUnary,  Both,  kFloats,         kFloats,          Copies(16, 7), 90, kReuses | kUsesTopOfUb,    DigammaOf) \
    X(Erf,          Unary,         Both,  kFloats,         kFloats,          Copies(8, 3),  24, kPlain,                    [](float x) { return std::erf(x); }) \
    X(Erfc,         Unary,         Both,  kFloats,         kFloats,          Copies(16, 7), 40, kPlain,                    [](float x) { return std::erfc(x); }) \
    X(Exp,          Own,           Own,   kFloats,         kFloats,          Copies(8, 3),  30, kReuses,                   ExpByTaylorSeries) \
    X(FasterGelu,   Gelu,          Own,   kFloats,         kFloats,          Copies(1, 1),  5,  kInPlace,                  [](float x) { return TimesLogistic(x, 1.702F * x); }) \
    X(FasterGeluV2, Gelu,          Own,   kFloats,         kFloats,          Copies(2, 2),  13, kInPlace,                  kFasterGeluV2) \
    X(Floor,        CountedUnary,  Both,  kFloats,         kFloats,          Copies(2, 0),  1,  kInPlace,                  [](float x) { return std::floor(x); }) \
    X(Fmod,         Binary,        Both,  kFloats,         kFloats,          Copies(8, 3),  8,  kPlain,                    [](float x, float y) { return std::fmod(x, y); }) \
    X(Frac,         Unary,         Both,  kFloats,         kFloats,          Copies(4, 0),  2,  kPlain,                    [](float x) { return x - std::trunc(x); }) \
    X(GeGLU,        Binary,        Both,  kFloats,         kFloats,          Copies(4, 0),  8,  kPlain,                    [](float x, float gate) { return x * kGelu(gate); }) \
    X(Gelu,         Gelu,          Own,   kFloats,         kFloats,          Copies(2, 2),  10, kInPlace,                  kGelu) \
    X(Lgamma,       CountedUnary,  Both,  kFloats,         kFloats,          Copies(13, 8), 90, kReuses | kUsesTopOfUb,    LogGammaOf) \
    X(Log,          NoScratch,     Both,  kFloats,         kFloats,          Copies(0, 0),  1,  kInPlace,                  [](float x) { return LnInDouble(x); }) \
    X(Log10,        NoScratch,     Both,  kFloats,         kFloats,          Copies(0, 0),  2,  kInPlace,                  [](float x) { return LnInDouble(x) * std::numbers::log10e; }) \
    X(Log2,         Unary,         Both,  kFloats,         kFloats,          Copies(2, 0),  2,  kInPlace,                  [](float x) { return LnInDouble(x) * std::numbers::log2e; }) \
    X(Power,        Own,           Own,   kFloats + kI32,  kWords + k8Bits,  Copies(14, 4), 30, kUsesTopOfUb,              PowerOf()) \
    X(ReGlu,        CountedBinary, Range, kFloats + kBf16, kFloats + kBf16,  Copies(6, 0),  2,  kPlain,                    [](float x, float gate) { return x * (gate < 0 ? 0 : gate); }) \
    X(Round,        CountedUnary,  Own,   kFloats,         kFloats,          Copies(2, 0),  1,  kInPlace,                  [](float x) { return std::rint(x); }) \
    X(Sigmoid,      Unary,         Range, kFloats,         kFloats,          Copies(1, 1),  5,  kPlain,                    [](float x) { return TimesLogistic(1, x); }) \
    X(Sign,         Unary,         Both,  kFloats,         kFloats + kI64,   Copies(3, 3),  6,  kUsesTopOfUb,              [](float x) { return (x > 0 ? 1.0F : 0.0F) - (x < 0 ? 1.0F : 0.0F); }) \
    X(Silu,         Own,           Own,   kFloats,         kFloats,          Copies(0, 0),  4,  kPlain,                    [](float x) { return TimesLogistic(x, x); }) \
    X(Sin,          Unary,         Both,  kFloats,         kFloats,          Copies(8, 3),  30, kHalfRange | kReuses | kInPlace, [](float x) { return std::sin(x); }) \
    X(Sinh,         Unary,         Both,  kFloats,         kFloats,          Copies(4, 1),  6,  kPlain,                    [](float x) { return std::sinh(x); }) \
    X(SwiGLU,       Own,           Own,   kFloats,         kFloats,          Copies(6, 0),  5,  kPlain,                    [](float x, float gate, float beta) { return x * TimesLogistic(gate, beta * gate); }) \
    X(Swish,        Own,           Own,   kFloats,         kFloats,          Copies(0, 0),  4,  kPlain,                    [](float x, float beta) { return TimesLogistic(x, beta * x); }) \
    X(Tan,          Unary,         Both,  kFloats,         kFloats,          Copies(10, 4), 30, kHalfRange,                [](float x) { return std::tan(x); }) \
    X(Tanh,         Unary,         Both,  kFloats,         kFloats,          Copies(4, 1),  7,  kPlain,                    kTanh) \
    X(Trunc,        Unary,         Both,  kFloats,         kFloats,          Copies(2, 0),  1,  kInPlace,                  [](float x) { return std::trunc(x); }) \
    X(Xor,          Binary,        Both,  kI16 + kU16,     kI16 + kU16,      Copies(1, 1),  4,  kPlain,                    [](int64_t x, int64_t y) { return x ^ y; })
// clang-format on

namespace cubegroup::detail {

#define CUBEGROUP_MATHS_FUNCTION_NAME(Name, ...) Name,
enum class MathsFunction : uint8_t { CUBEGROUP_FOR_EACH_MATHS_FUNCTION(CUBEGROUP_MATHS_FUNCTION_NAME) };
#undef CUBEGROUP_MATHS_FUNCTION_NAME

}  // namespace cubegroup::detail
