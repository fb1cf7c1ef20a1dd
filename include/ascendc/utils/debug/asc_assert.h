// No include guard: it must be able to replace the `assert` of a later <cassert>.
#include "cubegroup/core/assert.h"
