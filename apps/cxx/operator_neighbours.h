// Lets a kernel include the headers of other operators in its repository.
//
// Such a repository's build copies each `NAME/op_kernel` to `ascendc/NAME` before it compiles. So a kernel says
// `#include "../rms_norm/base.h"` for what is `rms_norm/op_kernel/base.h` in the sources. Here that layout is made of
// links, in the scratch folder.
#pragma once

#include <filesystem>
#include <map>

#include "common/toolchain.h"

namespace cubegroup::apps {

/// What the lines `#include "..."` of a file name, whatever conditions they are under.
std::vector<std::filesystem::path> QuotedIncludesOf(const std::filesystem::path& file);

class OperatorNeighbours {
public:
    /// Links the operators that the files in the source's `op_kernel` name, and those that these name.
    OperatorNeighbours(const std::string& source, ScratchFolder& scratch);

    /// For the preprocessor. There are none if the kernel names no neighbour.
    Command Options() const;

    /// Replaces the paths through the links by the real ones, so that messages name files that last.
    void RestorePaths(std::string& preprocessed) const;

private:
    void AddThoseNamedIn(const std::filesystem::path& kernelFolder);

    std::filesystem::path operatorFolder_;
    std::filesystem::path layout_;
    std::map<std::string, std::filesystem::path> kernelFolders_;  ///< By the operator's name.
};

}  // namespace cubegroup::apps
