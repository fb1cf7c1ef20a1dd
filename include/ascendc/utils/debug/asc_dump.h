// Prints elements through a raw pointer, as DumpTensor does for a tensor.
#pragma once

#include <sstream>

#include "cubegroup/core/debug.h"
#include "cubegroup/sync/sync.h"

// NOLINTBEGIN(readability-identifier-naming): the vendor's names
template <class T>
void asc_dump(T* input, uint32_t desc, uint32_t dump_size, cubegroup::detail::CallSite at = {}) {
    constexpr uint32_t kPerLine = 16;
    AscendC::PipeBarrier<PIPE_ALL>(at);
    std::ostringstream text;
    text << "DumpTensor: desc=" << desc;
    for (uint32_t index = 0; index < dump_size; ++index) {
        text << (index % kPerLine == 0 ? "\n  " : " ") << +cubegroup::detail::Printable(input[index]);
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
// NOLINTEND(readability-identifier-naming)
