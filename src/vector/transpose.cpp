#include "cubegroup/vector/transpose.h"

#include <vector>

#include "core/core.h"
#include "report/core_record.h"
#include "vector/loops.h"
#include "vector/rearrangement.h"
#include "vector/scratch.h"
#include "vector/work.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kListed = AscendC::NCHW_CONV_ADDR_LIST_SIZE;
constexpr const char* kBlockTranspose = "TransDataTo5HD";

struct Matrices {
    size_t count;
    size_t rows;
    size_t columns;
};

template <class Word>
void TransposeWords(const Word* source, Word* target, size_t rows, size_t columns) {
    for (size_t row = 0; row < rows; ++row) {
        for (size_t column = 0; column < columns; ++column) {
            target[column * rows + row] = source[row * columns + column];
        }
    }
}

void TransposeMatrices(const VectorCall& call, Matrices shape, const Footprint& scratch, SourceLine at) {
    const size_t elements = shape.rows * shape.columns;
    const size_t bytes = shape.count * elements * SizeOf(call.a.type);
    const std::array operands{DescribeBytes(call.name, call.a.span, bytes, Access::Read, Flow::Lanes), scratch,
                              DescribeBytes(call.name, call.dst.span, bytes, Access::Write, Flow::Lanes)};
    Rearrange(call.name, operands, at, [&](OperandStarts starts) {
        const std::vector<std::byte> copy(starts[0], starts[0] + bytes);
        std::fill_n(starts[1], scratch.runBytes, kScratchJunk);
        WithWordOf(call.a.type, [&]<class Word>(Word /*word*/) {
            for (size_t matrix = 0; matrix < shape.count; ++matrix) {
                TransposeWords(reinterpret_cast<const Word*>(copy.data()) + matrix * elements,
                               reinterpret_cast<Word*>(starts[2]) + matrix * elements, shape.rows, shape.columns);
            }
        });
    });
}

std::array<LocalSpan, kListed> SpansOf(const BlockList& list, SourceLine at) {
    std::array<LocalSpan, kListed> spans;
    if (list.tensors != nullptr) {
        std::copy_n(list.tensors, kListed, spans.begin());
        return spans;
    }
    std::array<uint64_t, kListed> addresses{};
    if (list.addresses != nullptr) {
        std::copy_n(list.addresses, kListed, addresses.begin());
    } else {
        const std::array operands{
            DescribeBytes(kBlockTranspose, list.inUb, sizeof(addresses), Access::Read, Flow::Consumed)};
        const Issued issued({kBlockTranspose, Family::Vector, Pipe::V, at, operands});
        std::memcpy(addresses.data(), issued.Operand(0), sizeof(addresses));
    }
    std::transform(addresses.begin(), addresses.end(), spans.begin(), SpanAtUbAddress);
    return spans;
}

/// One side of TransDataTo5HD. Of bytes it uses half of each block.
struct ListShape {
    size_t repeats;
    size_t strideInBlocks;
    size_t runBytes;
    bool highHalf;
};

void DescribeList(const std::array<LocalSpan, kListed>& spans, const ListShape& shape, Access access,
                  Footprint* operands) {
    const size_t stride = shape.strideInBlocks * kBlockBytes;
    for (size_t index = 0; index < kListed; ++index) {
        Footprint& operand = operands[index];
        operand = DescribeBytes(kBlockTranspose, spans[index], shape.runBytes, access, Flow::Lanes);
        operand.offset = (shape.repeats == 1 ? stride : 0) + (shape.highHalf ? kBlockBytes - shape.runBytes : 0);
        operand.axes[0] = {shape.repeats, stride};
    }
}

}  // namespace

void RunTranspose(const VectorCall& call, SourceLine at) {
    if (const VectorWork work(call, call.a.type, at, MaskUse::None); work) {
        TransposeMatrices(call, {1, kListed, kListed}, {}, at);
    }
}

void RunTranspose(const VectorCall& call, const AscendC::TransposeParamsExt& shape, const LocalSpan& scratch,
                  SourceLine at) {
    using enum AscendC::TransposeType;
    if (shape.transposeType == TRANSPOSE_ND2ND_B16) {
        RunTranspose(call, at);
        return;
    }
    VectorCall ofBlocks = call;
    ofBlocks.op = VectorOp::TransDataTo5HD;  // The chip's call is made of those, and has their types.
    const VectorWork work(ofBlocks, call.a.type, at, MaskUse::None);
    const size_t channels = shape.cSize;
    const size_t pixels = size_t{shape.hSize} * shape.wSize;
    if (!work || shape.transposeType == TRANSPOSE_TYPE_NONE) {
        return;
    }
    const bool toNhwc = shape.transposeType == TRANSPOSE_NCHW2NHWC;
    if (!toNhwc && shape.transposeType != TRANSPOSE_NHWC2NCHW) {
        Fault(rule::kInvalidOperand, "calls Transpose with a TransposeType that it does not take");
    }
    if (shape.nSize * channels * pixels == 0) {
        return;
    }
    const size_t tileBytes = (SizeOf(call.a.type) == 1 ? 2 : 1) * kListed * kBlockBytes;
    const size_t needed = (toNhwc ? channels + 2 : 2 * channels + 1) * tileBytes;
    TransposeMatrices(call, toNhwc ? Matrices{shape.nSize, channels, pixels} : Matrices{shape.nSize, pixels, channels},
                      DescribeScratch(call.name, scratch, {needed, needed}), at);
}

void RunBlockTranspose(ElementType type, const BlockList& dst, const BlockList& src,
                       const AscendC::TransDataTo5HDParams& params, SourceLine at) {
    const VectorCall call{
        VectorOp::TransDataTo5HD, kBlockTranspose, Repeats(0, params.repeatTimes), {}, {LocalSpan{}, type}};
    if (const VectorWork work(call, type, at, MaskUse::None); !work) {
        return;
    }
    const size_t runBytes = SizeOf(type) == 1 ? kBlockBytes / 2 : kBlockBytes;
    std::array<Footprint, 2 * kListed> operands;
    DescribeList(SpansOf(src, at), {params.repeatTimes, params.srcRepStride, runBytes, params.srcHighHalf},
                 Access::Read, operands.data());
    DescribeList(SpansOf(dst, at), {params.repeatTimes, params.dstRepStride, runBytes, params.dstHighHalf},
                 Access::Write, &operands[kListed]);
    Rearrange(kBlockTranspose, operands, at, [&](OperandStarts starts) {
        WithWordOf(type, [&]<class Word>(Word /*word*/) {
            constexpr size_t kColumns = std::min(kListed, kBlockBytes / sizeof(Word));
            std::array<Word, kListed * kColumns> rows;
            std::array<Word, kListed * kColumns> columns;
            for (size_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
                const auto run = [&](size_t index) { return starts[index] + repeat * operands[index].axes[0].stride; };
                for (size_t index = 0; index < kListed; ++index) {
                    std::memcpy(&rows[index * kColumns], run(index), kColumns * sizeof(Word));
                }
                TransposeWords(rows.data(), columns.data(), kListed, kColumns);
                for (size_t index = 0; index < kListed; ++index) {
                    std::memcpy(run(kListed + index), &columns[index * kColumns], kColumns * sizeof(Word));
                }
            }
        });
    });
}

}  // namespace cubegroup::detail
