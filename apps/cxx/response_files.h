#pragma once

#include "common/toolchain.h"

namespace cubegroup::apps {

/// Replaces each `@file` by the words in that file, as GCC reads them. One that names no file stays.
Command ExpandResponseFiles(const Command& arguments);

}  // namespace cubegroup::apps
