#include "cubegroup/vector/fill.h"

#include "vector/instruction.h"

namespace cubegroup::detail {

void RunBroadcast(const VectorCall& call, SourceLine at) {
    Coverage coverage;
    if (!BeginVectorCall(call, call.dst.type, at, coverage)) {
        return;
    }
    const size_t elementBytes = SizeOf(call.dst.type);
    const size_t perBlock = kBlockBytes / elementBytes;
    std::array operands{DescribeBytes(call, call.a.span, elementBytes, Access::Read),
                        DescribeLanes(call, call.dst, coverage, Access::Write)};
    operands[0].axes = {{{perBlock, 0}, {coverage.count / perBlock, elementBytes}}};
    operands[0].elementBits = operands[1].elementBits;
    operands[0].flow = Flow::Lanes;
    const Issued issued(VectorInstruction(call, operands, at));
    const std::byte* source = issued.Operand(0);
    const PlacedOperand dst = Place(call.dst, coverage, issued.Operand(1));
    PlacedOperand element{.elementBytes = dst.elementBytes};
    for (size_t block = 0; block < coverage.count / perBlock; ++block) {
        std::memcpy(&element.scalar, source + block * dst.elementBytes, dst.elementBytes);
        element.Spread(dst.Lane(block / 8, block % 8 * perBlock), perBlock);
    }
}

void RunProgression(const VectorCall& call, SourceLine at) {
    Coverage coverage;
    if (!BeginVectorCall(call, call.dst.type, at, coverage)) {
        return;
    }
    const std::array operands{DescribeLanes(call, call.dst, coverage, Access::Write)};
    const Issued issued(VectorInstruction(call, operands, at));
    std::byte* target = issued.Operand(0);
    WithElementType(call.dst.type, [&]<class T>(T /*element*/) {
        using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;
        const auto first = static_cast<Wide>(+*reinterpret_cast<const T*>(&call.a.scalar));
        const auto step = static_cast<Wide>(+*reinterpret_cast<const T*>(&call.b.scalar));
        for (size_t index = 0; index < coverage.count; ++index) {
            reinterpret_cast<T*>(target)[index] = static_cast<T>(first + step * static_cast<Wide>(index));
        }
    });
}

}  // namespace cubegroup::detail
