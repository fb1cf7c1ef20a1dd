// Precompiled headers, kept between builds. Parsing the headers is most of the time that a kernel takes to compile.
//
// An entry is named by the preprocessed text that it holds, by the compiler and by its options, so none can be stale.
#pragma once

#include <optional>

#include "common/toolchain.h"

namespace cubegroup::apps {

/// A translated source that has a precompiled header in place of its first part.
struct ShortenedSource {
    std::string text;
    std::filesystem::path header;
};

/// For GCC, whose command is `compiler` and whose `--version` is `version`. Gives nothing if no entry suits the source,
/// if the cache is turned off, or if it cannot be written.
///
/// An entry takes longer to make than a build does. So it is made only for a prefix that a recent build also had.
std::optional<ShortenedSource> ShortenByCache(std::string_view source, const Command& compiler,
                                              const std::string& version, ScratchFolder& scratch);

}  // namespace cubegroup::apps
