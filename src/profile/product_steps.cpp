#include "profile/product_steps.h"

#include <algorithm>

namespace cubegroup::detail {
namespace {

uint64_t MatrixBytes(const ProductMatrix& matrix, uint64_t elements) {
    return CeilDiv<uint64_t>(elements * matrix.elementBits, 8);
}

uint64_t AddressIn(const ProductMatrix& matrix, uint64_t row, uint64_t column) {
    if (matrix.stripWidth == 0) {
        return matrix.address + row * matrix.pitch + MatrixBytes(matrix, column);
    }
    return matrix.address + column / matrix.stripWidth * matrix.pitch + MatrixBytes(matrix, row * matrix.stripWidth);
}

/// In L1 and L0, where a block is whole fractals.
uint32_t FractalBytes(const ProductMatrix& matrix, uint32_t count, uint32_t depth) {
    return static_cast<uint32_t>(RoundUp<uint64_t>(count, 16) * RoundUp(MatrixBytes(matrix, depth), kBlockBytes));
}

Ticks ControlTicks(ProductWork::Control control, const ChipTiming& timing) {
    switch (control) {
        case ProductWork::Control::Mdl: return timing.mdlStep;
        case ProductWork::Control::Constant: return timing.constantMatmulStep;
        case ProductWork::Control::Norm: break;
    }
    return timing.matmulStep;
}

}  // namespace

void ProductSteps::Begin(const ProductWork& product) {
    product_ = &product;
    nextTile_ = 0;
    if (product.beginsPass) {
        a_.panels.clear();
        b_.panels.clear();
    }
    if (product.k > 0) {
        NotePeaks();
    }
}

void ProductSteps::NotePeaks() {
    const ProductWork& product = *product_;
    const auto note = [this](Store store, uint32_t bytes) { peakBytes_[store] = std::max(peakBytes_[store], bytes); };
    const uint32_t blockOfA = FractalBytes(product.a, product.baseM, product.baseK);
    const uint32_t blockOfB = FractalBytes(product.b, product.baseN, product.baseK);
    note(Store::L1, product.l1OfA.blocks * blockOfA + product.l1OfB.blocks * blockOfB);
    note(Store::L0a, product.l0Blocks * blockOfA);
    note(Store::L0b, product.l0Blocks * blockOfB);
    note(Store::L0c, product.l0cTiles * product.baseM * product.baseN * 4);
}

void ProductSteps::Emit(Operation operation, uint64_t address, uint32_t number) {
    operation.name = product_->name;
    operation.file = product_->at.file;
    operation.line = product_->at.line;
    events_->push_back({operations_->PlaceOf(operation), number, address});
}

void ProductSteps::EmitFlag(Operation::Kind kind, Pipe pipe, Pipe other, uint8_t id) {
    Emit({.kind = kind, .pipe = pipe, .otherPipe = other, .flagId = id});
}

void ProductSteps::Claim(Buffers& buffers, uint32_t count) {
    for (; buffers.released >= count; --buffers.released) {
        EmitFlag(Operation::Kind::Wait, buffers.filler, buffers.user, buffers.flagId);
    }
}

void ProductSteps::HandOn(const Buffers& buffers) {
    EmitFlag(Operation::Kind::Set, buffers.filler, buffers.user, buffers.flagId);
    EmitFlag(Operation::Kind::Wait, buffers.user, buffers.filler, buffers.flagId);
}

void ProductSteps::Release(Buffers& buffers) {
    EmitFlag(Operation::Kind::Set, buffers.user, buffers.filler, buffers.flagId);
    ++buffers.released;
}

void ProductSteps::EmitCopy(Pipe pipe, const ProductMatrix& matrix, uint32_t row, uint32_t column, uint32_t rows,
                            uint32_t columns) {
    const bool writes = pipe == Pipe::Fix;
    GmRows gm{.route = matrix.route,
              .writes = writes,
              .rows = rows,
              .rowBytes = MatrixBytes(matrix, columns),
              .rowStride = matrix.pitch};
    if (matrix.stripWidth != 0) {
        gm.rows = CeilDiv(columns, matrix.stripWidth);
        gm.rowBytes = MatrixBytes(matrix, uint64_t{rows} * matrix.stripWidth);
    }
    if (gm.rowStride == gm.rowBytes) {
        gm.rowBytes *= std::exchange(gm.rows, 1);
    }
    Emit({.kind = Operation::Kind::Copy,
          .pipe = pipe,
          .target = writes ? Store::Gm : Store::L1,
          .bytes = gm.rows * gm.rowBytes,
          .gm = gm},
         AddressIn(matrix, row, column));
}

bool ProductSteps::NeedsCopy(const Panel& panel, uint32_t steps) {
    if (panel.matrix.route == GmRows::Route::None) {
        return false;
    }
    std::deque<uint64_t>& held = panel.input.panels;
    const uint64_t address =
        panel.runsAlongK ? AddressIn(panel.matrix, panel.first, 0) : AddressIn(panel.matrix, 0, panel.first);
    if (std::find(held.begin(), held.end(), address) != held.end()) {
        return false;
    }
    held.push_back(address);
    while (held.size() > panel.plan.blocks / steps) {
        held.pop_front();
    }
    return true;
}

void ProductSteps::CopyToL1(const Panel& panel, uint32_t step) {
    if (!panel.needsCopy || step % panel.plan.blocksPerCopy != 0) {
        return;
    }
    const uint32_t firstK = step * product_->baseK;
    const uint32_t depth = std::min(panel.plan.blocksPerCopy * product_->baseK, product_->k - firstK);
    Claim(panel.input.inL1, std::max(panel.plan.blocks / panel.plan.blocksPerCopy, 1U));
    if (panel.runsAlongK) {
        EmitCopy(Pipe::Mte2, panel.matrix, panel.first, firstK, panel.count, depth);
    } else {
        EmitCopy(Pipe::Mte2, panel.matrix, firstK, panel.first, depth, panel.count);
    }
    HandOn(panel.input.inL1);
}

void ProductSteps::ReleaseL1(const Panel& panel, uint32_t step, uint32_t steps) {
    if (panel.needsCopy && ((step + 1) % panel.plan.blocksPerCopy == 0 || step + 1 == steps)) {
        Release(panel.input.inL1);
    }
}

void ProductSteps::Multiply(Panel a, Panel b) {
    using Kind = Operation::Kind;
    const ProductWork& product = *product_;
    const uint32_t steps = CeilDiv(product.k, product.baseK);
    a.needsCopy = NeedsCopy(a, steps);
    b.needsCopy = NeedsCopy(b, steps);
    if (const uint64_t bytes = uint64_t{b.count} * product.biasBits / 8; bytes > 0) {
        Emit({.kind = Kind::Copy,
              .pipe = Pipe::Mte2,
              .target = Store::L1,
              .bytes = bytes,
              .gm = {.route = GmRows::Route::InL2, .rows = 1, .rowBytes = bytes}});
        Emit({.kind = Kind::Copy, .pipe = Pipe::Mte1, .target = Store::BiasTable, .bytes = bytes});
    }
    // With the unit flag, the cube fills L0C behind FIX, as if it had a further buffer.
    Claim(l0c_, product.l0cTiles + (product.unitFlag ? 1 : 0));
    for (uint32_t step = 0; step < steps; ++step) {
        const uint32_t depth = std::min(product.baseK, product.k - step * product.baseK);
        Emit({.kind = Kind::MatmulControl}, 0, static_cast<uint32_t>(ControlTicks(product.control, timing_)));
        CopyToL1(a, step);
        CopyToL1(b, step);
        Claim(l0_, product.l0Blocks);
        Emit({.kind = Kind::Copy,
              .pipe = Pipe::Mte1,
              .target = Store::L0a,
              .bytes = FractalBytes(product.a, a.count, depth)});
        Emit({.kind = Kind::Copy,
              .pipe = Pipe::Mte1,
              .target = Store::L0b,
              .bytes = FractalBytes(product.b, b.count, depth)});
        ReleaseL1(a, step, steps);
        ReleaseL1(b, step, steps);
        HandOn(l0_);
        Emit({.kind = Kind::Mmad,
              .pipe = Pipe::M,
              .bytes = MatrixBytes(product.a, uint64_t{a.count + b.count} * depth),
              .cube = {a.count, depth, b.count, static_cast<uint8_t>(product.a.elementBits), product.hf32}});
        Release(l0_);
    }
}

bool ProductSteps::NextTile(OperationTable& operations, std::vector<Event>& events) {
    const ProductWork& product = *product_;
    const uint64_t rowTiles = CeilDiv(product.m, product.baseM);
    const uint64_t columnTiles = CeilDiv(product.n, product.baseN);
    if (nextTile_ == rowTiles * columnTiles) {
        return false;
    }
    operations_ = &operations;
    events_ = &events;

    const auto [grouped, walked] =
        product.groupsRows ? std::pair(rowTiles, columnTiles) : std::pair(columnTiles, rowTiles);
    const uint64_t groupStart = nextTile_ / (product.groupSize * walked) * product.groupSize;
    const uint64_t groupSize = std::min<uint64_t>(product.groupSize, grouped - groupStart);
    const uint64_t inGroup = nextTile_++ - groupStart * walked;
    const auto across = static_cast<uint32_t>(groupStart + inGroup % groupSize);
    const auto along = static_cast<uint32_t>(inGroup / groupSize);
    const uint32_t row = (product.groupsRows ? across : along) * product.baseM;
    const uint32_t column = (product.groupsRows ? along : across) * product.baseN;
    const uint32_t rows = std::min(product.baseM, product.m - row);
    const uint32_t columns = std::min(product.baseN, product.n - column);

    if (product.k > 0) {
        Multiply({a_, product.a, product.l1OfA, !product.a.transposed, row, rows},
                 {b_, product.b, product.l1OfB, product.b.transposed, column, columns});
    }
    if (product.stores) {
        HandOn(l0c_);
        EmitCopy(Pipe::Fix, product.c, row, column, rows, columns);
        Release(l0c_);
    }
    return true;
}

}  // namespace cubegroup::detail
