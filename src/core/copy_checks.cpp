#include "core/copy_checks.h"

#include "base/build_mode.h"
#include "core/local_stores.h"
#include "cubegroup/core/checked_calls.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kBestTransferBytes = 16 << 10;
constexpr size_t kBestGmAlignment = 512;

size_t AlignmentOf(AscendC::Hardware store) {
    using enum AscendC::Hardware;
    return store == L0A || store == L0B ? 512 : (store == L0C || store == BIAS ? 64 : kBlockBytes);
}

}  // namespace

void CheckAlignment(const LocalSpan& span, const char* what) {
    if (span.buffer == nullptr) {
        return;
    }
    const LocalStore store = StoreFor(span.position);
    const auto address = reinterpret_cast<uintptr_t>(span.Data());
    const uintptr_t offset = address - reinterpret_cast<uintptr_t>(store.start);
    const size_t alignment = AlignmentOf(store.hardware);
    // Only cubegroup-c++ can align a `__ubuf__` array.
    if (address % alignment != 0 && (offset <= store.capacity || !gBuild.hasUnwrappedChecked)) {
        Flag(CheckedRule::Misaligned,
             "has {} {} bytes past a multiple of {} in {}\nthe chip faults on it; start on a multiple, and select "
             "elements with a mask or DataCopyPad",
             what, address % alignment, alignment, store.name);
    }
}

void CheckCopyEnds(const TensorRef& target, const TensorRef& source, size_t bytes) {
    for (const TensorRef* end : {&source, &target}) {
        if (end->isLocal) {
            CheckAlignment(end->local, end == &source ? "a copy's source" : "a copy's destination");
            continue;
        }
        if (bytes < kBestTransferBytes) {
            Flag(CheckedRule::SmallTransfer,
                 "copies {} bytes in one call\nthe chip reaches its bandwidth from 16 KB on; use larger tiles, or one "
                 "call for many rows",
                 bytes);
        }
        if (const size_t rest = gGm.map.OffsetOf(end->gm) % kBestGmAlignment; rest != 0) {
            Flag(CheckedRule::GmAlignment,
                 "copies from or to GM {} bytes past a multiple of 512\nthe chip then moves more than was asked for; "
                 "make tiles and pitches multiples of 512 bytes",
                 rest);
        }
    }
}

void CheckCopyField(const char* name, uint64_t value, uint64_t most) {
    if (value > most) {
        Flag(CheckedRule::CopyLimit, "copies with a {} of {}, and the instruction holds at most {}\nsplit the copy",
             name, value, most);
    }
}

void FlagTruncatedField(int64_t value, SourceLine at) {
    FlagBetween(
        CheckedRule::CopyLimit, {at}, {},
        "gives a copy a count, length or gap of {}, and the field holds 0 to 65535\nthe chip would use {}; copy "
        "row by row, or with DataCopyPad and DataCopyExtParams",
        value, static_cast<uint16_t>(value));
}

void AdviseOnTilingLayout(const char* name, size_t size, size_t smallestSize, SourceLine at) {
    if (smallestSize < size) {
        FlagBetween(CheckedRule::TilingPadding, {at}, {},
                    "reads {}, which takes {} bytes and could take {}\n`cubegroup-tiling layout` gives the order of "
                    "fields for that",
                    name, size, smallestSize);
    }
}

}  // namespace cubegroup::detail
