#include "cubegroup/vector/fill.h"

#include "vector/instruction.h"

namespace cubegroup::detail {

void RunBroadcast(const VectorCall& call, SourceLine at) {
    Coverage coverage;
    if (!BeginVectorCall(call, call.dst.type, at, coverage)) {
        return;
    }
    const PlacedOperand dst = Place(call, call.dst, coverage, Access::Write);
    const size_t perBlock = kBlockBytes / dst.elementBytes;
    const std::byte* source = PlaceBytes(call, call.a.span, coverage.count / perBlock * dst.elementBytes, Access::Read);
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
    std::byte* target = Place(call, call.dst, coverage, Access::Write).data;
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
