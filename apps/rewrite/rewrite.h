#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cubegroup::apps {

/// The cores that a compilation is for. The vector cores' is also the host's.
enum class Pass : uint8_t { Both, Vector, Cube };

struct RewriteOptions {
    Pass pass = Pass::Both;
    /// For an operator's kernel, the combinations of its data types that the text was preprocessed for.
    std::vector<size_t> combinations{};
    std::string kernelType{};     ///< Of the kernels that state none; empty to infer it.
    std::string_view cubeText{};  ///< In the vector pass, the cube's text if that is another.
    size_t workspaceFromEnd = 0;  ///< Which parameter is the workspace, where 1 is the last; 0 for none.
    bool forClang = false;
};

/// The C++, and what the driver must know of the source.
struct Rewritten {
    std::string text;
    std::string warnings;  ///< Whole lines, in the compiler's form.
    std::vector<std::string> kernels;
    bool hasDeviceCode = false;
    bool namesCoreType = false;
    /// It names that in a template's head, or outside functions, where a variable would be read once by the host.
    bool needsConstantCoreType = false;
    std::string specialisationInClass;  ///< The file and line of the first; empty if there is none.
};

/// Turns preprocessed Ascend C into C++ with the same lines. Throws UsageError with a text in the compiler's form.
Rewritten RewriteAscendC(std::string_view preprocessed, const RewriteOptions& options = {});

}  // namespace cubegroup::apps
