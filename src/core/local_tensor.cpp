#include "cubegroup/core/local_tensor.h"

#include <fmt/format.h>

#include <fstream>

#include "core/core.h"
#include "report/core_record.h"

namespace cubegroup::detail {
namespace {

LocalSpan SpareRoomAt(AscendC::TPosition position, SourceLine at) {
    Enter(at);
    const LocalMemory& memory = gCore.memory;
    const Store store = LocalStoreOf(position);
    const uint32_t taken = memory.PipeBytes(store);
    return {memory.Start(store) + taken, store == Store::Ub ? memory.SpareUb() : memory.Capacity(store) - taken,
            position, 0};
}

LocalSpan InWholeStore(AscendC::TPosition position, int64_t offset) {
    const Store store = LocalStoreOf(position);
    return {gCore.memory.Start(store), gCore.memory.Capacity(store), position, offset};
}

}  // namespace

LocalSpan SpareUbSpan(SourceLine at) {
    return SpareRoomAt(AscendC::TPosition::VECCALC, at);
}

LocalSpan TakeSpareRoom(AscendC::TPosition position, SourceLine at) {
    const LocalSpan spare = SpareRoomAt(position, at);
    gCore.memory.NoteFixedAddress();
    return spare;
}

LocalSpan SpanAtNumber(uint64_t address) {
    Enter(LastCallLine());
    LocalMemory& memory = gCore.memory;
    memory.NoteFixedAddress();
    if (address >= memory.Capacity(Store::L1)) {
        // Kernels may keep only the low 32 bits of what GetPhyAddr gave.
        const auto inRoom = static_cast<uint32_t>(address - reinterpret_cast<uintptr_t>(memory.Room()));
        if (const std::optional<LocalAddress> place = memory.Find(memory.Room() + inRoom)) {
            address = place->offset;
        }
    }
    return InWholeStore(AscendC::TPosition::VECCALC, static_cast<int64_t>(address));
}

LocalSpan AtPosition(const LocalSpan& span, AscendC::TPosition position) {
    if (span.buffer == nullptr || StoreOf(position) == StoreOf(span.position)) {
        return {span.buffer, span.bufferBytes, position, span.offset};
    }
    return InWholeStore(position, span.Data() - gCore.memory.Start(StoreOf(span.position)));
}

void PrintElements(const LocalSpan& span, ElementType type, uint32_t count, SourceLine at) {
    const std::array operands{Footprint{.tensor = span,
                                        .role = "a printed tensor",
                                        .runBytes = count * SizeOf(type),
                                        .flow = Flow::Opaque,
                                        .alignment = kAnyAlignment}};
    const Issued issued({"Print", Family::Debug, Pipe::S, at, operands});
    WithElementType(type, [&]<class T>(T /*element*/) {
        using Printed = std::conditional_t<std::is_class_v<T>, float, decltype(+T{})>;
        const auto* elements = reinterpret_cast<const T*>(issued.Operand(0));
        constexpr size_t kInBlock = kBlockBytes / sizeof(T);
        for (size_t first = 0; first < count; first += kInBlock) {
            const std::vector<Printed> line(elements + first, elements + std::min<size_t>(first + kInBlock, count));
            fmt::print("{:04}: {}\n", first, fmt::join(line, " "));
        }
    });
}

bool WriteToFile(const LocalSpan& span, uint32_t bytes, const char* path, SourceLine at) {
    const std::array operands{Footprint{
        .tensor = span, .role = "a saved tensor", .runBytes = bytes, .flow = Flow::Opaque, .alignment = kAnyAlignment}};
    const Issued issued({"ToFile", Family::Debug, Pipe::S, at, operands});
    std::ofstream file(path, std::ios::binary);
    return file.write(reinterpret_cast<const char*>(issued.Operand(0)), bytes).flush().good();
}

}  // namespace cubegroup::detail
