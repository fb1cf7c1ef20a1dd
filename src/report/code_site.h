#pragma once

#include <array>
#include <cstdint>

#include "cubegroup/base/call_site.h"

namespace cubegroup::detail {

/// Where a core did something: the line of an Ascend C call, or for a scalar access the calls that led to it.
struct CodeSite {
    SourceLine at;
    std::array<uintptr_t, 6> returns{};  ///< Innermost first; the rest are 0.

    /// Follows frame pointers from `frame`, which a checked build keeps, while they stay in the kernel's stack.
    static CodeSite FromFrame(const void* frame, const void* stackEnd) {
        CodeSite site;
        const auto* link = static_cast<const uintptr_t*>(frame);
        for (uintptr_t& address : site.returns) {
            address = link[1];
            const auto* outer = reinterpret_cast<const uintptr_t*>(link[0]);
            if (outer <= link || outer >= stackEnd || link[0] % sizeof(uintptr_t) != 0) {
                break;
            }
            link = outer;
        }
        return site;
    }

    friend bool operator==(const CodeSite& one, const CodeSite& other) {
        return one.at.line == other.at.line && one.at.file == other.at.file && one.returns == other.returns;
    }
};

}  // namespace cubegroup::detail
