#pragma once

#include <cstdint>
#include <type_traits>

#include "cubegroup/base/half.h"
#include "cubegroup/base/int4.h"
#include "cubegroup/base/qualifiers.h"
#include "cubegroup/core/checked_calls.h"
#include "cubegroup/core/profile_notes.h"
#include "cubegroup/core/shape_info.h"

namespace cubegroup::detail {

/// Gives a scalar access the order that it has anyway on x86-64.
template <int kOrder>
[[gnu::always_inline]] inline void FenceOnWeakHost() {
#if !defined(__x86_64__)
    __atomic_thread_fence(kOrder);
#endif
}

}  // namespace cubegroup::detail

namespace AscendC {

/// A hint for the chip's L2 cache, which has no effect on results.
enum class CacheMode : uint8_t {
    CACHE_MODE_DISABLE = 0,
    CACHE_MODE_NORMAL = 1,
    CACHE_MODE_LAST = 2,
    CACHE_MODE_PERSISTENT = 4,
};

/// Which accesses a CacheMode is for.
enum class CacheRwMode : uint8_t { READ = 1, WRITE = 2, RW = 3 };

/// A view of elements in global memory.
template <class T>
class GlobalTensor {
public:
    using PrimType = PrimT<T>;

    /// Points the tensor at `buffer`. A checked build warns of a copy that goes past `bufferSize` elements.
    void SetGlobalBuffer(__gm__ PrimType* buffer, uint64_t bufferSize) {
        address_ = buffer;
        size_ = bufferSize;
        statedEnd_ = bufferSize == 0 ? 0 : reinterpret_cast<uintptr_t>(GetPhyAddr(bufferSize));
    }

    void SetGlobalBuffer(__gm__ PrimType* buffer) {
        SetGlobalBuffer(buffer, 0);
        size_ = kNoSize;
    }

    /// The view that starts `offset` elements further on. As on the chip, its GetSize is this one's.
    GlobalTensor operator[](uint64_t offset) const {
        GlobalTensor view = *this;
        view.address_ = GetPhyAddr(offset);
        return view;
    }

    /// A scalar read, through the data cache.
    [[gnu::always_inline]] std::remove_cv_t<PrimType> GetValue(uint64_t offset) const {
        cubegroup::detail::NoteTensorElement(address_ + offset);
        if constexpr (std::is_arithmetic_v<PrimType>) {
            // It may be a poll, which must stay in its loop, and come before the reads that it guards.
            const std::remove_cv_t<PrimType> value = static_cast<const volatile PrimType*>(address_)[offset];
            cubegroup::detail::FenceOnWeakHost<__ATOMIC_ACQUIRE>();
            return value;
        } else {
            return address_[offset];
        }
    }

    /// A scalar write, through the data cache.
    [[gnu::always_inline]] void SetValue(uint64_t offset, PrimType value) const {
        // It may be a flag, which must come after what it announces.
        cubegroup::detail::FenceOnWeakHost<__ATOMIC_RELEASE>();
        address_[offset] = value;
    }

    /// The element itself.
    [[gnu::always_inline]] __gm__ PrimType& operator()(uint64_t offset) const {
        cubegroup::detail::NoteTensorElement(address_ + offset);
        return address_[offset];
    }

    /// The address of an element.
    __gm__ PrimType* GetPhyAddr(uint64_t offset = 0) const {
        // By integers, so that a wild offset is reported where it is used, and is not undefined behaviour here.
        return reinterpret_cast<PrimType*>(reinterpret_cast<uintptr_t>(address_) +
                                           cubegroup::detail::BytesOfElements<T>(offset));
    }

    /// The number of elements given to SetGlobalBuffer.
    uint64_t GetSize(cubegroup::detail::CallSite at = {}) const {
        if (size_ == kNoSize) {
            cubegroup::detail::NoteMisuse(cubegroup::detail::Misuse::SizeNeverGiven, at);
            return 0;
        }
        return size_;
    }

    void SetShapeInfo(const ShapeInfo& shapeInfo, cubegroup::detail::CallSite at = {}) { shape_.Set(shapeInfo, at); }
    ShapeInfo GetShapeInfo() const { return shape_.Get(); }

    /// For cubegroup's own use.
    uintptr_t StatedEnd() const { return statedEnd_; }

    /// The same bytes as elements of another type.
    template <class U>
    GlobalTensor<U> ReinterpretCast(cubegroup::detail::CallSite at = {}) const {
        cubegroup::detail::NoteMisuse(cubegroup::detail::Misuse::GlobalReinterpretCast, at);
        GlobalTensor<U> view;
        view.address_ = reinterpret_cast<PrimT<U>*>(address_);
        view.size_ = size_ == kNoSize
                         ? kNoSize
                         : cubegroup::detail::ElementsInBytes<U>(cubegroup::detail::BytesOfElements<T>(size_));
        view.statedEnd_ = statedEnd_;
        return view;
    }

    /// Changes only the chip's timing.
    template <CacheRwMode rwMode = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode mode) {
        cubegroup::detail::NoteL2CacheHint(address_, mode == CacheMode::CACHE_MODE_DISABLE, static_cast<int>(rwMode));
    }

    /// Not documented by the vendor, but production kernels use it.
    __gm__ PrimType* address_ = nullptr;  // NOLINT(readability-identifier-naming): the vendor's name

private:
    template <class U>
    friend class GlobalTensor;

    static constexpr uint64_t kNoSize = UINT64_MAX;

    uint64_t size_ = 0;
    uintptr_t statedEnd_ = 0;
    cubegroup::detail::ShapeHandle shape_;
};

}  // namespace AscendC
