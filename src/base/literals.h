// Reading a string that a core has named by its address.
//
// Cores name files and rules by pointers to string literals, which the host has at the same addresses. But a kernel can
// overwrite such a pointer in shared memory, so the host looks where it points before it reads.
#pragma once

#include <string_view>

namespace cubegroup::detail {

/// The string at `pointer`. Empty unless it lies whole in the read-only part of a loaded program or library.
std::string_view LiteralAt(const char* pointer);

/// A new core: from now on LiteralAt believes any pointer. The test takes the dynamic loader's lock, which another
/// thread of the host may have held at the fork.
void TrustLiterals();

}  // namespace cubegroup::detail
