#include "memory/global_memory.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <boost/interprocess/mem_algo/rbtree_best_fit.hpp>
#include <boost/interprocess/sync/mutex_family.hpp>

#include "base/names.h"
#include "cubegroup/base/chip.h"
#include "cubegroup/base/error.h"
#include "ipc/host_limits.h"
#include "report/core_record.h"
#include "report/symbols.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kModelBytesPerGranule = 16;
constexpr size_t kSmallestGm = size_t{1} << 20;
constexpr size_t kLargestGm = size_t{1} << 43;  // Granule numbers have 32 bits.

size_t ChooseGmSize(size_t wanted, size_t mappings) {
    if (wanted == 0) {
        // Under an address-space limit, half of what is left stays for the program and for other Devices.
        wanted = std::min({TotalMemory(), FreeAddressSpace() / 2 / mappings, SoftLimit(RLIMIT_FSIZE)});
    }
    return std::clamp(wanted, kSmallestGm, kLargestGm) / kSmallestGm * kSmallestGm;
}

/// The granules that map to an allocation: its own, and the one that holds the address just past its slack.
size_t GranulesFor(size_t bytes) {
    return (bytes + kAclSlackBytes) / kGranuleBytes + 1;
}

/// A defaulted CallSite would change the type of aclrtMalloc, whose address programs take. So the stack gives the line.
AllocationCallers CallersOutsideRuntime() {
    RawStack stack;
    stack.Capture();
    AllocationCallers callers{};
    for (size_t level = 0, found = 0; level < stack.depth && found < callers.size(); ++level) {
        if (!IsInRuntime(stack.frames[level])) {
            callers[found++] = stack.frames[level] + 1;
        }
    }
    return callers;
}

}  // namespace

struct GlobalMemory::Model {
    using Heap = boost::interprocess::rbtree_best_fit<boost::interprocess::null_mutex_family,
                                                      boost::interprocess::offset_ptr<void>, kModelBytesPerGranule>;

    explicit Model(size_t granules)
        : storage("cubegroup-allocator", granules * kModelBytesPerGranule),
          heap(*new (storage.Data()) Heap(storage.Size(), 0)) {}

    SharedMapping storage;
    Heap& heap;  ///< At the start of the storage that it manages, so no allocation has granule 0.
};

GlobalMemory::GlobalMemory(size_t bytes, bool checked)
    : data_("cubegroup-gm", ChooseGmSize(bytes, checked ? 3 : 1)),
      table_("cubegroup-allocations",
             data_.Size() / kGranuleBytes * (sizeof(uint64_t) + sizeof(AllocationCallers) + sizeof(uint32_t))),
      model_(std::make_unique<Model>(data_.Size() / kGranuleBytes)) {
    map_.base = data_.Data();
    map_.bytes = data_.Size();
    map_.sizeAt = reinterpret_cast<uint64_t*>(table_.Data());
    const size_t granules = map_.bytes / kGranuleBytes;
    map_.callersAt = reinterpret_cast<AllocationCallers*>(map_.sizeAt + granules);
    map_.firstGranule = reinterpret_cast<uint32_t*>(map_.callersAt + granules);
    if (checked) {
        map_.secondView = data_.MapAgain();
        map_.shadow =
            shadow_.emplace("cubegroup-shadow", granules * (kShadowBytesPerGranule + kWrittenBitsBytesPerGranule))
                .Data();
        map_.writtenBits = map_.shadow + granules * kShadowBytesPerGranule;
    }
}

void GlobalMemory::Discard(size_t firstGranule, size_t granules) const {
    data_.Discard(firstGranule * kGranuleBytes, granules * kGranuleBytes);
    if (shadow_) {
        shadow_->Discard(firstGranule * kShadowBytesPerGranule, granules * kShadowBytesPerGranule);
        shadow_->Discard(
            static_cast<size_t>(map_.writtenBits - map_.shadow) + firstGranule * kWrittenBitsBytesPerGranule,
            granules * kWrittenBitsBytesPerGranule);
    }
}

GlobalMemory::~GlobalMemory() = default;

void GlobalMemory::ProtectInCore() const {
    table_.ForbidWrites();
    model_->storage.ForbidWrites();
}

std::byte* GlobalMemory::Allocate(size_t bytes, bool fromAcl) {
    if (!data_.MadeByThisProcess()) {
        throw UsageError("only the process that made a Device can allocate its GM");
    }
    const std::lock_guard lock(mutex_);
    const size_t granules = GranulesFor(bytes);
    void* block = bytes < map_.bytes ? model_->heap.allocate(granules * kModelBytesPerGranule) : nullptr;
    if (block == nullptr) {
        throw ResourceError(fmt::format("out of GM: cannot allocate {} with {} of {} in use{}",
                                        HumanBytes(static_cast<double>(bytes)),
                                        HumanBytes(static_cast<double>(allocatedBytes_)),
                                        HumanBytes(static_cast<double>(map_.bytes)), AddressSpaceAdvice()));
    }
    const auto first =
        static_cast<size_t>(static_cast<std::byte*>(block) - model_->storage.Data()) / kModelBytesPerGranule;
    // An earlier kernel's overrun may have written here since it was freed.
    Discard(first, granules);
    map_.sizeAt[first] = bytes | (fromAcl ? GmMap::kFromAcl : 0);
    map_.callersAt[first] = CallersOutsideRuntime();
    std::fill_n(map_.firstGranule + first, granules, static_cast<uint32_t>(first));
    allocatedBytes_ += bytes;
    granulesReached_ = std::max(granulesReached_, first + granules);
    return map_.base + first * kGranuleBytes;
}

std::vector<Allocation> GlobalMemory::Allocations() {
    const std::lock_guard lock(mutex_);
    std::vector<Allocation> live;
    for (size_t granule = 1; granule < granulesReached_; ++granule) {
        if (map_.firstGranule[granule] == granule) {
            live.push_back(map_.Find(map_.base + granule * kGranuleBytes).value_or(Allocation{}));
        }
    }
    return live;
}

bool GlobalMemory::Free(void* start) {
    if (!data_.MadeByThisProcess()) {
        return true;  // A forked copy of a buffer does not own the memory.
    }
    const std::lock_guard lock(mutex_);
    const std::optional<Allocation> allocation = map_.Find(start);
    if (!allocation || allocation->start != start) {
        return false;
    }
    const size_t first = map_.OffsetOf(start) / kGranuleBytes;
    const size_t granules = GranulesFor(allocation->bytes);
    std::fill_n(map_.firstGranule + first, granules, 0);
    Discard(first, granules);
    model_->heap.deallocate(model_->storage.Data() + first * kModelBytesPerGranule);
    allocatedBytes_ -= allocation->bytes;
    return true;
}

}  // namespace cubegroup::detail
