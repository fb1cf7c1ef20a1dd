// `dst = src0 + src1` and the like, over the whole of `dst`, or for a comparison of `src0`.
//
// An operator cannot take a CallSite, so a report gives the line of the call before it.
#pragma once

#include "cubegroup/vector/arithmetic.h"
#include "cubegroup/vector/compare.h"

namespace cubegroup::detail {

/// `kWhat` is a VectorOp or a CMPMODE.
template <auto kWhat, class T>
struct TensorExpression {
    template <class U>
    void AssignTo(const AscendC::LocalTensor<U>& dst) const {
        if constexpr (std::is_same_v<decltype(kWhat), VectorOp>) {
            static_assert(std::is_same_v<T, U>, "the tensors of an expression must have one type");
            Elementwise<Domain::Numbers, T>(
                {kWhat, "an operator", FirstElements(dst.GetSize()), dst, left, right, VectorApi::Operator},
                LastCallSite());
        } else {
            RunCompare({VectorOp::Compare, "an operator", FirstElements(left.GetSize()), dst, left, right,
                        VectorApi::Operator},
                       kWhat, LastCallSite());
        }
    }

    AscendC::LocalTensor<T> left;
    AscendC::LocalTensor<T> right;
};

}  // namespace cubegroup::detail

namespace AscendC {

#define CUBEGROUP_TENSOR_OPERATOR(symbol, what)                                                 \
    template <class T>                                                                          \
    cubegroup::detail::TensorExpression<what, T> operator symbol(const LocalTensor<T>& left,    \
                                                                 const LocalTensor<T>& right) { \
        return {left, right};                                                                   \
    }

CUBEGROUP_TENSOR_OPERATOR(+, cubegroup::detail::VectorOp::Add)
CUBEGROUP_TENSOR_OPERATOR(-, cubegroup::detail::VectorOp::Sub)
CUBEGROUP_TENSOR_OPERATOR(*, cubegroup::detail::VectorOp::Mul)
CUBEGROUP_TENSOR_OPERATOR(/, cubegroup::detail::VectorOp::Div)
CUBEGROUP_TENSOR_OPERATOR(&, cubegroup::detail::VectorOp::And)
CUBEGROUP_TENSOR_OPERATOR(|, cubegroup::detail::VectorOp::Or)
CUBEGROUP_TENSOR_OPERATOR(<, CMPMODE::LT)
CUBEGROUP_TENSOR_OPERATOR(>, CMPMODE::GT)
CUBEGROUP_TENSOR_OPERATOR(==, CMPMODE::EQ)
CUBEGROUP_TENSOR_OPERATOR(<=, CMPMODE::LE)
CUBEGROUP_TENSOR_OPERATOR(>=, CMPMODE::GE)
CUBEGROUP_TENSOR_OPERATOR(!=, CMPMODE::NE)

#undef CUBEGROUP_TENSOR_OPERATOR

}  // namespace AscendC
