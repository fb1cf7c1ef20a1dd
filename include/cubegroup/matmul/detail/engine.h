// The matmul object without its template arguments: it keeps what the Set calls said, checks it, and turns each Iterate
// into work for a cube core.
#pragma once

#include <array>
#include <cstdint>

#include "cubegroup/base/call_site.h"
#include "cubegroup/base/element_type.h"
#include "cubegroup/core/tensor_ref.h"
#include "cubegroup/matmul/detail/product.h"
#include "cubegroup/matmul/matmul_config.h"
#include "cubegroup/matmul/matmul_type.h"

namespace cubegroup::detail {

struct PlannedTask;
struct RequestMode;

struct OperandType {
    ElementType element;
    CubeFormat format;
    bool mayTranspose;
};

/// A matmul's template arguments, as values.
struct MatmulTypes {
    OperandType a;
    OperandType b;
    OperandType c;
    ElementType bias;
    MatmulApiStaticTiling constants;
};

/// Kernels for a constant tiling's whole piece and for its base block.
using FixedKernels = std::array<FixedKernel, 2>;

/// What the object knows between calls.
struct MatmulState {
    TCubeTiling tiling;
    const FixedKernels* fixed = nullptr;
    bool initialised = false;
    bool remote = false;  ///< On an AIV, whose AIC does the work.

    int32_t orgM = 0;
    int32_t orgN = 0;
    int32_t orgKa = 0;
    int32_t orgKb = 0;
    int32_t orgKc = 0;
    int32_t m = 0;  ///< The piece that this core computes.
    int32_t n = 0;
    int32_t k = 0;

    TensorRef a;
    TensorRef b;
    TensorRef bias;
    TensorRef scales;
    TensorRef workspace;
    bool transA = false;
    bool transB = false;
    bool hasBias = false;
    bool hasScale = false;
    bool scalePerColumn = false;
    uint64_t scale = 0;
};

/// A block of the piece.
struct TileExtent {
    int32_t row = 0;
    int32_t column = 0;
    int32_t rows = 0;
    int32_t columns = 0;
};

class MatmulEngine {
public:
    explicit MatmulEngine(const MatmulTypes& types) : types_(&types) {}

    void MakeRemote() { state_.remote = true; }
    void Init(const TCubeTiling* tiling, const FixedKernels* fixed, SourceLine at);
    void SetOrgShape(int m, int n, int ka, int kb, int kc, SourceLine at);
    void SetShape(int m, int n, int k, SourceLine at);
    void SetA(const TensorRef& a, bool transposed, SourceLine at);
    void SetB(const TensorRef& b, bool transposed, SourceLine at);
    void SetBias(const TensorRef& bias, SourceLine at);
    void ClearBias() { state_.hasBias = false; }
    void SetScale(uint64_t scale, const TensorRef* perColumn, SourceLine at);
    void SetWorkspace(const TensorRef& workspace) { state_.workspace = workspace; }

    void IterateAll(const TensorRef& c, uint8_t atomic, bool sequential, bool wait, SourceLine at);
    bool Iterate(bool partialSum, bool sync, SourceLine at);
    void GetTile(const TensorRef& c, uint8_t atomic, bool sequential, SourceLine at);
    /// Puts the next tile in the workspace, and returns its address.
    void* GetTileInWorkspace(SourceLine at);
    /// Waits for the work that the AIC has been given.
    void Drain(SourceLine at) const;
    void End(SourceLine at);

private:
    void RequireInit(const char* call, SourceLine at) const;
    int64_t TileCount() const;
    TileExtent TileAt(int64_t index) const;
    void Submit(const char* call, PlannedTask& task, const RequestMode& mode, SourceLine at);
    void Restart();

    const MatmulTypes* types_;
    MatmulState state_;
    int64_t nextTile_ = 0;
    int64_t asyncIterates_ = 0;  ///< Calls of Iterate<false> in this pass; its tiles are computed as they are fetched.
    TileExtent held_;            ///< The tile in the accumulators; empty if none.
};

}  // namespace cubegroup::detail
