// The tiling structs that SetDataPtr has bound to a buffer.
#pragma once

#include <cstddef>
#include <span>

namespace cubegroup::detail {

/// While it lives, this thread may bind structs to places in `buffer`.
class TilingBindingScope {
public:
    explicit TilingBindingScope(std::span<std::byte> buffer);
    ~TilingBindingScope();
    TilingBindingScope(const TilingBindingScope&) = delete;
    TilingBindingScope& operator=(const TilingBindingScope&) = delete;
};

}  // namespace cubegroup::detail
