#include "core/local_memory.h"

#include <algorithm>

#include "base/names.h"
#include "core/core.h"
#include "report/findings.h"

namespace cubegroup::detail {
namespace {

std::string ByteRange(size_t first, size_t bytes) {
    return bytes == 1 ? fmt::format("byte {}", first) : fmt::format("bytes {} to {}", first, first + bytes - 1);
}

size_t Distance(const void* from, const void* to) {
    return reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from);
}

void RequireRoom(const LocalMemory& memory, Store store, uint64_t address, uint64_t bytes) {
    if (address + bytes > memory.Capacity(store)) {
        Fault(rule::kBufferOverflow, "needs {} bytes of {}, which holds {}\nthis asks for {} bytes from byte {}",
              address + bytes, NameOf(store), memory.Capacity(store), bytes, address);
    }
}

}  // namespace

Store LocalStoreOf(AscendC::TPosition position) {
    const Store store = StoreOf(position);
    if (store == Store::Gm) {
        Fault(rule::kUnsupported, "asks for a local buffer at a position that is in GM on this chip");
    }
    return store;
}

std::optional<LocalAddress> LocalMemory::Find(const void* address) const {
    for (const Store store : kLocalStores) {
        if (const size_t offset = Distance(Start(store), address); offset < Capacity(store)) {
            return LocalAddress{store, static_cast<uint32_t>(offset)};
        }
    }
    return std::nullopt;
}

std::string LocalMemory::DescribeStray(const void* address) const {
    size_t nearest = SIZE_MAX;
    std::string text;
    for (const Store store : kLocalStores) {
        if (const size_t past = Distance(Start(store) + Capacity(store), address); past < nearest) {
            nearest = past;
            text = fmt::format("byte {} of {}, which holds {}", Capacity(store) + past, NameOf(store), Capacity(store));
        }
        if (const size_t before = Distance(address, Start(store)); before < nearest) {
            nearest = before;
            text = fmt::format("an address {} bytes before the start of {}", before, NameOf(store));
        }
    }
    return text;
}

std::string LocalMemory::Describe(const void* address, size_t bytes) const {
    const std::optional<LocalAddress> place = Find(address);
    const char* store = NameOf(place ? place->store : Store::Ub);
    if (const LocalBuffer* buffer = BufferAt(address)) {
        const size_t first = Distance(buffer->start, address);
        return fmt::format(
            "{} of the {} of {} bytes in {} ({})", ByteRange(first, std::min<size_t>(bytes, buffer->bytes - first)),
            buffer->kind == LocalBuffer::Kind::Array ? "array" : "buffer", buffer->bytes, store, ToString(buffer->at));
    }
    return place ? fmt::format("{} of {}", ByteRange(place->offset, bytes), store) : "an array in UB";
}

const LocalBuffer* LocalMemory::BufferAt(const void* address) const {
    const auto found = std::find_if(buffers_.begin(), buffers_.end(), [=](const LocalBuffer& buffer) {
        return Distance(buffer.start, address) < buffer.bytes;
    });
    return found == buffers_.end() ? nullptr : &*found;
}

std::byte* LocalMemory::AddPipeBuffers(LocalAddress first, uint32_t count, uint64_t bytes, SourceLine at) {
    const auto [store, offset] = first;
    const uint64_t end = offset + count * bytes;
    RequireRoom(*this, store, offset + cubeArrayBytes_[store], count * bytes);
    const bool meetsArrays = store == Store::Ub && end > Capacity(store) - arrayBytes_;
    std::byte* start = meetsArrays ? Spill(count * bytes) : Start(store) + offset;
    pipeBytes_[store] = std::max(pipeBytes_[store], static_cast<uint32_t>(end));
    for (uint32_t index = 0; index < count; ++index) {
        buffers_.push_back({LocalBuffer::Kind::OfPipe, start + index * bytes, static_cast<uint32_t>(bytes), at});
    }
    if (store == Store::Ub) {
        mostPipeBytesOfUb_ = std::max(mostPipeBytesOfUb_, pipeBytes_[store]);
        CheckReservation();
    }
    return start;
}

void LocalMemory::DropPipeBuffers() {
    pipeBytes_ = {};
    std::erase_if(buffers_, [](const LocalBuffer& buffer) { return buffer.kind == LocalBuffer::Kind::OfPipe; });
}

std::byte* LocalMemory::ArrayFor(const void* declaration, size_t bytes, SourceLine at) {
    for (const LocalBuffer& buffer : buffers_) {
        if (buffer.declaration == declaration && buffer.bytes >= bytes) {
            return buffer.start;
        }
    }
    const size_t rounded = RoundUp(bytes, kBlockBytes);
    std::byte* start = nullptr;
    if (rounded > SpareUb()) {
        start = Spill(rounded);
    } else {
        arrayBytes_ += static_cast<uint32_t>(rounded);
        start = Start(Store::Ub) + Capacity(Store::Ub) - arrayBytes_;
    }
    buffers_.push_back({LocalBuffer::Kind::Array, start, static_cast<uint32_t>(rounded), at, declaration});
    return start;
}

std::byte* LocalMemory::CubeArrayFor(Store store, const void* declaration, size_t bytes, SourceLine at) {
    constexpr uint32_t kFractalOfSums = 1024;
    for (const LocalBuffer& buffer : buffers_) {
        if (buffer.declaration == declaration && buffer.bytes >= bytes) {
            return buffer.start;
        }
    }
    // Each capacity is a multiple of this.
    const size_t rounded = RoundUp<size_t>(bytes, store == Store::L0c ? kFractalOfSums : AlignmentOf(store));
    RequireRoom(*this, store, pipeBytes_[store] + cubeArrayBytes_[store], rounded);
    cubeArrayBytes_[store] += static_cast<uint32_t>(rounded);
    std::byte* start = Start(store) + Capacity(store) - cubeArrayBytes_[store];
    buffers_.push_back({LocalBuffer::Kind::Array, start, static_cast<uint32_t>(rounded), at, declaration});
    return start;
}

uint32_t LocalMemory::SpareUb() const {
    const uint32_t taken = pipeBytes_[Store::Ub] + arrayBytes_;
    return Capacity(Store::Ub) - std::min(taken, Capacity(Store::Ub));
}

bool LocalMemory::IsUnclaimedUb(const void* address) const {
    const size_t offset = Distance(Start(Store::Ub), address);
    return !usesFixedAddresses_ && mostPipeBytesOfUb_ + arrayBytes_ > 0 && offset >= mostPipeBytesOfUb_ &&
           offset < Capacity(Store::Ub) - arrayBytes_;
}

std::byte* LocalMemory::Spill(size_t bytes) {
    Flag(CheckedRule::BufferOverflowWarning,
         "needs {} more bytes of UB, which has {} left\n`__ubuf__` arrays take {} of its {} bytes, and a TPipe's "
         "buffers {}",
         bytes, SpareUb(), arrayBytes_, Capacity(Store::Ub), pipeBytes_[Store::Ub]);
    return spilled_.emplace_back(bytes / kBlockBytes + 1).data()->bytes.data();
}

void LocalMemory::ReserveUb(uint32_t bytes, const char* user, SourceLine at) {
    if (bytes > reserved_.bytes) {
        reserved_ = {bytes, user, at};
        CheckReservation();
    }
}

void LocalMemory::CheckReservation() const {
    // It lies below the bytes that the host's figure for UB leaves out.
    const uint32_t topBytes = Capacity(Store::Ub) - CapacitiesOf(gCore.chip->arch).ub;
    const uint32_t spare = SpareUb() - std::min(topBytes, SpareUb());
    if (reserved_.bytes > spare) {
        FlagBetween(CheckedRule::BufferOverflowWarning, {gRecord->at}, {reserved_.at},
                    "leaves {} bytes of UB free, and {} ({}) keeps the top {} for itself\non the chip the two would "
                    "overwrite each other; make the buffers smaller",
                    spare, reserved_.user, kThere, reserved_.bytes);
    }
}

void LocalMemory::BeginBlock() {
    pipeBytes_ = {};
    arrayBytes_ = 0;
    cubeArrayBytes_ = {};
    mostPipeBytesOfUb_ = 0;
    usesFixedAddresses_ = false;
    reserved_ = {};
    buffers_.clear();
    tags_.clear();
    spilled_.clear();
}

int32_t& UserTagOf(const LocalSpan& span, SourceLine at) {
    Enter(at);
    return gCore.memory.TagOf(span.buffer);
}

LocalSpan PlaceLocalBuffer(AscendC::TPosition position, uint64_t address, uint64_t bytes, SourceLine at) {
    Enter(at);
    const Store store = LocalStoreOf(position);
    const uint64_t rounded = RoundUp<uint64_t>(bytes, kBlockBytes);
    RequireRoom(gCore.memory, store, address, rounded);
    gCore.memory.NoteFixedAddress();
    return {gCore.memory.Start(store) + address, static_cast<uint32_t>(rounded), position, 0};
}

}  // namespace cubegroup::detail
