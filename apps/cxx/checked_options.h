// What a checked build needs of the compiler and the linker.
#pragma once

#include "common/toolchain.h"

namespace cubegroup::apps {

/// They come after the user's, since an optimiser would remove accesses that the cache must see.
Command CheckedCompileOptions(bool isClang);

/// They come before LinkOptions.
Command CheckedLinkOptions();

}  // namespace cubegroup::apps
