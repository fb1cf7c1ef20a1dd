// The cube's calls on raw pointers, which the C API and the compiler's intrinsics share.
#pragma once

#include <cstdint>

#include "cubegroup/cube/fixpipe.h"
#include "cubegroup/cube/load_data.h"
#include "cubegroup/cube/load_data_3d.h"

namespace cubegroup::detail {

/// A pointer into GM or into one of the cube's stores. A small number is an offset in its store, as on the chip.
struct CubePointer {
    template <class T>
    CubePointer(T* pointer) : address(reinterpret_cast<uintptr_t>(pointer)) {
        if constexpr (!std::is_void_v<T>) {
            type = PackedTypeOf<T>();
        }
    }
    CubePointer(uint64_t number, ElementType elements) : address(number), type(elements) {}

    /// For the calls that have their type in their name.
    CubePointer As(ElementType elements) const { return {address, elements}; }

    uint64_t address;
    ElementType type = ElementType::Uint8;
};

/// The value of a fill: 16 bits, or a whole number of 32.
struct FillBits {
    template <int kExponentBits>
    FillBits(Float16<kExponentBits> value) : bits(value.Bits()), bytes(sizeof(value)) {}
    FillBits(uint32_t value) : bits(value), bytes(sizeof(value)) {}

    uint32_t bits;
    uint32_t bytes;
};

/// One call. Each member returns it, so that a `_sync` form can go on to Finish.
class RawCubeCall {
public:
    using Position = AscendC::TPosition;

    RawCubeCall(const char* name, SourceLine at) : name_(name), at_(WithoutAutoSync(at)) {}

    /// The first two are where `dst` and `src` are.
    const RawCubeCall& Copy(Position to, Position from, CubePointer dst, CubePointer src,
                            const AscendC::DataCopyParams& params, bool widens = false) const;
    const RawCubeCall& CopyBytes(Position to, Position from, CubePointer dst, CubePointer src, uint32_t bytes) const;
    const RawCubeCall& Load(Position to, Position from, CubePointer dst, CubePointer src,
                            const AscendC::LoadData2DParams& params) const;

    /// From GM to L1. Modes 1 to 5 pad each 1, 2, 4, 8 or 16 bytes to a block. Modes 6 to 8 keep the first 4, 8 or 16
    /// bytes of each block.
    const RawCubeCall& CopyWithPadMode(CubePointer dst, CubePointer src, const AscendC::DataCopyParams& params,
                                       int mode) const;
    const RawCubeCall& CopyToNz(CubePointer dst, CubePointer src, const AscendC::Nd2NzParams& params) const;

    const RawCubeCall& LoadSquares(Position to, CubePointer dst, CubePointer src,
                                   const AscendC::LoadData2dTransposeParams& params) const;
    const RawCubeCall& LoadWindows(Position to, CubePointer dst, CubePointer src, const WindowLoad& load) const;
    const RawCubeCall& LoadSparse(CubePointer dst, CubePointer src, CubePointer indexes, uint16_t first,
                                  uint8_t count) const;
    /// From the lowest bits up, `config` has the rows, their length and their gap, in 16 bits each.
    const RawCubeCall& Fill(Position to, CubePointer dst, uint64_t config, FillBits value) const;

    /// `bias` is an address in the BiasTable. The chip also takes it from the upper half of `c`.
    const RawCubeCall& Multiply(CubePointer c, CubePointer a, CubePointer b, AscendC::MmadParams params,
                                bool alignsK = false, uint64_t bias = 0) const;
    const RawCubeCall& MultiplySparse(CubePointer c, CubePointer a, CubePointer b,
                                      const AscendC::MmadParams& params) const;
    const RawCubeCall& CopySums(Position to, CubePointer dst, CubePointer src, AscendC::DataCopyCO12DstParams params,
                                uint8_t unitFlag) const;

    /// Waits for every pipe.
    void Finish() const;

private:
    TensorRef Resolve(Position position, CubePointer pointer) const;

    const char* name_;
    SourceLine at_;
};

/// The units in which the chip's register holds the two addresses in the Fixpipe buffer.
inline constexpr uint64_t kSlopesUnit = 64;
inline constexpr uint64_t kScalesUnit = 128;

/// The registers, as the chip packs them.
enum class CubeRegister : uint8_t { LeftFeatureMap, RightFeatureMap, LoadRepeat, NdMatrices, FixpipeTables };

void SetPackedRegister(CubeRegister which, uint64_t bits, SourceLine at);
uint64_t PackedFixpipeTables(SourceLine at);
void SetLeakySlope(float slope, SourceLine at);

}  // namespace cubegroup::detail
