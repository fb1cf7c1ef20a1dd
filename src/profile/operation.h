// What the profile keeps of an instruction: the facts that its cost depends on, and no cost.
//
// A loop repeats a few Operations at many addresses. So a core keeps each Operation once, and an Event for each time.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/chip_description.h"

namespace cubegroup::detail {

/// How a copy's bytes lie in GM.
struct GmRows {
    enum class Route : uint8_t {
        None,
        ThroughL2,
        PastL2,  ///< By SetL2CacheHint.
        InL2,    ///< The vendor's library keeps them in its own workspace, so they have no address here.
    };

    Route route = Route::None;
    bool writes = false;
    uint32_t rows = 0;
    uint32_t matrices = 1;
    uint64_t rowBytes = 0;
    uint64_t rowStride = 0;
    uint64_t matrixStride = 0;

    bool operator==(const GmRows&) const = default;
};

/// The blocks of UB that a vector operand uses. Places and strides are in blocks.
struct UbBlocks {
    uint16_t first = 0;
    uint16_t count = 0;  ///< In each repeat; 0 for an operand that is absent.
    uint16_t blockStride = 0;
    uint16_t repeatStride = 0;

    bool operator==(const UbBlocks&) const = default;
};

struct VectorFacts {
    uint32_t repeats = 0;
    uint16_t cyclesPerRepeat = 1;
    uint16_t calls = 1;  ///< More for a high-level call. `repeats` counts through them all.
    uint64_t lanesUsed = 0;
    uint64_t lanes = 0;
    std::array<UbBlocks, 2> sources{};
    UbBlocks result{};

    bool operator==(const VectorFacts&) const = default;
};

struct CubeFacts {
    uint32_t m = 0;
    uint32_t k = 0;
    uint32_t n = 0;
    uint8_t elementBits = 16;
    bool hf32 = false;

    bool operator==(const CubeFacts&) const = default;
};

struct QueueName {
    int16_t group = 0;
    int16_t queue = 0;
    int16_t aic = 0;

    auto operator<=>(const QueueName&) const = default;
};

struct Operation {
    enum class Kind : uint8_t {
        Copy,
        Vector,
        Mmad,
        ScalarGm,       ///< S reads or writes GM past its cache.
        LocalElements,  ///< S reads or writes as many elements of LocalTensors as the event's number.
        MatmulControl,  ///< What S does for one step of a Matmul object. The event's number is its ticks.

        Set,
        Wait,
        Barrier,
        BarrierAll,
        EndBlock,

        // Between cores. The event's address and number name a round, or its number is a queue's turn.
        Release,
        Acquire,
        Post,
        PostFake,
        PostQuit,
        AwaitPost,
        AwaitUnserved,  ///< The post of an entry that gets no callback: a QUIT, or one that is merged.
        Free,
        AwaitFree,

        Product,       ///< An AIC runs the product that has the event's number.
        Request,       ///< An AIV asks the AIC in the event's address for the products of that request.
        AwaitProduct,  ///< An AIV's FIX, which stands for its AIC, waits for that product.
    };

    Kind kind = Kind::Barrier;
    Pipe pipe = Pipe::S;
    const char* name = "";  ///< String literals.
    const char* file = nullptr;
    int line = 0;

    Pipe otherPipe = Pipe::S;  ///< Of a flag.
    uint8_t flagId = 0;
    bool followsLast = false;  ///< It needs the result of its pipe's last call.
    Store target = Store::Gm;  ///< Of a copy.
    QueueName queue{};
    uint64_t bytes = 0;
    GmRows gm{};
    VectorFacts vector{};
    CubeFacts cube{};

    bool operator==(const Operation&) const = default;
};

struct Event {
    uint32_t operation = 0;  ///< Its place in the core's table.
    uint32_t number = 0;
    uint64_t address = 0;  ///< For a copy, the offset in GM.
};

class OperationTable {
public:
    OperationTable() = default;
    explicit OperationTable(std::vector<Operation> known) : operations_(std::move(known)) {}

    /// Adds the operation if this call has not been given it before.
    uint32_t PlaceOf(const Operation& operation) {
        followers_.resize(operations_.size() + 1, kNone);
        // In a loop, an operation is usually the one that followed its predecessor the last time.
        uint32_t& expected = followers_[latest_];
        if (expected == kNone || !(operations_[expected] == operation)) {
            const auto [found, isNew] = places_.try_emplace(operation, static_cast<uint32_t>(operations_.size()));
            if (isNew) {
                operations_.push_back(operation);
            }
            expected = found->second;
        }
        return latest_ = expected;
    }

    const Operation& operator[](uint32_t place) const { return operations_[place]; }
    const std::vector<Operation>& All() const { return operations_; }

private:
    /// Of the fields that tell the operations of one line apart.
    struct Hash {
        size_t operator()(const Operation& operation) const noexcept;
    };

    static constexpr uint32_t kNone = UINT32_MAX;

    std::vector<Operation> operations_;
    std::vector<uint32_t> followers_;  ///< For each place, the one that was asked for after it.
    uint32_t latest_ = 0;
    std::unordered_map<Operation, uint32_t, Hash> places_;
};

inline size_t OperationTable::Hash::operator()(const Operation& operation) const noexcept {
    const VectorFacts& vector = operation.vector;
    size_t hash = operation.bytes;
    for (const int field :
         {operation.line, static_cast<int>(operation.kind), static_cast<int>(operation.pipe), +operation.flagId,
          +operation.queue.queue, +vector.result.first, +vector.sources[0].first, +vector.sources[1].first}) {
        hash = hash * 8191 + static_cast<size_t>(field);
    }
    return hash;
}

}  // namespace cubegroup::detail
