#include "rewrite/rewrite.h"

#include "rewrite/kernels.h"
#include "rewrite/launches.h"
#include "rewrite/ub_arrays.h"

namespace cubegroup::apps {
namespace {

/// The kind of core and the tiling key are constants on the chip, and here they are not.
void RewriteCoreTests(const Tokens& tokens, Edits& edits) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] != "if" || tokens[index + 1] != "constexpr" || tokens[index + 2] != "(") {
            continue;
        }
        for (size_t inside = index + 3; inside < tokens.After(index + 2); ++inside) {
            if (tokens[inside] == "g_coreType" || tokens[inside] == "CurrentTilingKey") {
                edits.Blank(index + 1, index + 2);
                break;
            }
        }
    }
}

}  // namespace

std::string RewriteAscendC(std::string_view preprocessed, const std::vector<size_t>& combinations) {
    const Tokens tokens(preprocessed);
    Edits edits(preprocessed, tokens);
    RewriteKernels(tokens, edits, combinations);
    RewriteLaunches(tokens, edits);
    RewriteCoreTests(tokens, edits);
    RewriteUbQualifiers(tokens, edits);
    return edits.Apply();
}

}  // namespace cubegroup::apps
