// What cubegroup-c++ turns a function's `__ubuf__` arrays into, and those in the cube's stores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include "cubegroup/base/call_site.h"

namespace cubegroup::detail {

/// Every source gets this header, so it cannot use AscendC::TPosition. That name would be ambiguous in a tiling file
/// that uses both the namespaces AscendC and matmul_tiling.
enum class ArrayStore : uint8_t { Ub, L1, L0a, L0b, L0c, BiasTable, FixpipeBuffer };

/// The same room in the store each time that a core comes to the declaration; null on the host.
void* PlaceUbArrayIfOnCore(ArrayStore store, const void* declaration, size_t bytes, SourceLine at);

/// The UB that the second value of `<<<>>>` asked for. Faults if that was 0.
void* DynamicUb(CallSite at = {});

/// The elements of an array, for as long as its name is in scope. They are in the store, but for those of a call on the
/// host or of a recursive call, which are on the heap.
template <class Element, ArrayStore kStore>
class UbArray {
public:
    /// `Declaration` is the type of a lambda, which is another in each declaration and each instantiation.
    template <class Declaration>
    UbArray(Declaration /*tag*/, size_t bytes, CallSite at = {}) : count_(bytes / sizeof(Plain)) {
        static thread_local bool inUse = false;
        start_ = inUse ? nullptr : PlaceUbArrayIfOnCore(kStore, &inUse, bytes, at);
        if (start_ != nullptr) {
            inUse = true;
            inUse_ = &inUse;
        } else {
            start_ = ::operator new(bytes, kAlignment);
        }
        if constexpr (!std::is_trivially_default_constructible_v<Plain>) {
            for (size_t index = 0; index < count_; ++index) {
                new (static_cast<Plain*>(start_) + index) Plain;
            }
        }
    }

    ~UbArray() {
        if constexpr (!std::is_trivially_destructible_v<Plain>) {
            for (size_t index = count_; index-- > 0;) {
                static_cast<Plain*>(start_)[index].~Plain();
            }
        }
        if (inUse_ != nullptr) {
            *inUse_ = false;
        } else {
            ::operator delete(start_, kAlignment);
        }
    }

    UbArray(const UbArray&) = delete;
    UbArray& operator=(const UbArray&) = delete;

    void* Start() const { return start_; }

private:
    using Plain = std::remove_cv_t<std::remove_all_extents_t<Element>>;
    static constexpr std::align_val_t kAlignment{alignof(Plain) > 32 ? alignof(Plain) : 32};

    void* start_ = nullptr;
    size_t count_;
    bool* inUse_ = nullptr;
};

}  // namespace cubegroup::detail
