// The options of the vendor's compiler, bisheng.
#pragma once

#include "common/toolchain.h"

namespace cubegroup::apps {

/// Gives the arguments with each of the vendor's options in our own spelling. Those that mean nothing on a host are
/// left out, and added to `ignored`. Throws UsageError for one that asks for what cubegroup does not model.
Command TranslateVendorOptions(const Command& arguments, Command& ignored);

}  // namespace cubegroup::apps
