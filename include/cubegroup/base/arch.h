// The architecture that this file is compiled for: `__NPU_ARCH__`, 2201 unless the build says 3510.
#pragma once

#include "cubegroup/base/chip.h"

#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 2201
#endif

#if __NPU_ARCH__ != 2201 && __NPU_ARCH__ != 3510
#error "cubegroup models __NPU_ARCH__ 2201 and 3510"
#endif

#define CUBEGROUP_ARCH static_cast<::cubegroup::Arch>(__NPU_ARCH__)

namespace cubegroup::detail {

/// The architecture of the Device behind the vendor's host calls: 3510 if any file of the program is compiled for it.
extern Arch gProgramArch;

#if __NPU_ARCH__ == 3510
[[gnu::constructor(1000)]] static void NoteProgramArch() {
    gProgramArch = Arch::Ascend950;
}
#endif

}  // namespace cubegroup::detail
