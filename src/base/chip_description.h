// One description of each chip: its cores, their pipes and stores, and the routes between the stores.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "cubegroup/base/chip.h"
#include "cubegroup/base/core_id.h"

namespace cubegroup::detail {

/// A unit of a core that works through its own queue of instructions. S, the scalar unit, issues them all.
enum class Pipe : uint8_t { S, V, M, Mte1, Mte2, Mte3, Fix };

inline constexpr std::array kPipes{Pipe::S, Pipe::V, Pipe::M, Pipe::Mte1, Pipe::Mte2, Pipe::Mte3, Pipe::Fix};

/// A memory that instructions read and write.
enum class Store : uint8_t { Gm, Ub, L1, L0a, L0b, L0c, BiasTable, FixpipeBuffer };

inline constexpr std::array kLocalStores{Store::Ub,  Store::L1,        Store::L0a,          Store::L0b,
                                         Store::L0c, Store::BiasTable, Store::FixpipeBuffer};

/// An array with an element for each value of an enum.
template <class Key, class Value, size_t kSize>
struct EnumArray : std::array<Value, kSize> {
    constexpr Value& operator[](Key key) { return this->data()[static_cast<size_t>(key)]; }
    constexpr const Value& operator[](Key key) const { return this->data()[static_cast<size_t>(key)]; }
};

template <class Value>
using PerPipe = EnumArray<Pipe, Value, kPipes.size()>;
template <class Value>
using PerStore = EnumArray<Store, Value, kLocalStores.size() + 1>;

/// The vendor's names: "MTE2", "UB".
const char* NameOf(Pipe pipe);
const char* NameOf(Store store);

/// The multiple of bytes on which an operand in the store must begin.
uint32_t AlignmentOf(Store store);

constexpr bool HasPipe(CoreKind kind, Pipe pipe) {
    if (kind == CoreKind::Aic) {
        return pipe != Pipe::V;
    }
    return pipe != Pipe::M && pipe != Pipe::Mte1 && pipe != Pipe::Fix;
}

constexpr bool HasStore(CoreKind kind, Store store) {
    return store == Store::Gm || (store == Store::Ub) == (kind == CoreKind::Aiv);
}

/// A way to copy, and the kind of core and the pipe that run it.
struct CopyRoute {
    Store from;
    Store to;
    CoreKind core;
    Pipe pipe;
};

struct CoreCounts {
    int aics;
    int aivs;
};

struct ChipDescription {
    Arch arch;
    const char* socName;  ///< Of the usual model, as aclrtGetSocName gives it.
    CoreCounts cores;     ///< Of that model.
    PerStore<uint32_t> capacities;
    std::span<const CopyRoute> routes;

    /// Whether the C API's long copies count bytes from head to head, and not blocks from tail to head.
    bool rawCopiesCountBytes;
    /// Whether vector calls work on UB itself, under the mask register. Else they work on registers.
    bool computesInUb;
    /// The unit of a copy into the BiasTable, and of one into the Fixpipe buffer.
    uint32_t biasBurstBytes;
    uint32_t scaleBurstBytes;
    /// The names in HardEvent that it lacks.
    std::span<const std::pair<Pipe, Pipe>> absentEvents;

    std::optional<CopyRoute> FindRoute(Store from, Store to, CoreKind core) const;
    bool HasEvent(Pipe from, Pipe to) const;
};

const ChipDescription& DescriptionOf(Arch arch);

}  // namespace cubegroup::detail
