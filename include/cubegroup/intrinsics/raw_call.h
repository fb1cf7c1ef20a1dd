// A vector call on raw pointers as plain data. The C API and the compiler's intrinsics are two spellings of it, and the
// library turns it into the VectorCall that the C++ spelling would have made.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cubegroup/vector/cast.h"
#include "cubegroup/vector/compare.h"
#include "cubegroup/vector/reduce.h"

/// A register that holds the addresses of eight blocks of UB.
// NOLINTNEXTLINE(readability-identifier-naming): the vendor's name
enum ub_addr8_t : uint8_t { VA0 = 0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

namespace cubegroup::detail {

/// The element of a pointer or an array.
template <class Pointer>
using ElementOf = std::remove_cv_t<std::remove_pointer_t<std::decay_t<Pointer>>>;

template <class Pointer>
inline constexpr bool kIsUntyped = kIsOneOf<ElementOf<Pointer>, void, std::nullptr_t>;

/// The element of `Pointer`; if it has none, that of `Other`; and else 16 bits.
template <class Pointer, class Other = void*>
using ElementOfEither = std::conditional_t<!kIsUntyped<Pointer>, ElementOf<Pointer>,
                                           std::conditional_t<!kIsUntyped<Other>, ElementOf<Other>, uint16_t>>;

enum class RawSpelling : uint8_t {
    C,
    CWithSync,  ///< A barrier of every pipe follows the call.
    Intrinsic,  ///< The null pointer is the start of UB, as on the chip.
};

/// A VectorOperand that has a pointer in place of its span.
struct RawOperand {
    VectorOperand operand{};
    const volatile void* address = nullptr;
    size_t arrayBytes = 0;  ///< 0 for a mere pointer.
};

template <class T, class Pointer>
RawOperand RawTensor(Pointer&& pointer, int32_t blockStride = 1, int32_t repeatStride = VectorOperand::kContiguous) {
    static_assert(kIsUntyped<Pointer> || std::is_same_v<ElementOf<Pointer>, T>,
                  "the call does not take a pointer to this type here");
    return {{LocalSpan{}, PackedTypeOf<T>(), blockStride, repeatStride},
            pointer,
            std::is_bounded_array_v<std::remove_reference_t<Pointer>> ? sizeof(Pointer) : 0};
}

template <class T>
RawOperand RawScalar(T value) {
    return {VectorOperand::Scalar(value)};
}

/// These calls have no mask of their own.
constexpr VectorExtent RawRepeats(int64_t repeats) {
    return Repeats(0, repeats, false);
}

constexpr VectorExtent RawCount(uint32_t count) {
    return FirstElements(static_cast<int32_t>(count));
}

struct RawCall {
    const char* name;
    RawSpelling spelling;
    SourceLine at;
    VectorExtent extent{};
    RawOperand dst{};
    RawOperand a{};
    RawOperand b{};
};

/// A row of vector/operations.h, with the choices that its C++ call takes as arguments.
struct RawOperation {
    VectorOp op;
    AscendC::RoundMode rounding{};
    AscendC::CMPMODE test{};
    AscendC::SELMODE selection{};
    Reduction reduction{};
    DequantOptions dequant{};
    bool onlyAccumulates = false;  ///< A sum that goes to the accumulator, and not to `dst`.
};

constexpr Domain DomainOf(VectorOp op) {
#define CUBEGROUP_DOMAIN_OF_ROW(Name, form, cName, domain, ...) Domain::domain,
    constexpr Domain kDomains[] = {CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_DOMAIN_OF_ROW)};
#undef CUBEGROUP_DOMAIN_OF_ROW
    return kDomains[static_cast<size_t>(op)];
}

/// The row `kOp`, or a compile error if it cannot make a T from sources of U.
template <VectorOp kOp, class T, class U = T>
constexpr RawOperation RowFor() {
    static_assert(CheckDomain<DomainOf(kOp), U>());
    constexpr bool kWidens =
        (kOp == VectorOp::MulAddDst || kOp == VectorOp::Axpy) && std::is_same_v<T, float> && kIsFloating<U>;
    constexpr bool kNarrows = (kOp == VectorOp::AddRelu || kOp == VectorOp::SubRelu) &&
                              ((std::is_same_v<T, int8_t> && kIsOneOf<U, half, int16_t>) ||
                               (std::is_same_v<T, half> && std::is_same_v<U, float>));
    static_assert(std::is_same_v<T, U> || kWidens || kNarrows, "the sources must have the result's type");
    if constexpr (kNarrows) {
        return {kOp == VectorOp::AddRelu ? VectorOp::AddReluCast : VectorOp::SubReluCast};
    } else {
        return {kOp};
    }
}

/// Like every vector call, these do nothing on an AIC.
void RunRaw(const RawOperation& operation, const RawCall& call);

/// `call.b` has offsets from `base`, which is the low 32 bits of an address in UB.
void RunRawGather(VectorOp op, const RawCall& call, uint32_t base);

/// Pattern 0 is the bits of `call.b`, and the others are those of GatherMask.
void RunRawGatherMask(const RawCall& call, uint8_t pattern);
int64_t KeptElementCount(SourceLine at);

void RunRawMerge(const RawCall& call, const void* const (&lists)[4], const uint16_t (&lengths)[4], bool stopsEarly,
                 uint8_t validLists);
/// How many entries the last merge took, in 16 bits for each list.
uint64_t MergedCounts(SourceLine at);

void MoveRawCompareBits(const RawCall& call);
void SetRawDequantScales(const RawCall& call, const AscendC::VdeqInfo& scales);
void SetDequantRegister(uint64_t bits, SourceLine at);

/// The last sum, as the bits of its type.
uint64_t AccumulatorBits(SourceLine at);
/// The same for the last maximum or minimum, with its index from bit 32.
uint64_t ExtremeBits(SourceLine at);

void SetAddressInList(ub_addr8_t list, size_t index, uint64_t address, SourceLine at);

/// The address registers `dst` and `src`, each with the next, and the strides between repeats in blocks.
struct RawBlockLists {
    ub_addr8_t dst;
    ub_addr8_t src;
    uint16_t dstStride;
    uint16_t srcStride;
    bool dstHighHalf = false;
    bool srcHighHalf = false;
};

void RunRawBlockTranspose(ElementType type, const RawCall& call, const RawBlockLists& lists);

/// Takes eight pointers or integers.
template <class Address>
void SetAddressList(ub_addr8_t list, const Address* addresses, SourceLine at) {
    for (size_t index = 0; index < 8; ++index) {
        SetAddressInList(list, index, reinterpret_cast<uint64_t>(addresses[index]), at);
    }
}

}  // namespace cubegroup::detail
