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
#include "cubegroup/vector/operations.h"
#include "cubegroup/vector/repeat_params.h"

namespace cubegroup::detail {

/// A call's `mask`: a number of lanes, or two words with a bit for each.
struct MaskArgument {
    template <class Number,
              std::enable_if_t<std::is_convertible_v<Number, uint64_t> || std::is_enum_v<Number>, int> = 0>
    constexpr MaskArgument(Number lanes) : low(static_cast<uint64_t>(lanes)) {}
    constexpr MaskArgument(const uint64_t* bits) : low(bits[0]), high(bits[1]), isBits(true) {}

    uint64_t low = 0;
    uint64_t high = 0;
    bool isBits = false;
};

/// Which elements an instruction covers.
struct VectorExtent {
    bool isCount = true;   ///< The count form, and not the repeat form.
    bool setsMask = true;  ///< The call's `isSetMask`.
    int64_t number = 0;    ///< Of elements for the count form; else of repeats.
    MaskArgument mask = 0;
};

constexpr VectorExtent FirstElements(int64_t count, bool setsMask = true) {
    return {true, setsMask, count};
}

constexpr VectorExtent Repeats(MaskArgument mask, int64_t repeats, bool setsMask = true) {
    return {false, setsMask, repeats, mask};
}

/// A tensor with its strides, a scalar, or nothing.
struct VectorOperand {
    enum class Kind : uint8_t { None, Tensor, Scalar };
    static constexpr int32_t kContiguous = INT32_MIN;

    VectorOperand() = default;
    VectorOperand(const LocalSpan& where, ElementType element, int32_t blocks = 1, int32_t repeats = kContiguous)
        : kind(Kind::Tensor), type(element), blockStride(blocks), repeatStride(repeats), span(where) {}
    template <class T>
    VectorOperand(const AscendC::LocalTensor<T>& tensor, int32_t blocks = 1, int32_t repeats = kContiguous)
        : VectorOperand(tensor.Span(), PackedTypeOf<T>(), blocks, repeats) {}

    template <class T>
    static VectorOperand Scalar(T value, bool mistyped = false) {
        VectorOperand operand;
        operand.kind = Kind::Scalar;
        operand.type = ElementTypeOf<T>();
        operand.mistyped = mistyped;
        std::memcpy(&operand.scalar, &value, sizeof(T));
        return operand;
    }

    Kind kind = Kind::None;
    ElementType type{};
    bool mistyped = false;  ///< A scalar that was given as another type, which the vendor's compiler would refuse.
    int32_t blockStride = 1;
    int32_t repeatStride = kContiguous;
    LocalSpan span;
    uint64_t scalar = 0;
};

/// How the kernel wrote a call.
enum class VectorApi : uint8_t { Function, Operator, C };

struct VectorCall {
    VectorOp op;
    const char* name;  ///< For reports.
    VectorExtent extent;
    VectorOperand dst;
    VectorOperand a;
    VectorOperand b{};
    VectorApi api = VectorApi::Function;
};

/// The default of a template parameter, by which a call knows that the kernel left its type to be deduced.
struct Deduced {};

/// A scalar beside tensors of T. The vendor's calls deduce T from both, so unless the kernel names T they must agree.
template <class T>
class TypedScalar {
public:
    TypedScalar() = default;
    template <class Given, std::enable_if_t<std::is_convertible_v<const Given&, T>, int> = 0>
    TypedScalar(const Given& given)
        : value_(static_cast<T>(given)), converted_(!std::is_same_v<std::remove_cv_t<Given>, std::remove_cv_t<T>>) {}

    /// `Named` is the type that the kernel named, or Deduced.
    template <class Named>
    VectorOperand Operand() const {
        static_assert(kIsOneOf<Named, Deduced, T>, "the call names another type than its tensors have");
        return VectorOperand::Scalar(value_, converted_ && std::is_same_v<Named, Deduced>);
    }

private:
    T value_{};
    bool converted_ = false;
};

template <class T>
using ScalarOf = TypedScalar<AscendC::PrimT<T>>;

template <class T>
inline constexpr bool kIsFloating = kIsOneOf<T, half, bfloat16_t, float>;

/// True, or a compile error if T is outside the domain.
template <Domain kDomain, class T>
constexpr bool CheckDomain() {
    static_assert(kDomain != Domain::Numbers || kIsFloating<T> || kIsInteger<T>,
                  "vector calls take half, bfloat16_t, float or integers");
    static_assert(kDomain != Domain::Floats || kIsFloating<T>, "this vector call takes half, bfloat16_t or float");
    static_assert(kDomain != Domain::Integers || kIsInteger<T>, "this vector call takes integers");
    return true;
}

/// Like every vector call, it does nothing on an AIC, as on the chip.
void RunElementwise(const VectorCall& call, SourceLine at);

}  // namespace cubegroup::detail

/// Lets `Name` be a template argument or a function pointer, which needs the vendor's exact signature, with no
/// CallSite. Only such a target can deduce `Void`, so an ordinary call never comes here.
#define CUBEGROUP_CALL_AS_ARGUMENT(Name)                                            \
    template <class T, auto... kOptions, class Void, class... Arguments>            \
    Void Name(const LocalTensor<T>& dst, Arguments... arguments) {                  \
        Name<T, kOptions...>(dst, arguments..., cubegroup::detail::LastCallSite()); \
    }

/// The same for a call whose template parameters begin with the types of its result and its source.
#define CUBEGROUP_MIXED_CALL_AS_ARGUMENT(Name)                                                \
    template <class T, class U, auto... kOptions, class Void, class... Arguments>             \
    Void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, Arguments... arguments) { \
        Name<T, U, kOptions...>(dst, src, arguments..., cubegroup::detail::LastCallSite());   \
    }
