#include "cubegroup/base/arch.h"

namespace cubegroup::detail {

Arch gProgramArch = Arch::Ascend910B;

}  // namespace cubegroup::detail
