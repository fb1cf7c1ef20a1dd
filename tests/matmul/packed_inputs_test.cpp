// Products whose inputs are packed: int4b_t, and a B that keeps two of every four elements.
#include "cubegroup/host/matmul_tiling.h"
#include "matmul/small_products.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

using AscendC::int4b_t;

struct PackedProduct {
    TCubeTiling tiling;
    const uint8_t* a;
    const uint8_t* b;
    const uint8_t* index;
    int32_t* c;
    bool transB;
    bool byTiles;
};

template <class Matmul>
void ComputePacked(Matmul& mm, const PackedProduct& product) {
    using In = typename Matmul::AType::T;
    mm.SetTensorA(TensorAt<In>(product.a));
    mm.SetTensorB(TensorAt<In>(product.b), product.transB);
    if (!product.byTiles) {
        mm.IterateAll(TensorAt<int32_t>(product.c));
        return;
    }
    while (mm.Iterate()) {
        mm.GetTensorC(TensorAt<int32_t>(product.c));
    }
}

void Int4Kernel(PackedProduct product, bool onAic) {
    using Int4Matmul = AscendC::Matmul<InGm<int4b_t>, InGm<int4b_t, true>, InGm<int32_t>>;
    WithMatmul<Int4Matmul>(onAic, product.tiling, [&](Int4Matmul& mm) { ComputePacked(mm, product); });
}

void SparseKernel(PackedProduct product) {
    using SparseB =
        AscendC::SparseMatmulType<AscendC::TPosition::GM, AscendC::TPosition::GM, CubeFormat::ND, int8_t, true>;
    using SparseMatmul = AscendC::Matmul<InGm<int8_t>, SparseB, InGm<int32_t>, InGm<int32_t>, CFG_MDL>;
    WithMatmul<SparseMatmul>(kOnAic, product.tiling, [&](SparseMatmul& mm) {
        mm.SetSparseIndex(TensorAt<uint8_t>(product.index));
        ComputePacked(mm, product);
    });
}

TCubeTiling PackedTiling(matmul_tiling::DataType type, Extents shape, bool transB) {
    using matmul_tiling::TPosition;
    matmul_tiling::MatmulApiTiling tiler;
    tiler.SetAType(TPosition::GM, matmul_tiling::CubeFormat::ND, type);
    tiler.SetBType(TPosition::GM, matmul_tiling::CubeFormat::ND, type, transB);
    tiler.SetCType(TPosition::GM, matmul_tiling::CubeFormat::ND, matmul_tiling::DataType::DT_INT32);
    tiler.SetOrgShape(shape.m, shape.n, shape.k);
    tiler.SetShape(shape.m, shape.n, shape.k);
    tiler.SetFixSplit(16, 32);
    TCubeTiling tiling;
    REQUIRE(tiler.GetTiling(tiling) == 0);
    return tiling;
}

/// `term(row, column, k)` is one term of an element's sum.
template <class Term>
void RequireSums(const Buffer<int32_t>& c, Extents shape, Term term) {
    for (int row = 0; row < shape.m; ++row) {
        for (int column = 0; column < shape.n; ++column) {
            int sum = 0;
            for (int k = 0; k < shape.k; ++k) {
                sum += term(row, column, k);
            }
            if (const int32_t found = c[static_cast<size_t>(int64_t{row} * shape.n + column)]; found != sum) {
                FAIL("C[" << row << "][" << column << "] is " << found << ", not " << sum);
            }
        }
    }
    SUCCEED();
}

int NibbleAt(const Buffer<uint8_t>& bytes, int index) {
    const int byte = bytes[static_cast<size_t>(index / 2)];
    const int nibble = index % 2 == 0 ? byte % 16 : byte / 16;
    return nibble < 8 ? nibble : nibble - 16;
}

TEST_CASE("a matmul multiplies int4b_t", "[matmul]") {
    Device device = MakeDevice(1, 1);
    std::mt19937 engine(4);
    for (int round = 0; round < 8; ++round) {
        const auto evenExtent = [&] { return 2 * std::uniform_int_distribution(1, 50)(engine); };
        const Extents shape{evenExtent() - 1, evenExtent(), evenExtent()};
        const bool transB = round % 2 == 1;
        CAPTURE(round, shape.m, shape.n, shape.k);
        const auto a = RandomBuffer<uint8_t>(device, shape.m * shape.k / 2, engine);
        const auto b = RandomBuffer<uint8_t>(device, shape.k * shape.n / 2, engine);
        const auto c = device.Allocate<int32_t>(static_cast<size_t>(shape.m) * static_cast<size_t>(shape.n));
        const TCubeTiling tiling = PackedTiling(matmul_tiling::DataType::DT_INT4, shape, transB);
        const PackedProduct product{tiling, a.data(), b.data(), nullptr, c.data(), transB, round % 4 >= 2};
        CHECK(device.Launch(Int4Kernel, product, round < 4).warnings.empty());
        RequireSums(c, shape, [&](int row, int column, int k) {
            return NibbleAt(a, row * shape.k + k) * NibbleAt(b, transB ? column * shape.k + k : k * shape.n + column);
        });
    }
}

TEST_CASE("rows of int4b_t have an even length", "[matmul]") {
    Device device = MakeDevice(1, 1);
    const auto room = device.Allocate<uint8_t>(4096);
    const auto c = device.Allocate<int32_t>(256);
    PackedProduct product{TilingOf(16, 16, 15), room.data(), room.data(), nullptr, c.data(), false, false};
    product.tiling.baseK = 64;
    CHECK_THAT(ToString(FaultOf([&] { device.Launch(Int4Kernel, product, kOnAic); })), Says("both must be even"));
}

TEST_CASE("a matmul multiplies by a sparse B", "[matmul]") {
    Device device = MakeDevice(1, 1);
    std::mt19937 engine(5);
    for (int round = 0; round < 4; ++round) {
        const auto extent = [&] { return std::uniform_int_distribution(1, 70)(engine); };
        const Extents shape{extent(), extent(), 8 * extent()};
        CAPTURE(round, shape.m, shape.n, shape.k);
        const int kept = shape.k / 2;
        const int indexRows = (shape.n + 15) / 16 * 16;
        const auto a = RandomBuffer<uint8_t>(device, shape.m * shape.k, engine);
        const auto b = RandomBuffer<uint8_t>(device, shape.n * kept, engine);
        const auto index = device.Allocate<uint8_t>(static_cast<size_t>(int64_t{indexRows} * ((kept + 31) / 32) * 8));
        std::fill(index.begin(), index.end(), 0);
        std::vector<int> places;  // Along K, of each element of b.
        for (int column = 0; column < shape.n; ++column) {
            for (int element = 0; element < kept; ++element) {
                const int chosen = std::uniform_int_distribution(0, 2)(engine);
                places.push_back(element / 2 * 4 + element % 2 + chosen);
                const int byte = (element / 32 * indexRows + column) * 8 + element % 32 / 4;
                index[static_cast<size_t>(byte)] |= static_cast<uint8_t>(chosen << (element % 4 * 2));
            }
        }
        const auto c = device.Allocate<int32_t>(static_cast<size_t>(shape.m) * static_cast<size_t>(shape.n));
        const TCubeTiling tiling = PackedTiling(matmul_tiling::DataType::DT_INT8, shape, true);
        const PackedProduct product{tiling, a.data(), b.data(), index.data(), c.data(), true, round % 2 == 1};
        CHECK(device.Launch(SparseKernel, product).warnings.empty());
        RequireSums(c, {shape.m, shape.n, kept}, [&](int row, int column, int element) {
            const auto inB = static_cast<size_t>(int64_t{column} * kept + element);
            return static_cast<int8_t>(a[static_cast<size_t>(int64_t{row} * shape.k + places[inB])]) *
                   static_cast<int8_t>(b[inB]);
        });
        index[0] = 3;
        CHECK_THAT(ToString(FaultOf([&] { device.Launch(SparseKernel, product); })), Says("an index of 3"));
    }
}

}  // namespace
}  // namespace cubegroup::test
