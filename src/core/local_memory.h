// A core's local stores: UB, L1 and the cube's own buffers, and what the kernel has placed in them.
//
// They are in shared memory, because an AIC that multiplies for an AIV reads and writes that AIV's tensors. The room
// between them is never mapped for use, so a loop that runs off a store stops there.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/chip_description.h"
#include "cubegroup/core/local_tensor.h"

namespace cubegroup::detail {

/// The store behind a position. CO2 is GM on these chips.
constexpr Store StoreOf(AscendC::TPosition position) {
    switch (position) {
        using enum AscendC::TPosition;
        case VECIN:
        case VECOUT:
        case VECCALC: return Store::Ub;
        case A1:
        case B1:
        case C1:
        case SPM:
        case TSCM: return Store::L1;
        case A2: return Store::L0a;
        case B2: return Store::L0b;
        case CO1: return Store::L0c;
        case C2: return Store::BiasTable;
        case C2PIPE2GM: return Store::FixpipeBuffer;
        case GM:
        case CO2:
        case MAX: break;
    }
    return Store::Gm;
}

/// The same. Faults with `unsupported` if that is GM.
Store LocalStoreOf(AscendC::TPosition position);

/// A byte of a local store.
struct LocalAddress {
    Store store;
    uint32_t offset;
};

/// Room that the kernel has been given, and the line that asked for it.
struct LocalBuffer {
    enum class Kind : uint8_t { OfPipe, Array };

    Kind kind;
    std::byte* start;
    uint32_t bytes;
    SourceLine at;
    const void* declaration = nullptr;  ///< Tells one array from another.
};

class LocalMemory {
public:
    /// Where each store begins in a core's room. A store begins on a page of any size up to 64 KiB.
    static constexpr PerStore<uint32_t> kStarts{
        {{0, 256 << 10, 768 << 10, 1408 << 10, 1536 << 10, 1664 << 10, 1984 << 10, 2112 << 10}}};
    static constexpr size_t kBytesPerCore = size_t{2304} << 10;

    LocalMemory() = default;
    /// `room` has kBytesPerCore.
    LocalMemory(std::byte* room, const ChipDescription& chip) : room_(room), capacities_(chip.capacities) {}

    std::byte* Room() const { return room_; }
    std::byte* Start(Store store) const { return room_ + kStarts[store]; }
    uint32_t Capacity(Store store) const { return capacities_[store]; }

    /// Nothing for an address outside every store: a `__ubuf__` array that a plain compiler put on the stack, or room
    /// that UB did not have.
    std::optional<LocalAddress> Find(const void* address) const;

    /// For an address in the core's room but in no store: "128 bytes past the end of UB".
    std::string DescribeStray(const void* address) const;

    /// "bytes 0 to 255 of the UB buffer of 4096 bytes from kernel.cpp:12".
    std::string Describe(const void* address, size_t bytes) const;

    /// The buffer or the array that holds the address; null if none does.
    const LocalBuffer* BufferAt(const void* address) const;

    /// `count` buffers of `bytes` each, from `first` on. Faults with `buffer-overflow` if the store is too small.
    std::byte* AddPipeBuffers(LocalAddress first, uint32_t count, uint64_t bytes, SourceLine at);
    void DropPipeBuffers();
    uint32_t PipeBytes(Store store) const { return pipeBytes_[store]; }

    /// The room of a `__ubuf__` array, which is the same each time that its declaration is reached.
    std::byte* ArrayFor(const void* declaration, size_t bytes, SourceLine at);

    /// The same in one of the cube's stores. Faults with `buffer-overflow` if that has no room for it.
    std::byte* CubeArrayFor(Store store, const void* declaration, size_t bytes, SourceLine at);

    /// The bytes of UB that no buffer and no array holds, which some calls use as scratch.
    uint32_t SpareUb() const;

    /// Whether the address is in a part of UB that the kernel has never been given, although it has been given some.
    bool IsUnclaimedUb(const void* address) const;
    /// The kernel has named an address itself, so any of UB may be its own.
    void NoteFixedAddress() { usesFixedAddresses_ = true; }

    /// Notes that `user` keeps `bytes` at the top of UB, and warns whenever the kernel's buffers need them too.
    void ReserveUb(uint32_t bytes, const char* user, SourceLine at);

    int32_t& TagOf(const std::byte* buffer) { return tags_[buffer]; }

    /// Forgets what the last run of a kernel placed.
    void BeginBlock();

private:
    struct Reservation {
        uint32_t bytes = 0;
        const char* user = nullptr;
        SourceLine at;
    };
    struct alignas(kBlockBytes) Block {
        std::array<std::byte, kBlockBytes> bytes;
    };

    /// Room outside UB, for a kernel whose arrays and buffers do not fit in it together. Warns.
    std::byte* Spill(size_t bytes);
    void CheckReservation() const;

    std::byte* room_ = nullptr;
    PerStore<uint32_t> capacities_{};
    PerStore<uint32_t> pipeBytes_{};
    uint32_t arrayBytes_ = 0;  ///< Arrays fill UB from its top, so that they keep clear of fixed addresses.
    PerStore<uint32_t> cubeArrayBytes_{};
    uint32_t mostPipeBytesOfUb_ = 0;
    bool usesFixedAddresses_ = false;
    Reservation reserved_;
    std::vector<LocalBuffer> buffers_;
    std::map<const std::byte*, int32_t> tags_;
    std::vector<std::vector<Block>> spilled_;
};

}  // namespace cubegroup::detail
