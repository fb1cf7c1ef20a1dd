// What a checked build needs of the compiler and the linker.
#pragma once

#include "common/toolchain.h"

namespace cubegroup::apps {

enum class CheckLevel : uint8_t { Off, On, Strict };

/// With a level after it, the mark of a target that the toolkit's CMake files have set up. It is a macro, so that CMake
/// hands it on to the targets that link that one, and compiles them again when it changes.
inline constexpr std::string_view kConfiguredCheckOption = "-DCUBEGROUP_TOOLKIT_CHECK=";

/// Reads 0, 1 or strict. Throws UsageError, which names `setting`.
CheckLevel ParseCheckLevel(std::string_view text, const char* setting);

/// The level of a build through the toolkit: the one that CMake was configured with, or else CUBEGROUP_CHECK's. Throws
/// UsageError if the two differ, since the files that are built already would not be built again.
CheckLevel ToolkitCheckLevel(std::optional<CheckLevel> configured);

/// They come after the user's, since an optimiser would remove accesses that the cache must see.
Command CheckedCompileOptions(bool isClang);

/// They come before LinkOptions.
Command CheckedLinkOptions();

}  // namespace cubegroup::apps
