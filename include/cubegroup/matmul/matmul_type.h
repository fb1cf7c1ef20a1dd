// The template arguments of a matmul that are types: its operands and its policy.
#pragma once

#include <cstdint>

#include "cubegroup/base/half.h"
#include "cubegroup/base/int4.h"
#include "cubegroup/core/position.h"

/// How a matrix is stored. ND is row-major. NZ is columns of blocks 32 bytes wide, each column stored whole.
enum class CubeFormat : int32_t { ND = 0, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };

/// How a batch of matrices is stored.
enum class LayoutMode : int32_t { NONE = 0, BSNGD, SBNGD, BNGS1S2, NORMAL };

namespace cubegroup::detail {

/// Which tiles of a piece are computed. A triangle has the tiles of its diagonal. With a split, each of two AIVs has
/// half of every tile.
enum class TileChoice : uint8_t { All, UpperTriangle, LowerTriangle, SplitM, SplitN };

template <class Policy, TileChoice kChoice>
struct BuiltInPolicy {  // NOLINT(bugprone-crtp-constructor-accessibility): it only names types
    using BuiltIn = Policy;
    static constexpr TileChoice kTiles = kChoice;
};

}  // namespace cubegroup::detail

namespace AscendC {

using ::CubeFormat;
using ::LayoutMode;

/// Describes one operand of a matmul. ISTRANS allows it to be given transposed. With IBSHARE on both A and B, the AIVs
/// of a block share one product. SRCPOS only tunes the chip's copies.
template <TPosition POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false, TPosition SRCPOS = TPosition::GM>
struct MatmulType {
    using T = TYPE;
    // NOLINTBEGIN(readability-identifier-naming): the vendor's names
    static constexpr TPosition pos = POSITION;
    static constexpr CubeFormat format = FORMAT;
    static constexpr bool isTrans = ISTRANS;
    static constexpr LayoutMode layout = LAYOUT;
    static constexpr bool ibShare = IBSHARE;
    static constexpr TPosition srcPos = SRCPOS;
    // NOLINTEND(readability-identifier-naming)
};

/// Describes a B of which only two in every four elements along K are stored. SetSparseIndex says which two.
template <TPosition POSITION, TPosition INDEX_POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false>
struct SparseMatmulType : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LAYOUT, IBSHARE> {
    static_assert(std::is_same_v<TYPE, int8_t> && ISTRANS && INDEX_POSITION == TPosition::GM,
                  "a sparse B is of int8_t and transposed, and its index is in GM");
    static constexpr TPosition indexPosition = INDEX_POSITION;  // NOLINT(readability-identifier-naming)
};

/// The type of the sums in L0C.
template <class T>
struct GetMmDstType {
    using Type = std::conditional_t<std::is_integral_v<T> || cubegroup::detail::kIsInt4<T>, int32_t, float>;
};

/// The tile that Iterate has computed: its place in C, in elements, and its row and column of tiles.
struct MatrixOffset {
    int32_t offset;
    int32_t row;
    int32_t col;
    int32_t height;
    int32_t width;
};

namespace Impl {
inline constexpr int32_t QUEUE_DEPTH = 1;  // NOLINT(readability-identifier-naming): the vendor's name
}

namespace Impl::Detail {

#define CUBEGROUP_MATMUL_POLICY(Name, choice)     \
    template <const auto& MM_CFG, class... Types> \
    struct Name : cubegroup::detail::BuiltInPolicy<Name<MM_CFG, Types...>, cubegroup::detail::TileChoice::choice> {};
CUBEGROUP_MATMUL_POLICY(MatmulPolicy, All)
CUBEGROUP_MATMUL_POLICY(NBuffer33MatmulPolicy, All)
CUBEGROUP_MATMUL_POLICY(TrianUpperMatmulPolicy, UpperTriangle)
CUBEGROUP_MATMUL_POLICY(TrianLowerMatmulPolicy, LowerTriangle)
CUBEGROUP_MATMUL_POLICY(SplitMMatmulPolicy, SplitM)
CUBEGROUP_MATMUL_POLICY(SplitNMatmulPolicy, SplitN)
#undef CUBEGROUP_MATMUL_POLICY

}  // namespace Impl::Detail
}  // namespace AscendC
