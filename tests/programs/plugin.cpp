// A kernel in a library that the host loads after its cores have started.
#include <cstdio>

#include "cubegroup/kernel.h"

extern "C" void PluginKernel() {
    if ASCEND_IS_AIV {
        std::puts("from the plug-in");
    }
}
