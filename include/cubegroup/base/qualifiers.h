// Ascend C's qualifiers. A host has one address space and one kind of code, so they expand to nothing.
#pragma once

#include <cstdint>

#include "cubegroup/base/build_mode.h"

#ifndef __aicore__
#define __aicore__
#endif
#define __host__
#define __gm__
#define __schedmode__(mode)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)

// cubegroup-c++ reads these from the preprocessed source, and removes them itself.
#ifndef CUBEGROUP_WRAPPER
#define __global__
#define __cube__
#define __vector__
#define __mix__(cube, vector)
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#define __kfc_workspace__
#endif

/// The address of bytes in global memory.
#define GM_ADDR __gm__ uint8_t*
