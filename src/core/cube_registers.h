// What a kernel sets for its later calls on the cube.
#pragma once

namespace cubegroup::detail {

struct CubeRegisters {};

}  // namespace cubegroup::detail
