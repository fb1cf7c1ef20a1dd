// Which bytes of GM anyone has written. This outlives a launch, and counts only in memory from aclrtMalloc.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cubegroup::detail {

/// A checked core, for bytes of one allocation at the address that the kernel knows. Returns false, and leaves
/// `unwritten` alone, if each was written, is slack, or is not from aclrtMalloc. Otherwise `unwritten[i]` becomes 0xff
/// for each byte that no one has written, and 0 for the others.
bool FindUnwrittenGm(const std::byte* start, size_t bytes, uint8_t* unwritten);

}  // namespace cubegroup::detail
