// The bytes that an instruction reads or writes through one of its operands.
//
// A footprint is a run of bytes, repeated along up to three axes. Taken in order, the runs form a stream of elements.
// Element i of an instruction's result is made from element i of each of its sources, unless their Flow says otherwise.
#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cstddef>
#include <cstdint>

#include "core/local_memory.h"
#include "cubegroup/base/element_type.h"
#include "cubegroup/core/tensor_ref.h"
#include "memory/gm_access.h"

namespace cubegroup::detail {

struct Axis {
    uint64_t count = 1;
    uint64_t stride = 0;  ///< In bytes, from head to head.
};

inline constexpr size_t kRepeatBytes = 256;

/// A bit for each lane of a repeat. One-byte elements have 256 lanes, which only a count can reach.
using LaneMask = std::bitset<kRepeatBytes>;

/// The lanes of a vector call that take part.
struct LaneMasks {
    LaneMask mask;
    LaneMask lastMask;  ///< Of the last repeat.
};

inline LaneMask FirstLanes(size_t count) {
    return ~LaneMask() >> (kRepeatBytes - std::min(count, kRepeatBytes));
}

/// What an operand's values have to do with the result. It is how data that nothing has written is followed.
enum class Flow : uint8_t {
    Lanes,     ///< A source whose element i goes into element i of the result; or that result.
    Consumed,  ///< A source of which every element counts, as in a sum or an index.
    Grouped,   ///< A source with one result for each group of elements. The instruction has a Dataflow for that.
    Selector,  ///< A source of bits. A 1 takes the element of the first operand, and a 0 that of the second.
    Opaque,    ///< A source that is not followed; or a result that counts as written whatever the sources held.
    Junk,      ///< A result that the kernel may not rely on, such as scratch.
};

/// What the address of an operand's tensor must be a multiple of.
struct Alignment {
    enum class Breach : uint8_t { Error, Warning };
    static constexpr uint16_t kOfStore = 0;

    uint16_t bytes = kOfStore;
    Breach breach = Breach::Error;
};

inline constexpr Alignment kAnyAlignment{1};

struct Footprint {
    TensorRef tensor{};
    uint64_t offset = 0;  ///< From the tensor to the first run, in bytes.
    Access access = Access::Read;
    const char* role = "";  ///< For reports: "a copy's source".

    uint64_t runBytes = 0;       ///< 0 for an operand that is absent.
    std::array<Axis, 3> axes{};  ///< Innermost first.
    /// For a vector operand. Then a run is a block, the first axis a repeat's blocks, and the second the repeats.
    const LaneMasks* lanes = nullptr;

    ElementType type = ElementType::Uint8;
    uint32_t elementBits = 8;  ///< At least 8 where there are `lanes`.
    Flow flow = Flow::Lanes;
    Alignment alignment{};

    Store InStore() const { return tensor.isLocal ? StoreOf(tensor.local.position) : Store::Gm; }
    bool Writes() const { return access != Access::Read; }
    bool Empty() const { return runBytes == 0 || axes[0].count == 0 || axes[1].count == 0 || axes[2].count == 0; }

    bool IsOneRun() const { return lanes == nullptr && axes[0].count == 1 && axes[1].count == 1 && axes[2].count == 1; }

    /// The first run, at the address that the kernel knows.
    const std::byte* Start() const {
        const void* base = tensor.isLocal ? tensor.local.Data() : tensor.gm;
        return base == nullptr ? nullptr : static_cast<const std::byte*>(base) + offset;
    }

    /// From Start to past the farthest byte that is used; UINT64_MAX if that overflows.
    uint64_t Reach() const;

    /// The length of the stream, with the lanes that take no part.
    uint64_t StreamBytes() const { return runBytes * axes[0].count * axes[1].count * axes[2].count; }

    /// Calls `visit(Region)` for each set of rows along the first axis. It ignores `lanes`.
    template <class Visitor>
    void ForEachRegion(Visitor visit) const {
        for (uint64_t outer = 0; outer < axes[2].count && !Empty(); ++outer) {
            for (uint64_t middle = 0; middle < axes[1].count; ++middle) {
                visit(Region{Start() + outer * axes[2].stride + middle * axes[1].stride, runBytes, axes[0].count,
                             axes[0].stride});
            }
        }
    }
};

/// Bytes of a footprint that lie side by side both in memory and in its stream.
struct Piece {
    uint64_t offset;  ///< From the footprint's Start.
    uint64_t streamOffset;
    uint64_t bytes;
};

/// Calls `visit(first, count)` for each run of ones in `bits`.
template <class Visitor>
void ForEachRunOfOnes(uint64_t bits, Visitor visit) {
    for (size_t done = 0; done < 64 && bits >> done != 0;) {
        const size_t first = done + static_cast<size_t>(std::countr_zero(bits >> done));
        const auto count = static_cast<size_t>(std::countr_one(bits >> first));
        visit(first, count);
        done = first + count;
    }
}

/// Replaces `pieces` with those of the footprint, in the stream's order. Each is as long as it can be.
void ListPieces(const Footprint& footprint, std::vector<Piece>& pieces);

}  // namespace cubegroup::detail
