#include "cubegroup/cube/raw_call.h"

#include <bit>

#include "copy/transfer.h"
#include "core/core.h"
#include "cube/operands.h"
#include "report/findings.h"

namespace cubegroup::detail {

TensorRef RawCubeCall::Resolve(Position position, CubePointer pointer) const {
    auto* address = reinterpret_cast<std::byte*>(pointer.address);
    const Store store = StoreOf(position);
    if (store == Store::Gm) {
        return TensorRef::InGm(address);
    }
    Enter(at_);
    const LocalMemory& memory = gCore.memory;
    const uint32_t capacity = memory.Capacity(store);
    const std::optional<LocalAddress> place = memory.Find(address);
    if (!gCore.IsAic()) {
        return LocalSpan{memory.Start(store), capacity, position};  // The call will do nothing.
    }
    if (gGm.map.Contains(address) || (place && place->store != store)) {
        Fault(rule::kInvalidOperand, "calls {} with a pointer into {}, where it takes one into {}", name_,
              NameOf(place ? place->store : Store::Gm), NameOf(store));
    }
    if (place || pointer.address < LocalMemory::kBytesPerCore) {
        return LocalSpan{memory.Start(store), capacity, position,
                         place ? place->offset : static_cast<int64_t>(pointer.address)};
    }
    // A plain compiler leaves an array on the core's stack. Only the store's size bounds it.
    return LocalSpan{address, capacity, position};
}

const RawCubeCall& RawCubeCall::Copy(Position to, Position from, CubePointer dst, CubePointer src,
                                     const AscendC::DataCopyParams& params, bool widens) const {
    if (RunsOn(CoreKind::Aic, name_, at_)) {
        CopyBursts(name_, Resolve(to, dst), Resolve(from, src), params, widens, at_);
    }
    return *this;
}

const RawCubeCall& RawCubeCall::CopyBytes(Position to, Position from, CubePointer dst, CubePointer src,
                                          uint32_t bytes) const {
    if (RunsOn(CoreKind::Aic, name_, at_)) {
        CopyBlocks(name_, Resolve(to, dst), Resolve(from, src), {1, bytes}, at_);
    }
    return *this;
}

const RawCubeCall& RawCubeCall::CopyWithPadMode(CubePointer dst, CubePointer src, const AscendC::DataCopyParams& params,
                                                int mode) const {
    constexpr int kLastPaddingMode = 5;
    constexpr int kLastMode = 8;
    if (mode == 0) {
        return Copy(Position::A1, Position::GM, dst, src, params);
    }
    if (!RunsOn(CoreKind::Aic, name_, at_)) {
        return *this;
    }
    if (mode < 0 || mode > kLastMode) {
        Fault(rule::kInvalidOperand, "calls {} with a pad mode of {}; the last is {}", name_, mode, kLastMode);
    }
    const bool pads = mode <= kLastPaddingMode;
    const uint64_t kept = pads ? uint64_t{1} << (mode - 1) : uint64_t{4} << (mode - kLastPaddingMode - 1);
    const auto axesOf = [&](uint64_t step, uint64_t gap) {
        return std::array<Axis, 3>{
            {{params.blockLen, step}, {params.blockCount, params.blockLen * step + gap * kBlockBytes}}};
    };
    const TensorRef target = Resolve(Position::A1, dst);
    const std::array targetAxes = axesOf(pads ? kBlockBytes : kept, params.dstStride);
    std::array operands{
        CopySource(Resolve(Position::GM, src), kept, axesOf(pads ? kept : kBlockBytes, params.srcStride)),
        CopyTarget(target, kept, targetAxes), CopyTarget(target, pads ? kBlockBytes - kept : 0, targetAxes, kept)};
    operands[2].flow = Flow::Opaque;
    const Issued issued(DescribeCopy(name_, operands, at_));
    MoveStream(issued, operands);
    operands[2].ForEachRegion([&](const Region& blocks) {
        for (size_t block = 0; block < blocks.rows; ++block) {
            FillWithElement(static_cast<std::byte*>(const_cast<void*>(blocks.start)) + block * blocks.pitch,
                            blocks.rowBytes, gCore.registers.cube.padding, std::min<size_t>(kept, sizeof(uint16_t)));
        }
    });
    return *this;
}

const RawCubeCall& RawCubeCall::CopyToNz(CubePointer dst, CubePointer src, const AscendC::Nd2NzParams& params) const {
    if (RunsOn(CoreKind::Aic, name_, at_)) {
        detail::CopyToNz(Resolve(Position::A1, dst), Resolve(Position::GM, src), params, SizeOf(dst.type), at_);
    }
    return *this;
}

const RawCubeCall& RawCubeCall::Load(Position to, Position from, CubePointer dst, CubePointer src,
                                     const AscendC::LoadData2DParams& params) const {
    LoadFractals(name_, Resolve(to, dst), Resolve(from, src), ElementBitsOf(dst.type), params, at_);
    return *this;
}

const RawCubeCall& RawCubeCall::LoadSquares(Position to, CubePointer dst, CubePointer src,
                                            const AscendC::LoadData2dTransposeParams& params) const {
    detail::LoadSquares(name_, Resolve(to, dst), Resolve(Position::A1, src), ElementBitsOf(dst.type), params, at_);
    return *this;
}

const RawCubeCall& RawCubeCall::LoadWindows(Position to, CubePointer dst, CubePointer src,
                                            const WindowLoad& load) const {
    detail::LoadWindows(name_, Resolve(to, dst), Resolve(Position::A1, src), ElementBitsOf(dst.type), load, at_);
    return *this;
}

const RawCubeCall& RawCubeCall::LoadSparse(CubePointer dst, CubePointer src, CubePointer indexes, uint16_t first,
                                           uint8_t count) const {
    detail::LoadSparse(name_, Resolve(Position::B2, dst), Resolve(Position::B1, src), Resolve(Position::B1, indexes),
                       first, count, at_);
    return *this;
}

const RawCubeCall& RawCubeCall::Fill(Position to, CubePointer dst, uint64_t config, FillBits value) const {
    const auto fields = std::bit_cast<std::array<uint16_t, 4>>(config);
    FillCubeStore(name_, Resolve(to, dst), {fields[0], fields[1], fields[2], value.bits, value.bytes}, at_);
    return *this;
}

const RawCubeCall& RawCubeCall::Multiply(CubePointer c, CubePointer a, CubePointer b, AscendC::MmadParams params,
                                         bool alignsK, uint64_t bias) const {
    Enter(at_);
    params.kDirectionAlign = alignsK;
    // A `c` with a bias in its upper half has the lower half of a pointer into L0C, or of an offset.
    const auto lower = static_cast<uint32_t>(c.address);
    const uint32_t capacity = gCore.memory.Capacity(Store::L0c);
    const uint32_t fromStart =
        lower - static_cast<uint32_t>(reinterpret_cast<uintptr_t>(gCore.memory.Start(Store::L0c)));
    if (params.cmatrixSource && !gCore.memory.Find(reinterpret_cast<const void*>(c.address)) &&
        std::min(lower, fromStart) < capacity) {
        bias |= c.address >> 32;
        c.address = fromStart < capacity ? fromStart : lower;
    }
    MmadOperands operands{
        {Resolve(Position::CO1, c), c.type}, {Resolve(Position::A2, a), a.type}, {Resolve(Position::B2, b), b.type}};
    if (params.cmatrixSource && !params.cmatrixInitVal) {
        operands.bias = {Resolve(Position::C2, {bias % gCore.memory.Capacity(Store::BiasTable), c.type}), c.type};
    }
    MultiplyFractals(name_, operands, params, at_);
    return *this;
}

const RawCubeCall& RawCubeCall::MultiplySparse(CubePointer c, CubePointer a, CubePointer b,
                                               const AscendC::MmadParams& params) const {
    MultiplyFractals(name_,
                     {{Resolve(Position::CO1, c), c.type},
                      {Resolve(Position::A2, a), a.type},
                      {Resolve(Position::B2, b), b.type},
                      {},
                      true},
                     params, at_);
    return *this;
}

const RawCubeCall& RawCubeCall::CopySums(Position to, CubePointer dst, CubePointer src,
                                         AscendC::DataCopyCO12DstParams params, uint8_t unitFlag) const {
    params.unitFlag = unitFlag;
    detail::CopySums(name_, {Resolve(to, dst), dst.type}, {Resolve(Position::CO1, src), src.type}, params, {}, at_);
    return *this;
}

void RawCubeCall::Finish() const {
    IssueBarrierAll(name_, at_);
}

}  // namespace cubegroup::detail
