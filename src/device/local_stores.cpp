#include "device/local_stores.h"

#include <sys/mman.h>

#include <cerrno>

#include "base/names.h"
#include "ipc/host_limits.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

/// Applies to every page that holds one of the bytes.
void ProtectPages(std::byte* start, size_t bytes, int protection) {
    const size_t intoPage = reinterpret_cast<uintptr_t>(start) % PageBytes();
    if (mprotect(start - intoPage, intoPage + bytes, protection) != 0) {
        Fault(kResourceShortage, "cannot protect its local stores: {}; raise the host's vm.max_map_count",
              ErrnoText(errno));
    }
}

}  // namespace

LocalStores::LocalStores(const ChipDescription& chip, CoreCounts cores)
    : chip_(chip),
      aics_(cores.aics),
      mapping_("cubegroup-local-stores", static_cast<size_t>(cores.aics + cores.aivs) * LocalMemory::kBytesPerCore) {}

LocalMemory LocalStores::MemoryOf(CoreId core) const {
    const int ordinal = core.kind == CoreKind::Aic ? core.index : aics_ + core.index;
    return {mapping_.Data() + static_cast<size_t>(ordinal) * LocalMemory::kBytesPerCore, chip_};
}

void LocalStores::RestrictTo(CoreId core) const {
    ProtectPages(mapping_.Data(), mapping_.Size(), PROT_NONE);
    const LocalMemory own = MemoryOf(core);
    for (const Store store : kLocalStores) {
        ProtectPages(own.Start(store), own.Capacity(store), PROT_READ | PROT_WRITE);
    }
}

void LocalStores::ShareWithAivs(int first, int count) {
    if (first == firstSharedAiv_ && count == sharedAivs_) {
        return;
    }
    ProtectAivs(PROT_NONE);
    firstSharedAiv_ = first;
    sharedAivs_ = count;
    ProtectAivs(PROT_READ | PROT_WRITE);
}

void LocalStores::ProtectAivs(int protection) const {
    for (int aiv = firstSharedAiv_; aiv < firstSharedAiv_ + sharedAivs_; ++aiv) {
        const LocalMemory memory = MemoryOf({CoreKind::Aiv, aiv});
        for (const Store store : {Store::Ub, Store::L1}) {
            ProtectPages(memory.Start(store), memory.Capacity(store), protection);
        }
    }
}

}  // namespace cubegroup::detail
