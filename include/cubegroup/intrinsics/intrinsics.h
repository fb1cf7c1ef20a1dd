// The lower-case functions that the vendor's compiler has built in. docs/c-api.md lists them.
#pragma once

#include "cubegroup/intrinsics/copy.h"
#include "cubegroup/intrinsics/scalar.h"
#include "cubegroup/intrinsics/vector.h"
