// The copies of a MatmulCallBackFunc. They are the kernel's own code, so the AIC issues them on its own pipes.
//
// Before a multiplication, an input's function fills L1 one base block at a time, and the blocks are gathered into a
// row-major matrix that the task then reads. After it, the held tile goes through L0C to the output's function.
#pragma once

#include "cubegroup/matmul/detail/engine.h"

namespace cubegroup::detail {

struct CallbackCopy {
    enum class Matrix : uint8_t { A, B, C };

    Matrix matrix;
    TileExtent block;  ///< Of the piece, in the matrix's mathematical orientation.
    int32_t baseRows;
    int32_t baseColumns;
    ElementType element;
    const void* gm;  ///< The first element of an input's piece, or of C's block.
    CallbackArguments arguments;

    bool transposed = false;  ///< For an input.

    // For C.
    int64_t pitch = 0;  ///< As in MatrixView.
    int32_t stripWidth = 0;
    AtomicOp atomic = AtomicOp::None;
    uint64_t scale = 0;

    // Filled in when it is submitted.
    const char* call = "";
    SourceLine at{};
    const void* owner = nullptr;  ///< As in CubeTask.
    int ownerSlot = 0;
    int registration = 0;  ///< The object's place in REGIST_MATMUL_OBJ, by which an AIC finds its own functions.
};

/// An AIC: calls the function for each base block.
void RunCallbackCopy(const CallbackCopy& copy, const CopyCallbacks& callbacks);

/// An AIC: the matrix that the last copy of `input` gathered for the core in `ownerSlot`.
std::byte* GatheredInput(int ownerSlot, MatmulInput input);

}  // namespace cubegroup::detail
