#include "core/local_stores.h"

#include "core/current_core.h"
#include "report/core_record.h"

namespace cubegroup::detail {

std::byte* gLocalStores = nullptr;
AscendC::TPipe* gCurrentPipe = nullptr;

LocalStore StoreFor(AscendC::TPosition position) {
    using AscendC::Hardware;
    using enum AscendC::TPosition;
    const LocalCapacities capacity = CapacitiesOf(gCore.arch);
    const auto atKiB = [](size_t kibibytes) { return gLocalStores + (kibibytes << 10); };
    switch (position) {
        case VECIN:
        case VECOUT:
        case VECCALC: return {Hardware::UB, "UB", atKiB(16), capacity.ub};
        case A1:
        case B1:
        case C1:
        case SPM:
        case TSCM: return {Hardware::L1, "L1", atKiB(320), capacity.l1};
        case A2: return {Hardware::L0A, "L0A", atKiB(848), capacity.l0a};
        case B2: return {Hardware::L0B, "L0B", atKiB(928), capacity.l0b};
        case CO1: return {Hardware::L0C, "L0C", atKiB(1008), capacity.l0c};
        case C2: return {Hardware::BIAS, "the BiasTable", atKiB(1272), capacity.biasTable};
        default: Fault(rule::kUnsupported, "asks for a local buffer at a position that is in GM on this chip");
    }
}

LocalSpan PlaceLocalBuffer(AscendC::TPosition position, uint64_t address, uint64_t bytes, SourceLine at) {
    Enter(at);
    const LocalStore store = StoreFor(position);
    const uint64_t rounded = RoundUp<uint64_t>(bytes, kBlockBytes);
    if (address + rounded > store.capacity) {
        Fault(rule::kBufferOverflow, "needs {} bytes of {}, which holds {}\nthis asks for {} bytes from byte {}",
              address + rounded, store.name, store.capacity, rounded, address);
    }
    return {store.start + address, static_cast<uint32_t>(rounded), position, 0};
}

std::byte* AccessLocal(const LocalSpan& span, size_t bytes, Access access, const char* what) {
    const char* verb = access == Access::Read ? "reads" : "writes";
    if (bytes > 0 && span.buffer == nullptr) {
        Fault(rule::kOutOfBounds, "{} {}, a LocalTensor that has no buffer", verb, what);
    }
    const auto offset = static_cast<size_t>(span.offset);
    if (bytes > 0 && (offset > span.bufferBytes || bytes > span.bufferBytes - offset)) {
        Fault(rule::kOutOfBounds, "{} {} at bytes {} to {} of a local buffer of {}", verb, what, offset,
              offset + bytes - 1, span.bufferBytes);
    }
    return span.Data();
}

}  // namespace cubegroup::detail
