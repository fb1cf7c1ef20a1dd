#include "rewrite/rewrite.h"

#include <fmt/format.h>

#include "rewrite/kernels.h"
#include "rewrite/launches.h"

namespace cubegroup::apps {
namespace {

/// The kind of core is a constant on the chip, and here it is not.
void RewriteCoreTests(const Tokens& tokens, Edits& edits) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] != "if" || tokens[index + 1] != "constexpr" || tokens[index + 2] != "(") {
            continue;
        }
        for (size_t inside = index + 3; inside < tokens.After(index + 2); ++inside) {
            if (tokens[inside] == "g_coreType") {
                edits.Blank(index + 1, index + 2);
                break;
            }
        }
    }
}

/// `__ubuf__ float x[64];` must be aligned to a block. Elsewhere the qualifier means nothing.
void RewriteUbQualifiers(const Tokens& tokens, Edits& edits) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] != "__ubuf__") {
            continue;
        }
        size_t after = index + 1;
        for (; tokens[after].IsName() || tokens[after] == "::"; ++after) {
        }
        const bool beginsStatement = tokens[index - 1] == ";" || tokens[index - 1] == "{" || tokens[index - 1] == "}";
        edits.Replace(index, beginsStatement && tokens[after] == "[" ? "alignas(32)" : "        ");
    }
}

}  // namespace

std::string RewriteAscendC(std::string_view preprocessed) {
    const Tokens tokens(preprocessed);
    Edits edits(preprocessed, tokens);
    const std::vector<std::string> kernels = RewriteKernels(tokens, edits);
    RewriteLaunches(tokens, edits);
    RewriteCoreTests(tokens, edits);
    RewriteUbQualifiers(tokens, edits);
    if (!kernels.empty()) {
        edits.InsertAfter(tokens.Size() - 1, fmt::format(" [[maybe_unused]] static const bool kCubegroupKernelsNoted = "
                                                         "::cubegroup::detail::NoteWrappedKernels({{\"{}\"}});",
                                                         fmt::join(kernels, "\", \"")));
    }
    return edits.Apply();
}

}  // namespace cubegroup::apps
