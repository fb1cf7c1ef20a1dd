// Apart from kernel_operator.h, since cubegroup-c++ preprocesses a source twice if a file that it reads has these
// names.
#pragma once

#pragma GCC poison __DAV_C220_CUBE__ __DAV_C220_VEC__ __DAV_C310_CUBE__ __DAV_C310_VEC__ __DAV_CUBE__ __DAV_VEC__
