// What the host lets this process have.
#pragma once

#include <cstddef>
#include <string>

namespace cubegroup::detail {

/// The soft limit of an RLIMIT_ resource; SIZE_MAX if there is none.
size_t SoftLimit(int resource);

/// RAM plus swap, or the tightest cgroup memory limit if that is less.
size_t TotalMemory();

/// What could be taken now without the out-of-memory killer stepping in; an estimate.
size_t AvailableMemory();

/// The address space that `ulimit -v` still leaves; SIZE_MAX if there is no limit.
size_t FreeAddressSpace();

/// "; raise `ulimit -v` ..." under an address-space limit, else empty.
std::string AddressSpaceAdvice();

}  // namespace cubegroup::detail
