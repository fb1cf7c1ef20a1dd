#include "rewrite/rewrite.h"

#include "rewrite/aggregates.h"
#include "rewrite/core_tests.h"
#include "rewrite/kernels.h"
#include "rewrite/launches.h"
#include "rewrite/scopes.h"
#include "rewrite/ub_arrays.h"

namespace cubegroup::apps {
namespace {

/// Removes `[aicore]` and `[host, aicore]`. A subscript with the same name in it is followed by an operator.
void RemovePlaceAttributes(const Tokens& tokens, Edits& edits) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] != "[" || !tokens[index + 1].IsOneOf({"aicore", "host"})) {
            continue;
        }
        const size_t after = tokens.After(index);
        std::string list = tokens.Text(index + 1, after - 1);
        std::erase(list, ' ');
        const bool beginsDeclaration = tokens[after].IsName() || tokens[after].IsOneOf({"::", "~"}) ||
                                       (tokens[after] == "[" && tokens[after + 1] == "[");
        const bool endsLambdaHead = tokens[index - 1] == ")" && tokens[after].IsOneOf({"{", "->"});
        if ((list == "aicore" || list == "host,aicore" || list == "aicore,host") &&
            (beginsDeclaration || endsLambdaHead)) {
            edits.Blank(index, after);
        }
    }
}

/// The chip's `__bf16` is bfloat16_t. Some hosts have a type of that name too, which their own headers keep.
void RewriteBfloat16(const Tokens& tokens, Edits& edits) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] != "__bf16" || tokens[index].IsInLibrary()) {
            continue;
        }
        if (tokens[index - 1] == "using" || (tokens[index + 1] == ";" && tokens[index - 1] != "=")) {
            return;  // The user defines it.
        }
        edits.Replace(index, "bfloat16_t");
    }
}

std::string FindSpecialisationInClass(const Tokens& tokens) {
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == "template" && tokens[index + 1] == "<" && tokens[index + 2] == ">" &&
            ScopeOpenedBy(tokens, EnclosingBrace(tokens, index)) == Scope::Class) {
            return tokens.Place(index);
        }
    }
    return "";
}

}  // namespace

Rewritten RewriteAscendC(std::string_view preprocessed, const RewriteOptions& options) {
    const Tokens tokens(preprocessed);
    Edits edits(preprocessed, tokens);
    Rewritten result;
    RewriteKernels(tokens, edits, options, result);
    RewriteLaunches(tokens, edits);
    RewriteCoreTests(tokens, edits, options.pass, result);
    RewriteUbQualifiers(tokens, edits);
    RemovePlaceAttributes(tokens, edits);
    KeepAggregates(tokens, edits);
    if (result.hasDeviceCode) {
        RewriteBfloat16(tokens, edits);
    }
    result.specialisationInClass = FindSpecialisationInClass(tokens);
    result.text = edits.Apply();
    return result;
}

}  // namespace cubegroup::apps
