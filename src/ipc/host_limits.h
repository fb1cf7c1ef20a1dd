// What the host lets this process have.
#pragma once

#include <cstddef>
#include <string>

namespace cubegroup::detail {

size_t PageBytes();

/// The soft limit of an RLIMIT_ resource; SIZE_MAX if there is none.
size_t SoftLimit(int resource);

/// RAM plus swap, or the tightest cgroup memory limit if that is less.
size_t TotalMemory();

/// What could be taken now without the out-of-memory killer stepping in, on the host or in a cgroup; an
/// estimate. `root` is the folder that holds /proc and /sys.
size_t AvailableMemory(const std::string& root = "");

/// The address space that `ulimit -v` still leaves; SIZE_MAX if there is no limit.
size_t FreeAddressSpace();

/// How much address space an inaccessible guard may take: `wanted`, or less under `ulimit -v`. It is whole pages.
size_t GuardBytes(size_t wanted);

/// "; raise `ulimit -v` ..." under an address-space limit, else empty.
std::string AddressSpaceAdvice();

}  // namespace cubegroup::detail
