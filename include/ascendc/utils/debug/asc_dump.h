// Prints elements through a raw pointer, as DumpTensor does for a tensor.
#pragma once

#include <sstream>

#include "cubegroup/core/debug.h"
#include "cubegroup/device/kernel_call.h"
#include "cubegroup/sync/sync.h"

namespace cubegroup::detail {

/// The chip does not dump a local store through its scalar unit, so a checked build's hooks must not see these loads.
[[gnu::noinline, gnu::no_sanitize_address]] inline void CopyUnchecked(void* to, const void* from, size_t bytes) {
    for (size_t index = 0; index < bytes; ++index) {
        static_cast<char*>(to)[index] = static_cast<const volatile char*>(from)[index];
    }
}

template <class T>
T ElementToDump(const T* address) {
    if (ConfinedToGm(address) == address) {
        return *address;
    }
    T element;
    CopyUnchecked(&element, address, sizeof(T));
    return element;
}

}  // namespace cubegroup::detail

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
template <class T>
void asc_dump(T* input, uint32_t desc, uint32_t dump_size, cubegroup::detail::CallSite at = {}) {
    constexpr uint32_t kPerLine = 16;
    AscendC::PipeBarrier<PIPE_ALL>(at);
    std::ostringstream text;
    text << "DumpTensor: desc=" << desc;
    for (uint32_t index = 0; index < dump_size; ++index) {
        text << (index % kPerLine == 0 ? "\n  " : " ")
             << +cubegroup::detail::Printable(cubegroup::detail::ElementToDump(input + index));
    }
    std::puts(text.str().c_str());
}

/// The pointer tells the store, so these are the same call.
template <class T>
void asc_dump_gm(T* input, uint32_t desc, uint32_t dump_size, cubegroup::detail::CallSite at = {}) {
    asc_dump(input, desc, dump_size, at);
}
template <class T>
void asc_dump_ubuf(T* input, uint32_t desc, uint32_t dump_size, cubegroup::detail::CallSite at = {}) {
    asc_dump(input, desc, dump_size, at);
}
template <class T>
void asc_dump_l1buf(T* input, uint32_t desc, uint32_t dump_size, cubegroup::detail::CallSite at = {}) {
    asc_dump(input, desc, dump_size, at);
}
template <class T>
void asc_dump_cbuf(T* input, uint32_t desc, uint32_t dump_size, cubegroup::detail::CallSite at = {}) {
    asc_dump(input, desc, dump_size, at);
}
// NOLINTEND(readability-identifier-naming)
