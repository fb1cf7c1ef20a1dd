// A few small matrices in one allocation, for tests of how the matmul object behaves.
#pragma once

#include <algorithm>

#include "cubegroup/matmul/registration.h"
#include "matmul/reference.h"

namespace cubegroup::test {

template <class T, AscendC::TPosition kPosition = AscendC::TPosition::VECIN>
using InUb = AscendC::MatmulType<kPosition, CubeFormat::ND, T>;

using SharedHalves =
    AscendC::MatmulType<AscendC::TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NONE, /*IBSHARE=*/true>;

template <const auto& kConfig = CFG_NORM, class C = InGm<float>, class A = InGm<half>, class B = InGm<half>>
using PlainMatmul = AscendC::Matmul<A, B, C, InGm<float>, kConfig>;

/// CFG_NORM with one field changed.
template <auto kField, auto kValue>
inline constexpr MatmulConfig kConfigWith = [] {
    MatmulConfig config = CFG_NORM;
    config.*kField = kValue;
    return config;
}();

struct Matrices {
    static constexpr size_t kElements = 8192;

    std::array<half, kElements> a;
    std::array<half, kElements> b;
    std::array<float, kElements> bias;
    std::array<float, kElements> second;
    std::array<float, kElements> c;  ///< It ends where the allocation does.

    /// A and B are ones, so each sum is K. The bias is 100.
    void FillWithOnes() {
        a.fill(half(1));
        b.fill(half(1));
        bias.fill(100);
        second.fill(0);
        c.fill(0);
    }

    /// For a K of 16: each element of C is 100 times its row of tiles, plus its column of tiles.
    void LabelTiles(size_t m, size_t n) {
        FillWithOnes();
        a.fill(half(0));
        for (size_t row = 0; row < m; ++row) {
            const size_t tile = row / 16;
            a[row * 16] = half(100 * tile);
            a[row * 16 + 1] = half(1);
        }
        for (size_t column = 0; column < n; ++column) {
            b[n + column] = half(column / 16);
        }
    }

    template <class Matmul>
    void GiveTo(Matmul& mm) {
        mm.SetTensorA(TensorAt<typename Matmul::AType::T>(a.data()));
        mm.SetTensorB(TensorAt<typename Matmul::BType::T>(b.data()));
    }
    AscendC::GlobalTensor<float> Bias() { return TensorAt<float>(bias.data()); }
    AscendC::GlobalTensor<float> Second() { return TensorAt<float>(second.data()); }
    AscendC::GlobalTensor<float> C() { return TensorAt<float>(c.data()); }
};

/// One piece, in blocks of 16x16x16, with room for a bias.
inline TCubeTiling TilingOf(int32_t m, int32_t n, int32_t k = 16) {
    return {.usedCoreNum = 1,
            .M = m,
            .N = n,
            .Ka = k,
            .Kb = k,
            .singleCoreM = m,
            .singleCoreN = n,
            .singleCoreK = k,
            .baseM = 16,
            .baseN = 16,
            .baseK = 16,
            .depthA1 = 1,
            .depthB1 = 1,
            .stepM = 1,
            .stepN = 1,
            .isBias = 1,
            .stepKa = 1,
            .stepKb = 1,
            .dbL0A = 1,
            .dbL0B = 1,
            .dbL0C = 1};
}

/// In a kernel: gives `use` a registered matmul, on the AIVs or else on the AIC.
template <class Matmul = PlainMatmul<>, class Use>
void WithMatmul(bool onAic, const TCubeTiling& tiling, Use use) {
    AscendC::TPipe pipe;
    Matmul mm;
    CUBEGROUP_REGISTER_MATMUL(onAic, &pipe, GetSysWorkSpacePtr(), mm, &tiling);  // reported
    use(mm);
}

inline constexpr bool kOnAic = true;
inline constexpr bool kFromAiv = false;

}  // namespace cubegroup::test
