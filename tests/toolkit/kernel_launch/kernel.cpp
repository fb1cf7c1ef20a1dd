#include "triple.h"

extern "C" __global__ __aicore__ void triple(GM_ADDR values, GM_ADDR workspace) {
#ifdef HAVE_WORKSPACE
    ascendc_assert(workspace == GetSysWorkSpacePtr() + (16 << 20));
#endif
    Triple(values);
}
