#include "profile/work_facts.h"

#include <algorithm>
#include <cstring>

#include "core/core.h"
#include "vector/operation_table.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

uint64_t LargestOperandBytes(const Instruction& instruction) {
    uint64_t bytes = 0;
    for (const Footprint& operand : instruction.operands) {
        if (operand.flow != Flow::Junk) {
            bytes = std::max(bytes, operand.StreamBytes());
        }
    }
    return bytes;
}

/// Rows that lie side by side count as one.
GmRows RowsOf(const Footprint& operand) {
    GmRows rows{.route = GmRows::Route::ThroughL2, .writes = operand.Writes(), .rows = 1, .rowBytes = operand.runBytes};
    for (const Axis& axis : operand.axes) {
        if (axis.count == 1) {
            continue;
        }
        if (rows.rows == 1 && axis.stride == rows.rowBytes) {
            rows.rowBytes *= axis.count;
        } else if (rows.rows == 1) {
            rows.rows = static_cast<uint32_t>(axis.count);
            rows.rowStride = axis.stride;
        } else {
            // A third axis is taken to go on as the second does.
            rows.matrixStride = rows.matrices == 1 ? axis.stride : rows.matrixStride;
            rows.matrices *= static_cast<uint32_t>(axis.count);
        }
    }
    return rows;
}

void DescribeTransfer(const Instruction& copy, Operation& operation) {
    operation.kind = Operation::Kind::Copy;
    const Footprint* result = ResultOf(copy);
    operation.target = result != nullptr ? result->InStore() : Store::Gm;
    if (const Footprint* inGm = GmOperandOf(copy)) {
        for (const Footprint& operand : copy.operands) {
            operation.bytes += operand.tensor.isLocal ? 0 : operand.StreamBytes();
        }
        operation.gm = RowsOf(*inGm);
        return;
    }
    for (const Footprint& operand : copy.operands) {
        operation.bytes += operand.Writes() ? operand.StreamBytes() : 0;
    }
    if (!gCore.IsAic()) {
        // An AIV reaches its AIC only through GM.
        operation.bytes = LargestOperandBytes(copy);
        operation.gm = {
            .route = GmRows::Route::InL2, .writes = copy.pipe == Pipe::Mte3, .rows = 1, .rowBytes = operation.bytes};
    }
}

UbBlocks BlocksOf(const VectorWork& work, const VectorOperand& operand) {
    if (operand.kind != VectorOperand::Kind::Tensor || !gCore.chip->computesInUb) {
        return {};
    }
    const PlacedOperand placed = work.Place(operand, operand.span.Data());
    const Coverage& coverage = work.Covered();
    const size_t lanes = coverage.LeadingOf(0) > 0 ? coverage.LeadingOf(0) : coverage.lanes;
    const auto blocks = [](size_t bytes) { return static_cast<uint16_t>(bytes / kBlockBytes); };
    return {
        .first = blocks(static_cast<size_t>(placed.data - gCore.memory.Start(Store::Ub))),
        .count = static_cast<uint16_t>(std::min(CeilDiv(lanes * placed.elementBytes, kBlockBytes), kBlocksInRepeat)),
        .blockStride = blocks(placed.blockStride),
        .repeatStride = blocks(placed.repeatStride)};
}

uint16_t CyclesPerRepeat(const OperationInfo& info, size_t lanesInRepeat) {
    return static_cast<uint16_t>(lanesInRepeat >= 128 ? info.cycles.of16Bits : info.cycles.of32Bits);
}

void DescribeLanes(const Instruction& instruction, Operation& operation) {
    const VectorWork& work = *instruction.vector;
    const VectorCall& call = work.Call();
    const Coverage& coverage = work.Covered();
    VectorFacts& facts = operation.vector;
    facts.repeats = static_cast<uint32_t>(coverage.repeats);
    facts.cyclesPerRepeat = CyclesPerRepeat(InfoOf(call.op), coverage.lanes);
    facts.lanes = coverage.repeats * coverage.lanes;
    facts.lanesUsed = coverage.count > 0 ? coverage.count
                                         : (coverage.repeats - 1) * coverage.mask.count() + coverage.lastMask.count();
    facts.sources = {BlocksOf(work, call.a), BlocksOf(work, call.b)};
    const Footprint* result = ResultOf(instruction);
    const bool writesLanes = result != nullptr && result->elementBits >= 8 &&
                             (result->lanes != nullptr || result->runBytes * 8 == coverage.count * result->elementBits);
    if (writesLanes) {
        facts.result = BlocksOf(work, call.dst);
        operation.bytes = facts.lanesUsed * result->elementBits / 8;
    }
}

/// For a call with no mask, such as a sort, a gather or a high-level call.
void DescribeWholeRepeats(const Instruction& instruction, Operation& operation) {
    VectorFacts& facts = operation.vector;
    const uint32_t passes = instruction.arithmetic.vectorPasses;
    const uint64_t bytes = passes > 0 ? LargestOperandBytes(instruction) : operation.bytes;
    const Footprint* result = ResultOf(instruction);
    const uint64_t elementBytes = result != nullptr ? std::max(result->elementBits / 8, 1U) : 1;
    facts.calls = static_cast<uint16_t>(std::clamp<uint32_t>(passes, 1, UINT16_MAX));
    facts.repeats = static_cast<uint32_t>(CeilDiv(bytes, kRepeatBytes)) * facts.calls;
    facts.lanes = facts.repeats * kRepeatBytes / elementBytes;
    facts.lanesUsed = bytes / elementBytes * facts.calls;
    if (passes > 0 || instruction.family != Family::Vector) {
        return;
    }
    for (const OperationInfo& info : VectorOperations()) {
        if (info.form == OperandForm::Custom && std::strcmp(info.name, instruction.name) == 0) {
            facts.cyclesPerRepeat = CyclesPerRepeat(info, kRepeatBytes / elementBytes);
        }
    }
}

void DescribeVectorCall(const Instruction& instruction, Operation& operation) {
    operation.kind = Operation::Kind::Vector;
    const Footprint* result = ResultOf(instruction);
    operation.bytes = result != nullptr ? result->StreamBytes() : 0;
    if (instruction.vector != nullptr && instruction.vector->Covered().repeats > 0) {
        DescribeLanes(instruction, operation);
    } else {
        DescribeWholeRepeats(instruction, operation);
    }
}

void DescribeMmad(const Instruction& instruction, Operation& operation) {
    operation.kind = Operation::Kind::Mmad;
    const Arithmetic& shape = instruction.arithmetic;
    CubeFacts& cube = operation.cube;
    cube = {.m = shape.m, .k = shape.k, .n = shape.n, .hf32 = shape.hf32};
    if (!instruction.operands.empty()) {
        const ElementType type = instruction.operands.front().type;
        cube.elementBits = static_cast<uint8_t>(type == ElementType::Int4 ? 4 : 8 * SizeOf(type));
    }
    operation.bytes = (uint64_t{cube.m} + cube.n) * cube.k * cube.elementBits / 8;
}

}  // namespace

const Footprint* GmOperandOf(const Instruction& instruction) {
    for (const Footprint& operand : instruction.operands) {
        if (!operand.tensor.isLocal && !operand.Empty()) {
            return &operand;
        }
    }
    return nullptr;
}

const Footprint* ResultOf(const Instruction& instruction) {
    const Footprint* result = nullptr;
    for (const Footprint& operand : instruction.operands) {
        if (operand.Writes() && operand.flow != Flow::Junk &&
            operand.StreamBytes() > (result != nullptr ? result->StreamBytes() : 0)) {
            result = &operand;
        }
    }
    return result;
}

Operation DescribeWork(const Instruction& instruction) {
    Operation operation{
        .pipe = instruction.pipe, .name = instruction.name, .file = instruction.at.file, .line = instruction.at.line};
    switch (instruction.pipe) {
        case Pipe::S:
            operation.kind = GmOperandOf(instruction) != nullptr ? Operation::Kind::ScalarGm : Operation::Kind::Barrier;
            operation.bytes = LargestOperandBytes(instruction);
            break;
        case Pipe::V: DescribeVectorCall(instruction, operation); break;
        case Pipe::M: DescribeMmad(instruction, operation); break;
        case Pipe::Mte1:
        case Pipe::Mte2:
        case Pipe::Mte3:
        case Pipe::Fix: DescribeTransfer(instruction, operation); break;
    }
    return operation;
}

}  // namespace cubegroup::detail
