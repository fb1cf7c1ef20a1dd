// Makes any elementwise call of the table by its VectorOp, in any of its forms.
#pragma once

#include "c_api/asc_simd.h"
#include "vector/ub_image.h"

namespace cubegroup::test {

using detail::Domain;
using detail::VectorOp;

template <class T>
constexpr bool Takes(Domain domain) {
    return domain == Domain::Numbers || (domain == Domain::Floats) == detail::kIsFloating<T>;
}

#define CUBEGROUP_TENSOR_CALL(Name, strides, ...)                                          \
    if (shape.form == CallShape::Count) {                                                  \
        AscendC::Name(__VA_ARGS__, static_cast<int32_t>(shape.count));                     \
    } else {                                                                               \
        AscendC::Name(__VA_ARGS__, shape.Mask(), shape.repeats, CUBEGROUP_UNPACK strides); \
    }
#define CUBEGROUP_UNPACK(...) __VA_ARGS__
#define CUBEGROUP_TENSOR_Unary(Name) CUBEGROUP_TENSOR_CALL(Name, (shape.Unary()), d, a)
#define CUBEGROUP_TENSOR_Binary(Name) CUBEGROUP_TENSOR_CALL(Name, (shape.Binary()), d, a, b)
#define CUBEGROUP_TENSOR_Scalar(Name) CUBEGROUP_TENSOR_CALL(Name, (shape.Unary()), d, a, scalar)
#define CUBEGROUP_TENSOR_MixedBinary CUBEGROUP_TENSOR_Binary
#define CUBEGROUP_TENSOR_MixedScalar CUBEGROUP_TENSOR_Scalar
#define CUBEGROUP_TENSOR_Fill(Name) \
    CUBEGROUP_TENSOR_CALL(Name, (shape.blockStride[0], shape.repeatStride[0]), d, scalar)
#define CUBEGROUP_TENSOR_Custom(Name)
#define CUBEGROUP_TENSOR_CASE(Name, operands, cName, domain, ...)      \
    if constexpr (kOp == VectorOp::Name && Takes<T>(Domain::domain)) { \
        CUBEGROUP_TENSOR_##operands(Name)                              \
    }

/// The shape's LaneCount form stands for the `_sync` twin here.
#define CUBEGROUP_RAW_CALL(name, strides, ...)                      \
    if (shape.form == CallShape::Bits) {                            \
        name(__VA_ARGS__, shape.repeats, CUBEGROUP_UNPACK strides); \
    } else if (shape.form == CallShape::Count) {                    \
        name(__VA_ARGS__, shape.count);                             \
    } else {                                                        \
        name##_sync(__VA_ARGS__, shape.count);                      \
    }
#define CUBEGROUP_RAW_Unary(name) CUBEGROUP_RAW_CALL(name, (block[0], block[1], repeat[0], repeat[1]), d, a)
#define CUBEGROUP_RAW_Binary(name) \
    CUBEGROUP_RAW_CALL(name, (block[0], block[1], block[2], repeat[0], repeat[1], repeat[2]), d, a, b)
#define CUBEGROUP_RAW_Scalar(name) CUBEGROUP_RAW_CALL(name, (block[0], block[1], repeat[0], repeat[1]), d, a, scalar)
#define CUBEGROUP_RAW_MixedBinary CUBEGROUP_RAW_Binary
#define CUBEGROUP_RAW_MixedScalar CUBEGROUP_RAW_Scalar
#define CUBEGROUP_RAW_Fill(name) CUBEGROUP_RAW_CALL(name, (block[0], repeat[0]), d, scalar)
#define CUBEGROUP_RAW_IF_NAMED(operands, ...) __VA_OPT__(CUBEGROUP_RAW_##operands(__VA_ARGS__))
#define CUBEGROUP_RAW_CASE(Name, operands, cName, domain, ...)         \
    if constexpr (kOp == VectorOp::Name && Takes<T>(Domain::domain)) { \
        CUBEGROUP_RAW_IF_NAMED(operands, cName)                        \
    }

// NOLINTBEGIN(readability-function-cognitive-complexity): each instance keeps one row of the table
template <VectorOp kOp, class T>
void CallOnTensors([[maybe_unused]] AscendC::LocalTensor<T> d, [[maybe_unused]] AscendC::LocalTensor<T> a,
                   [[maybe_unused]] AscendC::LocalTensor<T> b, [[maybe_unused]] CallShape shape,
                   [[maybe_unused]] T scalar) {
    CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_TENSOR_CASE)
}

template <VectorOp kOp, class T>
void CallOnPointers(AscendC::LocalTensor<T> dst, AscendC::LocalTensor<T> src0, AscendC::LocalTensor<T> src1,
                    CallShape shape, [[maybe_unused]] T scalar) {
    [[maybe_unused]] auto* d = reinterpret_cast<T*>(dst.GetPhyAddr());
    [[maybe_unused]] auto* a = reinterpret_cast<T*>(src0.GetPhyAddr());
    [[maybe_unused]] auto* b = reinterpret_cast<T*>(src1.GetPhyAddr());
    [[maybe_unused]] const uint8_t* block = shape.blockStride;
    [[maybe_unused]] const uint8_t* repeat = shape.repeatStride;
    asc_set_vector_mask(shape.bits[1], shape.bits[0]);
    CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_RAW_CASE)
}
// NOLINTEND(readability-function-cognitive-complexity)

template <class T>
using TableCall = void (*)(AscendC::LocalTensor<T> d, AscendC::LocalTensor<T> a, AscendC::LocalTensor<T> b,
                           CallShape shape, T scalar);

template <class T>
TableCall<T> TensorCallOf(VectorOp op) {
#define CUBEGROUP_TENSOR_ENTRY(Name, ...) CallOnTensors<VectorOp::Name, T>,
    static constexpr TableCall<T> kCalls[] = {CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_TENSOR_ENTRY)};
    return kCalls[static_cast<size_t>(op)];
}

template <class T>
TableCall<T> PointerCallOf(VectorOp op) {
#define CUBEGROUP_RAW_ENTRY(Name, ...) CallOnPointers<VectorOp::Name, T>,
    static constexpr TableCall<T> kCalls[] = {CUBEGROUP_FOR_EACH_VECTOR_OP(CUBEGROUP_RAW_ENTRY)};
    return kCalls[static_cast<size_t>(op)];
}

inline CallShape FirstOf(size_t count) {
    return {CallShape::Count, static_cast<uint32_t>(count), 0, {}, 0, {}, {}};
}

}  // namespace cubegroup::test
