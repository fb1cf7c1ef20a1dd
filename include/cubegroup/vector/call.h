// A vector instruction as plain data, which is how the C++ calls and the C API reach the same loops.
//
// An instruction works *repeat* by repeat. A repeat is 256 bytes of its widest operand, in blocks of 32, and its
// elements are *lanes*. The mask says which lanes take part, and each operand has a stride between its blocks and
// another between its repeats, both in blocks. The count form is the same with contiguous strides.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "cubegroup/base/call_site.h"
#include "cubegroup/base/element_type.h"
#include "cubegroup/core/local_tensor.h"

namespace AscendC {

/// The strides of an instruction with one source, in blocks.
struct UnaryRepeatParams {
    constexpr UnaryRepeatParams() = default;
    constexpr UnaryRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint8_t dstRep, uint8_t srcRep)
        : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep) {}

    uint16_t dstBlkStride = 1;
    uint16_t srcBlkStride = 1;
    uint8_t dstRepStride = 8;
    uint8_t srcRepStride = 8;
};

/// The strides of an instruction with two sources, in blocks.
struct BinaryRepeatParams {
    constexpr BinaryRepeatParams() = default;
    constexpr BinaryRepeatParams(uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep, uint8_t src0Rep,
                                 uint8_t src1Rep)
        : dstBlkStride(dstBlk),
          src0BlkStride(src0Blk),
          src1BlkStride(src1Blk),
          dstRepStride(dstRep),
          src0RepStride(src0Rep),
          src1RepStride(src1Rep) {}

    uint8_t dstBlkStride = 1;
    uint8_t src0BlkStride = 1;
    uint8_t src1BlkStride = 1;
    uint8_t dstRepStride = 8;
    uint8_t src0RepStride = 8;
    uint8_t src1RepStride = 8;
};

}  // namespace AscendC

namespace cubegroup::detail {

/// A call's `mask`: a number of lanes, or two words with a bit for each.
struct MaskArgument {
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>, int> = 0>
    constexpr MaskArgument(Number lanes) : low(static_cast<uint64_t>(lanes)) {}
    constexpr MaskArgument(const uint64_t* bits) : low(bits[0]), high(bits[1]), isBits(true) {}

    uint64_t low = 0;
    uint64_t high = 0;
    bool isBits = false;
};

/// Which elements an instruction covers.
struct VectorExtent {
    enum class Form : uint8_t { Count, Masked, MaskRegister };

    Form form = Form::Count;
    int64_t number = 0;  ///< Of elements for Count; else of repeats.
    MaskArgument mask = 0;
};

constexpr VectorExtent FirstElements(int64_t count, bool setsMask = true) {
    return {setsMask ? VectorExtent::Form::Count : VectorExtent::Form::MaskRegister, setsMask ? count : 1};
}

constexpr VectorExtent Repeats(MaskArgument mask, int64_t repeats, bool setsMask = true) {
    return {setsMask ? VectorExtent::Form::Masked : VectorExtent::Form::MaskRegister, repeats, mask};
}

/// A tensor with its strides, a scalar, or nothing.
struct VectorOperand {
    enum class Kind : uint8_t { None, Tensor, Scalar };
    static constexpr int32_t kContiguous = -1;

    VectorOperand() = default;
    VectorOperand(const LocalSpan& where, ElementType element, int32_t blocks = 1, int32_t repeats = kContiguous)
        : kind(Kind::Tensor), type(element), blockStride(blocks), repeatStride(repeats), span(where) {}
    template <class T>
    VectorOperand(const AscendC::LocalTensor<T>& tensor, int32_t blocks = 1, int32_t repeats = kContiguous)
        : VectorOperand(tensor.Span(), ElementTypeOf<T>(), blocks, repeats) {}

    template <class T>
    static VectorOperand Scalar(T value) {
        VectorOperand operand;
        operand.kind = Kind::Scalar;
        operand.type = ElementTypeOf<T>();
        std::memcpy(&operand.scalar, &value, sizeof(T));
        return operand;
    }

    Kind kind = Kind::None;
    ElementType type{};
    int32_t blockStride = 1;
    int32_t repeatStride = kContiguous;
    LocalSpan span;
    uint64_t scalar = 0;
};

struct VectorCall {
    const char* name;  ///< For reports.
    VectorExtent extent;
    VectorOperand dst;
    VectorOperand a;
    VectorOperand b{};
};

/// What an elementwise instruction computes from d, the destination's old value, and the sources a and b.
enum class VectorOp : uint8_t {
    Copy,
    Add,
    Sub,
    Mul,
    Div,
    Max,
    Min,
    AddRelu,
    SubRelu,
    MulAddDst,    ///< a * b + d
    FusedMulAdd,  ///< a * d + b
    FusedMulAddRelu,
    LeakyRelu,  ///< b is the slope.
    Relu,
    Abs,
    Neg,
    Exp,
    Ln,
    Sqrt,
    Rsqrt,
    Reciprocal,
    And,
    Or,
    Not,
    ShiftLeft,
    ShiftRight,
};

template <class T>
inline constexpr bool kIsFloating = kIsOneOf<T, half, bfloat16_t, float>;

/// True, or a compile error if the operation has no meaning for T.
template <VectorOp kOp, class T>
constexpr bool CheckVectorType() {
    using enum VectorOp;
    static_assert(kIsFloating<T> || std::is_integral_v<T>, "vector calls take half, bfloat16_t, float or integers");
    static_assert(kIsFloating<T> || !((kOp >= Exp && kOp <= Reciprocal) || kOp == LeakyRelu),
                  "this vector call takes half, bfloat16_t or float");
    static_assert(std::is_integral_v<T> || kOp < ShiftLeft, "a shift takes integers");
    return true;
}

/// These do nothing on an AIC, as on the chip.
void RunElementwise(VectorOp op, const VectorCall& call, SourceLine at);

}  // namespace cubegroup::detail
