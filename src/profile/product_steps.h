// The instructions that the chip makes of a Matmul object's product.
//
// The tiling decides them. Each tile of C takes a step for each base block of K. MTE2 brings blocks of A and B into L1,
// MTE1 moves them to L0, the cube multiplies, and FIX stores the tile. Flags guard each buffer, so the number of
// buffers decides what overlaps. An input whose whole K fits in L1 stays there for the next tile.
#pragma once

#include <deque>
#include <optional>

#include "base/chip_timing.h"
#include "profile/recording.h"

namespace cubegroup::detail {

/// One AIC's. It works a tile at a time, since a large product has millions of instructions.
class ProductSteps {
public:
    explicit ProductSteps(const ChipTiming& timing) : timing_(timing) {}

    /// `product` must outlive its steps.
    void Begin(const ProductWork& product);

    /// Appends the events of the next tile. False if there is none.
    bool NextTile(OperationTable& operations, std::vector<Event>& events);

    /// The most that the products so far have needed.
    const PerStore<uint32_t>& PeakBytes() const { return peakBytes_; }

private:
    /// Buffers that one pipe fills and another empties, in turn.
    struct Buffers {
        Pipe filler;
        Pipe user;
        uint8_t flagId;
        uint32_t released = 0;  ///< And not yet waited for.
    };
    struct Input {
        Buffers inL1;
        std::deque<uint64_t> panels{};  ///< The addresses of those that L1 holds with all their K, oldest first.
    };
    /// What a tile reads of one input: some rows of A or columns of B, with all their K.
    struct Panel {
        Input& input;
        const ProductMatrix& matrix;
        const L1Plan& plan;
        bool runsAlongK;  ///< As stored.
        uint32_t first;
        uint32_t count;
        bool needsCopy = false;
    };

    void Emit(Operation operation, uint64_t address = 0, uint32_t number = 0);
    void EmitFlag(Operation::Kind kind, Pipe pipe, Pipe other, uint8_t id);
    void Claim(Buffers& buffers, uint32_t count);
    void HandOn(const Buffers& buffers);
    void Release(Buffers& buffers);
    /// Of a block of the matrix as it is stored.
    void EmitCopy(Pipe pipe, const ProductMatrix& matrix, uint32_t row, uint32_t column, uint32_t rows,
                  uint32_t columns);

    bool NeedsCopy(const Panel& panel, uint32_t steps);
    void CopyToL1(const Panel& panel, uint32_t step);
    void ReleaseL1(const Panel& panel, uint32_t step, uint32_t steps);
    void Multiply(Panel a, Panel b);
    void NotePeaks();

    const ChipTiming& timing_;
    const ProductWork* product_ = nullptr;
    uint64_t nextTile_ = 0;
    OperationTable* operations_ = nullptr;
    std::vector<Event>* events_ = nullptr;

    // Their flags have ids that no kernel and no queue has.
    Input a_{{Pipe::Mte2, Pipe::Mte1, 200}};
    Input b_{{Pipe::Mte2, Pipe::Mte1, 201}};
    Buffers l0_{Pipe::Mte1, Pipe::M, 202};
    Buffers l0c_{Pipe::M, Pipe::Fix, 203};
    PerStore<uint32_t> peakBytes_{};
};

}  // namespace cubegroup::detail
