// How a kernel reads a list of tensors, which an operator's DYNAMIC input or output is.
//
// The list is 64-bit words in GM. The first is the offset in bytes of the tensors' addresses, which come last. Between
// them, each tensor has a word with its rank (low half) and index (high half), and then its extents. A scalar has one
// word of filling in place of extents.
#pragma once

#include <cstdint>

#include "cubegroup/core/global_tensor.h"

namespace cubegroup::detail {

struct ListMember {
    uint32_t rank = 0;
    uint32_t index = 0;
    uint64_t elements = 0;
    void* data = nullptr;
};

/// These fault if the list is malformed or has no such member. The extents are copied out unless `extents` is null.
uint32_t CountListMembers(const void* list, uint32_t statedBytes, uint32_t statedCount, CallSite at);
ListMember ReadListMember(const void* list, uint32_t index, uint64_t* extents, CallSite at);

}  // namespace cubegroup::detail

namespace AscendC {

/// One tensor of a list.
template <class T>
class TensorDesc {
public:
    /// Names the array that GetDesc fills with the extents.
    void SetShapeAddr(uint64_t* extents) { extents_ = extents; }
    uint64_t GetDim() const { return member_.rank; }
    uint64_t GetIndex() const { return member_.index; }
    uint64_t GetShape(uint32_t axis) const { return extents_[axis]; }
    T* GetDataPtr() const { return static_cast<T*>(member_.data); }
    GlobalTensor<T> GetDataObj() const {
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(GetDataPtr(), member_.elements);
        return tensor;
    }

private:
    friend class ListTensorDesc;

    uint64_t* extents_ = nullptr;
    cubegroup::detail::ListMember member_;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* list, uint32_t bytes = UINT32_MAX, uint32_t count = UINT32_MAX,
                   cubegroup::detail::CallSite at = {}) {
        Init(list, bytes, count, at);
    }

    /// The list's size and its number of tensors are checked, if they are given.
    void Init(void* list, uint32_t bytes = UINT32_MAX, uint32_t count = UINT32_MAX,
              cubegroup::detail::CallSite at = {}) {
        list_ = list;
        count_ = cubegroup::detail::CountListMembers(list, bytes, count, at);
    }

    uint32_t GetSize() const { return count_; }

    template <class T>
    void GetDesc(TensorDesc<T>& desc, uint32_t index, cubegroup::detail::CallSite at = {}) const {
        desc.member_ = cubegroup::detail::ReadListMember(list_, index, desc.extents_, at);
    }

    template <class T>
    T* GetDataPtr(uint32_t index, cubegroup::detail::CallSite at = {}) const {
        return static_cast<T*>(cubegroup::detail::ReadListMember(list_, index, nullptr, at).data);
    }

private:
    void* list_ = nullptr;
    uint32_t count_ = 0;
};

}  // namespace AscendC
