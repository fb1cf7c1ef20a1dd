// The vendor's library has a layer below its tensors, of calls on pointers. It is not documented, and production
// kernels use these calls of it all the same. Each is the documented call, on tensors that only their store bounds.
#pragma once

#include "cubegroup/kernel.h"

namespace cubegroup::detail {

template <class T>
AscendC::LocalTensor<T> TensorInUb(const T* address) {
    AscendC::LocalTensor<T> tensor;
    tensor.address_.bufferAddr = reinterpret_cast<uintptr_t>(address);
    return tensor;
}

template <class T>
AscendC::GlobalTensor<T> TensorInGm(const T* address) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(const_cast<T*>(address));
    return tensor;
}

/// The vendor's compiler adds no synchronisation to a call on pointers.
struct PointerCallSite : CallSite {
    constexpr PointerCallSite(Here tag = {}, const char* callerFile = __builtin_FILE(),
                              int callerLine = __builtin_LINE())
        : CallSite(tag, callerFile, callerLine, false) {}
};

}  // namespace cubegroup::detail

namespace AscendC {

#define CUBEGROUP_POINTER_COPY(Name, Call, To, From, Params)                                            \
    template <class T>                                                                                  \
    void Name(T* dst, const T* src, const Params& params, cubegroup::detail::PointerCallSite at = {}) { \
        Call(cubegroup::detail::TensorIn##To(dst), cubegroup::detail::TensorIn##From(src), params, at); \
    }
CUBEGROUP_POINTER_COPY(DataCopyGM2UBImpl, DataCopy, Ub, Gm, DataCopyParams)
CUBEGROUP_POINTER_COPY(DataCopyUB2GMImpl, DataCopy, Gm, Ub, DataCopyParams)
CUBEGROUP_POINTER_COPY(DataCopyUB2UBImpl, DataCopy, Ub, Ub, DataCopyParams)
CUBEGROUP_POINTER_COPY(DataCopyPadUB2GMImpl, DataCopyPad, Gm, Ub, DataCopyParams)
CUBEGROUP_POINTER_COPY(DataCopyPadUB2GMImpl, DataCopyPad, Gm, Ub, DataCopyExtParams)
#undef CUBEGROUP_POINTER_COPY

template <class T>
void DataCopyPadGm2UBImpl(T* dst, const T* src, const DataCopyParams& params, const DataCopyPadParams& padding,
                          cubegroup::detail::PointerCallSite at = {}) {
    DataCopyPad(cubegroup::detail::TensorInUb(dst), cubegroup::detail::TensorInGm(src), params, padding, at);
}
template <class T>
void DataCopyPadGm2UBImpl(T* dst, const T* src, const DataCopyExtParams& params, const DataCopyPadExtParams<T>& padding,
                          cubegroup::detail::PointerCallSite at = {}) {
    DataCopyPad(cubegroup::detail::TensorInUb(dst), cubegroup::detail::TensorInGm(src), params, padding, at);
}

template <class T, class U>
void CastImpl(T* dst, const U* src, RoundMode roundMode, uint32_t count, cubegroup::detail::PointerCallSite at = {}) {
    Cast(cubegroup::detail::TensorInUb(dst), cubegroup::detail::TensorInUb(src), roundMode, count, at);
}
template <class T, class U, bool isSetMask = true>
void CastImpl(T* dst, const U* src, RoundMode roundMode, cubegroup::detail::MaskArgument mask, uint8_t repeatTime,
              const UnaryRepeatParams& params, cubegroup::detail::PointerCallSite at = {}) {
    Cast<T, U, isSetMask>(cubegroup::detail::TensorInUb(dst), cubegroup::detail::TensorInUb(src), roundMode, mask,
                          repeatTime, params, at);
}

template <class T>
void DuplicateImpl(T* dst, std::type_identity_t<T> value, int32_t count, cubegroup::detail::PointerCallSite at = {}) {
    Duplicate(cubegroup::detail::TensorInUb(dst), value, count, at);
}
template <class T, bool isSetMask = true>
void DuplicateImpl(T* dst, std::type_identity_t<T> value, cubegroup::detail::MaskArgument mask, uint8_t repeatTime,
                   uint16_t blockStride, uint8_t repeatStride, cubegroup::detail::PointerCallSite at = {}) {
    Duplicate<T, isSetMask>(cubegroup::detail::TensorInUb(dst), value, mask, repeatTime, blockStride, repeatStride, at);
}

/// Those with "Intrinsics" in their names use the mask register as it is.
template <class T>
void DuplicateIntrinsicsImpl(T* dst, std::type_identity_t<T> value, uint8_t repeatTime, uint16_t blockStride,
                             uint8_t repeatStride, cubegroup::detail::PointerCallSite at = {}) {
    DuplicateImpl<T, false>(dst, value, MASK_PLACEHOLDER, repeatTime, blockStride, repeatStride, at);
}

#define CUBEGROUP_POINTER_REDUCTION(Name)                                                                           \
    template <class T>                                                                                              \
    void Name##IntrinsicsImpl(T* dst, const T* src, int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, \
                              int32_t srcRepStride, cubegroup::detail::PointerCallSite at = {}) {                   \
        Name<T, false>(cubegroup::detail::TensorInUb(dst), cubegroup::detail::TensorInUb(src), repeatTime,          \
                       MASK_PLACEHOLDER, dstRepStride, srcBlkStride, srcRepStride, at);                             \
    }
CUBEGROUP_POINTER_REDUCTION(BlockReduceSum)
CUBEGROUP_POINTER_REDUCTION(BlockReduceMax)
CUBEGROUP_POINTER_REDUCTION(BlockReduceMin)
#undef CUBEGROUP_POINTER_REDUCTION

template <class T>
void TransDataTo5HDImpl(uint64_t* dstList, uint64_t* srcList, const TransDataTo5HDParams& params,
                        cubegroup::detail::PointerCallSite at = {}) {
    TransDataTo5HD<T>(dstList, srcList, params, at);
}
template <class T>
void TransDataTo5HDImpl(T* const* dstList, T* const* srcList, const TransDataTo5HDParams& params,
                        cubegroup::detail::PointerCallSite at = {}) {
    uint64_t addresses[2][NCHW_CONV_ADDR_LIST_SIZE];
    std::memcpy(addresses[0], static_cast<const void*>(dstList), sizeof(addresses[0]));
    std::memcpy(addresses[1], static_cast<const void*>(srcList), sizeof(addresses[1]));
    TransDataTo5HD<T>(addresses[0], addresses[1], params, at);
}

}  // namespace AscendC
