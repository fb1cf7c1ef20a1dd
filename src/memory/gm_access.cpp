#include "memory/gm_access.h"

#include <algorithm>

#include "report/findings.h"

namespace cubegroup::detail {
namespace {

const char* Verb(Access access) {
    switch (access) {
        case Access::Read: return "reads";
        case Access::Write: return "writes";
        case Access::AtomicUpdate: break;
    }
    return "updates";
}

const char* WhyInNoAllocation(const void* address) {
    if (address == nullptr) {
        return "null\nwas SetGlobalBuffer called?";
    }
    return gGm.map.Contains(address) ? "in no GM allocation\nit is past the end of one, or was freed" : "not in GM";
}

[[noreturn]] void FaultPastEnd(const Region& region, Access access, const char* what, size_t offset, size_t size) {
    const size_t last = offset + std::min(region.Span(), SIZE_MAX - offset) - 1;
    if (region.rows > 1 && region.pitch >= region.rowBytes) {
        const size_t firstRow = offset / region.pitch;
        const size_t rowsThere = CeilDiv(size, region.pitch);
        if (firstRow + region.rows > rowsThere) {
            Fault(rule::kOutOfBounds,
                  "{} rows {} to {} of {} in {}\nthat is bytes {} to {} of a GM allocation of {}, at {} bytes a row{}",
                  Verb(access), firstRow, firstRow + region.rows - 1, rowsThere, what, offset, last, size, region.pitch,
                  AllocationNote(region.start));
        }
    }
    Fault(rule::kOutOfBounds, "{} {} at bytes {} to {} of a GM allocation of {}{}", Verb(access), what, offset, last,
          size, AllocationNote(region.start));
}

}  // namespace

CoreGm gGm;

std::string AllocationNote(const void* address) {
    const std::optional<Allocation> allocation = gGm.map.Find(address);
    if (!allocation) {
        return "";
    }
    const AllocationCallers& callers = gGm.map.callersAt[gGm.map.OffsetOf(allocation->start) / kGranuleBytes];
    CodeSite site;
    std::copy(callers.begin(), callers.end(), site.returns.begin());
    return callers[0] == 0 ? "" : "\nthe allocation is from " + Mention(site);
}

std::byte* CheckGm(const Region& region, Access access, const char* what) {
    if (region.Empty()) {
        return static_cast<std::byte*>(const_cast<void*>(region.start));
    }
    const std::optional<Allocation> allocation = gGm.map.Find(region.start);
    if (!allocation) {
        Fault(rule::kOutOfBounds, "{} {} at {}, which is {}", Verb(access), what, region.start,
              WhyInNoAllocation(region.start));
    }
    const size_t offset = gGm.map.OffsetOf(region.start) - gGm.map.OffsetOf(allocation->start);
    if (offset > allocation->UsableBytes() || region.Span() > allocation->UsableBytes() - offset) {
        FaultPastEnd(region, access, what, offset, allocation->bytes);
    }
    return PastCache(allocation->start + offset);
}

}  // namespace cubegroup::detail
