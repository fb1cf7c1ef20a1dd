#pragma once

#include <string>

#include "cubegroup/host/platform.h"

namespace platform_ascendc {

/// The chip with a name such as "Ascend910B3"; the program's own if it is empty. Throws UsageError for one that is not
/// modelled.
fe::PlatFormInfos ChipNamed(const std::string& given);

}  // namespace platform_ascendc
