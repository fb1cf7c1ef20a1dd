// Turns a vector call on raw pointers into the VectorCall of its C++ spelling.
#include <array>
#include <tuple>

#include "core/core.h"
#include "core/instruction.h"
#include "cubegroup/intrinsics/raw_call.h"
#include "cubegroup/vector/fill.h"
#include "cubegroup/vector/gather.h"
#include "cubegroup/vector/sort.h"
#include "cubegroup/vector/transpose.h"
#include "intrinsics/raw_pointers.h"
#include "report/core_record.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

LocalSpan SpanFor(const RawCall& call, const volatile void* address, size_t arrayBytes = 0) {
    return SpanOfRawPointer(address, arrayBytes, call.spelling, call.name, "tensor", call.at);
}

VectorOperand Resolved(const RawCall& call, const RawOperand& raw) {
    VectorOperand operand = raw.operand;
    if (operand.kind == VectorOperand::Kind::Tensor) {
        operand.span = SpanFor(call, raw.address, raw.arrayBytes);
    }
    return operand;
}

/// On an AIV, calls `run(VectorCall, SourceLine)`. A `_sync` form then waits on either kind of core.
template <class Run>
void WithVectorCall(VectorOp op, const RawCall& raw, Run run) {
    const SourceLine at = WithoutAutoSync(raw.at);
    if (RunsOn(CoreKind::Aiv, raw.name, at)) {
        // Some C++ calls reset the mask on their way. A repeat form on pointers is the bare instruction, and does not.
        auto mask = std::tie(gCore.registers.maskLow, gCore.registers.maskHigh, gCore.registers.maskCounts);
        const std::tuple<uint64_t, uint64_t, bool> before = mask;
        run(VectorCall{op, raw.name, raw.extent, Resolved(raw, raw.dst), Resolved(raw, raw.a), Resolved(raw, raw.b),
                       VectorApi::C},
            at);
        if (!raw.extent.isCount || op == VectorOp::Transpose) {
            mask = before;
        }
    }
    if (raw.spelling == RawSpelling::CWithSync) {
        IssueBarrierAll(raw.name, at);
    }
}

void RunRawSelect(const VectorCall& call, AscendC::SELMODE mode, SourceLine at) {
    if (mode > AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE) {
        Fault(rule::kInvalidOperand, "calls {} with the mode {}, which must be 0, 1 or 2", call.name,
              static_cast<int>(mode));
    }
    if (mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE) {
        RunSelectScalarOfRegister(call, call.b.span, at);
    } else {
        RunSelectByRegister(call, mode, at);
    }
}

void RunRawReduce(VectorCall call, const RawOperation& operation, SourceLine at) {
    alignas(kBlockBytes) std::array<std::byte, kBlockBytes> unused{};
    if (operation.onlyAccumulates) {
        call.dst = {LocalSpan{unused.data(), kBlockBytes}, call.dst.type, 1, 0};
    }
    RunReduce(call, operation.reduction, at);
}

void RunRow(const RawOperation& operation, const VectorCall& call, SourceLine at) {
    switch (call.op) {
        case VectorOp::Cast: return RunCast(call, operation.rounding, at);
        case VectorOp::CastDequant: return RunCastDequant(call, operation.dequant, at);
        case VectorOp::Compare: return RunCompare(call, operation.test, at);
        case VectorOp::Select: return RunRawSelect(call, operation.selection, at);
        case VectorOp::ReducePairElem:
        case VectorOp::ReduceDataBlock:
        case VectorOp::ReduceRepeat: return RunRawReduce(call, operation, at);
        case VectorOp::Brcb: return RunBroadcast(call, at);
        case VectorOp::Copy: return RunCopy(call, at);
        case VectorOp::Gather: return RunGather(call, 0, at);
        case VectorOp::Gatherb: return RunGatherBlocks(call, at);
        case VectorOp::Transpose: return RunTranspose(call, at);
        case VectorOp::Sort32: return RunSort(call, nullptr, at);
        case VectorOp::AddReluCast:
        case VectorOp::SubReluCast:
        case VectorOp::MulCast: return RunFusedCast(call, at);
        default: return RunElementwise(call, at);
    }
}

uint64_t BitsInReducedType(float value) {
    switch (gCore.registers.reducedType) {
        case ElementType::Half: return half(value).Bits();
        case ElementType::Bfloat16: return bfloat16_t(value).Bits();
        default: return std::bit_cast<uint32_t>(value);
    }
}

/// The 16 blocks that a pair of address registers names.
std::array<LocalSpan, AscendC::NCHW_CONV_ADDR_LIST_SIZE> ListedSpans(const RawCall& call, ub_addr8_t first) {
    if (first % 2 != 0 || first > VA7) {
        Fault(rule::kInvalidOperand,
              "calls {} with VA{}\na list is in two registers, and begins at VA0, VA2, VA4 or VA6", call.name,
              static_cast<int>(first));
    }
    std::array<LocalSpan, AscendC::NCHW_CONV_ADDR_LIST_SIZE> spans;
    const auto& lists = gCore.registers.intrinsics.addressLists;
    for (size_t index = 0; index < spans.size(); ++index) {
        const size_t list = first + index / lists[0].size();
        const uint64_t address = lists.at(list)[index % lists[0].size()];
        if (address == 0 && call.spelling != RawSpelling::Intrinsic) {
            Fault(rule::kInvalidOperand, "calls {}, and asc_set_va_reg has not filled VA{}", call.name, list);
        }
        spans[index] = SpanFor(call, reinterpret_cast<const void*>(address));
    }
    return spans;
}

}  // namespace

void RunRaw(const RawOperation& operation, const RawCall& call) {
    WithVectorCall(operation.op, call,
                   [&](const VectorCall& resolved, SourceLine at) { RunRow(operation, resolved, at); });
}

void RunRawGather(VectorOp op, const RawCall& call, uint32_t base) {
    RawCall withSource = call;
    withSource.a = {{LocalSpan{}, call.dst.operand.type}, reinterpret_cast<const void*>(uintptr_t{base})};
    RunRaw({op}, withSource);
}

void RunRawGatherMask(const RawCall& call, uint8_t pattern) {
    RawCall given = call;
    if (pattern != 0) {
        given.b = RawScalar(pattern);
    }
    WithVectorCall(VectorOp::GatherMask, given, [](VectorCall resolved, SourceLine at) {
        // The C++ call takes the mode and the count as arguments, and the repeat form takes them from the registers.
        const CoreRegisters& registers = gCore.registers;
        const bool isCount = resolved.extent.isCount;
        const uint64_t lanes = isCount ? static_cast<uint64_t>(resolved.extent.number) : registers.maskLow;
        resolved.extent = RawRepeats(isCount ? 1 : resolved.extent.number);
        RunGatherMask(resolved, isCount || registers.maskCounts, static_cast<uint32_t>(lanes), at);
    });
}

int64_t KeptElementCount(SourceLine at) {
    Enter(at);
    return gCore.registers.intrinsics.keptElements;
}

void RunRawMerge(const RawCall& call, const void* const (&lists)[4], const uint16_t (&lengths)[4], bool stopsEarly,
                 uint8_t validLists) {
    WithVectorCall(VectorOp::MrgSort, call, [&](VectorCall resolved, SourceLine at) {
        LocalSpan spans[AscendC::MRG_SORT_ELEMENT_LEN];
        for (size_t list = 0; list < std::size(spans); ++list) {
            if ((validLists >> list & 1) != 0) {
                spans[list] = SpanFor(call, lists[list]);
            }
        }
        resolved.a = {spans[0], resolved.dst.type};
        RunMerge(resolved, spans, {lengths, stopsEarly, validLists, static_cast<uint8_t>(call.extent.number)}, at);
    });
}

uint64_t MergedCounts(SourceLine at) {
    Enter(at);
    return std::bit_cast<uint64_t>(gCore.registers.mergedCounts);
}

void MoveRawCompareBits(const RawCall& call) {
    WithVectorCall(VectorOp::Compare, call, [](const VectorCall& resolved, SourceLine at) {
        if (resolved.dst.kind == VectorOperand::Kind::Tensor) {
            StoreCompareRegister(resolved.dst.span, at);
        } else {
            LoadCompareRegister(resolved.a.span, at);
        }
    });
}

void SetRawDequantScales(const RawCall& call, const AscendC::VdeqInfo& scales) {
    WithVectorCall(VectorOp::CastDequant, call,
                   [&](const VectorCall& resolved, SourceLine at) { SetDequantScales(resolved.dst.span, scales, at); });
}

void SetDequantRegister(uint64_t bits, SourceLine at) {
    Enter(at);
    gCore.registers.dequantScale = bits;
}

uint64_t AccumulatorBits(SourceLine at) {
    return BitsInReducedType(ReadReducedValues(at).sum);
}

uint64_t ExtremeBits(SourceLine at) {
    const ReducedValues values = ReadReducedValues(at);
    return BitsInReducedType(values.extreme) | uint64_t{values.extremeIndex} << 32;
}

void SetAddressInList(ub_addr8_t list, size_t index, uint64_t address, SourceLine at) {
    Enter(at);
    if (list > VA7) {
        Fault(rule::kInvalidOperand, "sets the address register VA{}, and the last is VA7", static_cast<int>(list));
    }
    gCore.registers.intrinsics.addressLists.at(list).at(index) = address;
}

void RunRawBlockTranspose(ElementType type, const RawCall& call, const RawBlockLists& lists) {
    WithVectorCall(VectorOp::TransDataTo5HD, call, [&](const VectorCall& /*resolved*/, SourceLine at) {
        const auto targets = ListedSpans(call, lists.dst);
        const auto sources = ListedSpans(call, lists.src);
        RunBlockTranspose(type, {targets.data()}, {sources.data()},
                          {lists.dstHighHalf, lists.srcHighHalf, static_cast<uint8_t>(call.extent.number),
                           lists.dstStride, lists.srcStride},
                          at);
    });
}

}  // namespace cubegroup::detail
