// The matmul object without its template arguments: it keeps what the Set calls said, checks it, and turns each Iterate
// into work for a cube core.
#pragma once

#include <array>
#include <cstdint>

#include "cubegroup/base/call_site.h"
#include "cubegroup/base/element_type.h"
#include "cubegroup/core/tensor_ref.h"
#include "cubegroup/matmul/callbacks.h"
#include "cubegroup/matmul/detail/product.h"
#include "cubegroup/matmul/matmul_config.h"
#include "cubegroup/matmul/matmul_type.h"

namespace cubegroup::detail {

struct CallbackCopy;
struct PlannedTask;
struct RequestMode;

/// A MatmulType, as values.
struct OperandType {
    ElementType element;
    AscendC::TPosition position;
    CubeFormat format;
    LayoutMode layout;
    bool mayTranspose;
    bool shared;
    bool sparse;
};

/// A matmul's template arguments, as values.
struct MatmulTypes {
    OperandType a;
    OperandType b;
    OperandType c;
    OperandType bias;
    MatmulApiStaticTiling constants;
    TileChoice tiles;
    CopyCallbacks callbacks;
};

/// Kernels for a constant tiling's whole piece and for its base block.
using FixedKernels = std::array<FixedKernel, 2>;

/// What a product reads: A, B, a row of biases, a row of quantisation scales, and the index of a sparse B.
enum MatmulInput : uint8_t { kMatrixA, kMatrixB, kBiasRow, kScaleRow, kSparseIndex, kMatmulInputs };

/// One of them, as a Set call gave it.
struct GivenInput {
    TensorRef tensor;
    bool transposed = false;
    bool isScalar = false;
    uint32_t scalarBits = 0;
    int copy = -1;  ///< On an AIV: names the copy that was taken of a tensor in UB.
};

enum class Hf32Rounding : uint8_t { Off, TiesToEven, TiesAway };

/// What each copy function is passed, from SetUserDefInfo and SetSelfDefineData.
struct CallbackArguments {
    uint64_t userInfo = 0;
    uint64_t userData = 0;
};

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
    uint32_t batchesOfA = 1;
    uint32_t batchesOfB = 1;

    std::array<GivenInput, kMatmulInputs> inputs{};
    TensorRef workspace{};
    bool hasBias = false;
    bool hasScale = false;
    bool scalePerColumn = false;
    uint64_t scale = 0;
    Hf32Rounding hf32 = Hf32Rounding::Off;
    CallbackArguments callbackArguments{};
};

/// A block of a matrix.
struct TileExtent {
    int32_t row = 0;
    int32_t column = 0;
    int32_t rows = 0;
    int32_t columns = 0;
};

/// The arguments of the padding GetTensorC.
struct RowPadding {
    uint32_t height;
    uint32_t width;
    uint32_t srcGap;
    uint32_t dstGap;
};

/// Where a result goes, and how.
struct Destination {
    TensorRef tensor;
    uint8_t atomic = 0;
    bool packed = false;  ///< A tile goes to the start of the tensor, and not to its place in the piece.
    const RowPadding* padding = nullptr;
};

/// When an AIV waits for a result: in the call, in a later Wait call, or not at all.
struct Waiting {
    bool now = true;
    bool later = false;
};

/// The arguments of IterateBatch.
struct Batch {
    uint32_t countA;
    uint32_t countB;
    uint32_t strideA;
    uint32_t strideB;
    bool partialSum = false;
};

class MatmulEngine {
public:
    explicit MatmulEngine(const MatmulTypes& types) : types_(&types) {}

    // Settings: engine.cpp.
    /// `registration` is the object's place in REGIST_MATMUL_OBJ.
    void MakeRemote(int registration);
    const CopyCallbacks& Callbacks() const { return types_->callbacks; }
    void Init(const TCubeTiling* tiling, const FixedKernels* fixed, SourceLine at);
    void SetSubBlock(uint8_t subBlock) { subBlock_ = subBlock; }
    uint8_t SubBlock() const { return subBlock_; }
    void SetOrgShape(int m, int n, int ka, int kb, int kc, SourceLine at);
    void SetShape(int m, int n, int k, SourceLine at);
    void SetTail(int m, int n, int k, SourceLine at);
    void SetMatrix(MatmulInput input, const TensorRef& tensor, bool transposed, SourceLine at);
    void SetScalar(MatmulInput input, const void* element, SourceLine at);
    void SetBias(const TensorRef& bias, SourceLine at);
    void ClearBias() { state_.hasBias = unsent_.bias = false; }
    void SetScale(uint64_t scale, const TensorRef* perColumn, SourceLine at);
    void SetSparseIndex(const TensorRef& index, SourceLine at);
    void SetUserInfo(uint64_t info, SourceLine at);
    void SetUserData(uint64_t data, SourceLine at);
    void SetHf32(bool enabled, int32_t tieMode, SourceLine at);
    void SetWorkspace(const TensorRef& workspace) { state_.workspace = workspace; }

    // One product: iteration.cpp.
    void IterateAll(const Destination& c, Waiting waiting, bool fake, SourceLine at);
    bool Iterate(bool partialSum, bool sync, SourceLine at);
    bool IterateIntoL0c(bool partialSum, const TensorRef& sums, SourceLine at);
    AscendC::MatrixOffset OffsetOfHeldTile() const;
    void GetTile(const Destination& c, bool sync, SourceLine at);
    void GetTileTwice(const Destination& inGm, const TensorRef& local, bool sync, SourceLine at);
    /// Puts the next tile in the workspace, and returns its address.
    const void* GetTileInWorkspace(uint8_t atomic, SourceLine at);
    void WaitForTile(SourceLine at) const;
    /// `argument` is the one that asks for the wait.
    void WaitForResult(const char* call, const char* argument, SourceLine at);
    void End(SourceLine at);

    // Batches: batches.cpp.
    void SetBatches(int32_t ofA, int32_t ofB, SourceLine at);
    uint32_t BatchesOfA() const { return state_.batchesOfA; }
    uint32_t BatchesOfB() const { return state_.batchesOfB; }
    void IterateBatch(const Batch& batch, const Destination& c, Waiting waiting, SourceLine at);
    void IterateBatches(uint32_t loops, const Batch& batch, bool packed, Waiting waiting, SourceLine at);
    /// Returns the address of the next batch in the workspace, and copies it to `local` if that is given.
    const void* GetBatch(uint32_t matrices, const TensorRef& local, SourceLine at);

private:
    /// On an AIV: the Set calls since its last request. The chip sends them with the next one, and then forgets them.
    struct Unsent {
        bool matrix = false;
        bool bias = false;
        bool shape = false;
    };

    /// How far the calls of Iterate have come through the piece.
    struct Pass {
        int64_t nextPlace = 0;      ///< In the order of tiles, with those that a policy leaves out.
        int64_t computed = 0;       ///< Tiles.
        int64_t asyncIterates = 0;  ///< Calls of Iterate<false>, whose tiles are computed as they are fetched.
    };

    const MatmulConfig& Config() const { return types_->constants.cfg; }
    void RequireInit(const char* call, SourceLine at) const;
    void TakeInput(const char* call, MatmulInput input, const TensorRef& tensor, uint64_t usedBytes, SourceLine at);

    void BeginPass(const char* call);
    void Submit(const char* call, PlannedTask& plan, const RequestMode& mode, SourceLine at);
    void SubmitCallbackCopy(const char* call, CallbackCopy copy, SourceLine at);
    /// Computes and stores the piece that `state` describes.
    void ComputePiece(const char* call, const MatmulState& state, const Destination& c, bool waits, SourceLine at);
    void ComputeNextTile(const char* call, bool partialSum, const RequestMode& mode, SourceLine at);
    bool IterateAsync(int64_t tiles, SourceLine at);
    void StoreHeldTile(const Destination& c, bool sync, SourceLine at);
    bool SharesProducts() const;
    void ComputeBatch(const char* call, const Batch& batch, uint32_t loop, const Destination& c, bool waits,
                      SourceLine at);

    const MatmulTypes* types_;
    MatmulState state_;
    Unsent unsent_;
    Pass pass_;
    TileExtent held_;  ///< The tile in the accumulators; empty if none.
    uint8_t subBlock_ = 0;
    int registration_ = 0;
    uint32_t owedWaits_ = 0;  ///< Calls that asked for a later Wait call, and have not had it.
    uint32_t batchesComputed_ = 0;
    uint32_t batchesFetched_ = 0;
};

}  // namespace cubegroup::detail
