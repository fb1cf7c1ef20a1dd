#include "rewrite/type_inference.h"

#include <fmt/core.h>

#include <set>
#include <tuple>

#include "rewrite/core_tests.h"

namespace cubegroup::apps {
namespace {

/// The literals that the user's code sets a name to, or the token itself if it is a literal.
std::set<std::string_view> ValuesOf(const Tokens& tokens, size_t name) {
    if (!tokens[name].IsName()) {
        return {tokens[name].text};
    }
    std::set<std::string_view> values;
    for (size_t index = 0; index < tokens.Size(); ++index) {
        if (tokens[index] == tokens[name].text && tokens[index + 1] == "=" && !tokens[index].inSystemHeader) {
            values.insert(tokens[index + 3] == ";" ? tokens[index + 2].text : "");
        }
    }
    return values;
}

/// Of the modes of a cross-core flag, 0 and 1 stay among cores of one kind, and 2 joins an AIC and its AIVs.
CubeWork CubeWorkOfFlag(const Tokens& tokens, size_t call) {
    size_t mode = call + 2;
    while (tokens[mode + 1] == "::") {
        mode += 2;
    }
    std::set<char> digits;
    for (std::string_view value : ValuesOf(tokens, mode)) {
        value = value.substr(0, value.find_last_not_of("uUlL") + 1);
        value.remove_prefix(value.starts_with("0x") ? 2 : 0);
        digits.insert(value.size() == 1 && tokens[mode + 1] == "," ? value[0] : '?');
    }
    if (digits == std::set{'2'}) {
        return CubeWork::Certain;
    }
    const bool staysAmongAivs = !digits.empty() && *digits.rbegin() <= '1';
    return staysAmongAivs ? CubeWork::None : CubeWork::Likely;
}

/// A call that only an AIC runs.
bool IsCubeInstruction(const Tokens& tokens, size_t index) {
    const Token& name = tokens[index];
    return tokens[index + 1].IsOneOf({"(", "<"}) &&
           (name.IsOneOf({"Mmad", "MmadWithSparse", "Fixpipe", "load_cbuf_to_ca", "copy_matrix_cc_to_gm"}) ||
            name.text.starts_with("asc_mmad") || name.text.starts_with("asc_copy_l0c2"));
}

/// Whether a function's name in `code` may lead to a call. Its own declaration does not, nor does a question about its
/// type.
bool MayCall(const Tokens& tokens, TokenRange code, size_t name) {
    if (tokens[code.last - 1] == ";" && FunctionName(tokens, code) == name) {
        return false;
    }
    for (size_t index = code.first; index < name; ++index) {
        if (tokens[index].IsOneOf({"decltype", "sizeof", "noexcept"}) && tokens[index + 1] == "(" &&
            name < tokens.After(index + 1)) {
            return false;
        }
    }
    return true;
}

/// What the code that a kernel reaches says of an AIC's work.
class Evidence {
public:
    Evidence(const Tokens& tokens, const Declarations& declarations, const std::vector<TokenRange>& code) {
        for (const TokenRange& range : code) {
            for (size_t index = range.first; index < range.last; ++index) {
                if (tokens[index].IsName() && !tokens[index - 1].IsOneOf({".", "->"})) {
                    Weigh(tokens, declarations, range, index);
                }
            }
        }
        // A name reaches every specialisation of its template. Where the AIC has functions of its own, they decide.
        if (drivesCube_ && !hasBodyForAic_) {
            work_ = CubeWork::Certain;
        }
        if (choosesByCoreAt_ != Tokens::kNone && !hasBodyForAic_) {
            Note(CubeWork::Likely, choosesByCoreAt_, "it uses the kind of core other than in a plain `if`");
        }
    }

    InferredType Verdict() const {
        if ((hasCubeOnlyMatmul_ || (drivesCube_ && !needsAivs_)) && !testsCore_) {
            return {"KERNEL_TYPE_AIC_ONLY"};
        }
        const char* type = work_ >= CubeWork::Likely ? "KERNEL_TYPE_MIX_AIC_1_2" : "KERNEL_TYPE_AIV_ONLY";
        if (work_ == CubeWork::Likely || work_ == CubeWork::Unlikely) {
            return {type, doubt_, doubtAt_};
        }
        return {type};
    }

private:
    void Weigh(const Tokens& tokens, const Declarations& declarations, TokenRange code, size_t index) {
        const Token& token = tokens[index];
        if (token == "g_coreType" && IsDefaultTemplateArgument(tokens, index)) {
            testsCore_ = true;
            choosesByCoreAt_ = index;
        } else if (const std::optional<TokenRange> body = BodyForAic(tokens, index)) {
            hasBodyForAic_ = true;
            Note(DoesAnything(tokens, *body) ? CubeWork::Certain : CubeWork::None, index, "");
        } else if (token == "g_coreType") {
            testsCore_ = true;
            Note(CubeWorkBehind(tokens, index), index, "it uses the kind of core other than in a plain `if`");
        } else if (token == "CrossCoreSetFlag") {
            needsAivs_ = needsAivs_ || CubeWorkOfFlag(tokens, index) != CubeWork::None;
            Note(CubeWorkOfFlag(tokens, index), index, "the mode of a cross-core flag is not a plain constant");
        } else if (token == "ffts_cross_core_sync") {
            needsAivs_ = true;
            Note(CubeWork::Likely, index, "the mode of a cross-core flag is not a plain constant");
        } else if (token.IsOneOf({"MatmulSession", "MatmulImpl", "CreateCubeResGroup", "asc_sync_block_arrive"}) ||
                   (token == "NotifyEvent" && tokens[index + 1] == "<") ||
                   (token == "SyncAll" && tokens[index + 2] == "false")) {
            hasCubeOnlyMatmul_ = hasCubeOnlyMatmul_ || (token == "MatmulSession" && tokens[index + 3] == "true");
            needsAivs_ = true;
            work_ = CubeWork::Certain;
        } else if (IsCubeInstruction(tokens, index)) {
            drivesCube_ = true;
        } else if (token.IsOneOf({"VECIN", "VECOUT", "VECCALC", "__ubuf__", "SyncAll"}) ||
                   (token == "TBuf" && tokens[index + 2] == ">")) {
            needsAivs_ = true;
        } else if (declarations.IsDefinedElsewhere(token.text) && MayCall(tokens, code, index)) {
            Note(CubeWork::Unlikely, index, fmt::format("it calls {}, which is in another file", token.text));
        }
    }

    void Note(CubeWork work, size_t index, std::string doubt) {
        if (work > work_) {
            work_ = work;
            doubt_ = std::move(doubt);
            doubtAt_ = index;
        }
    }

    CubeWork work_ = CubeWork::None;
    bool hasCubeOnlyMatmul_ = false;
    bool drivesCube_ = false;
    bool hasBodyForAic_ = false;
    size_t choosesByCoreAt_ = Tokens::kNone;
    bool needsAivs_ = false;  ///< It uses UB, or waits for an AIV.
    bool testsCore_ = false;
    std::string doubt_;
    size_t doubtAt_ = Tokens::kNone;
};

}  // namespace

InferredType InferKernelType(const Tokens& tokens, const Declarations& declarations,
                             const std::vector<TokenRange>& roots) {
    InferredType widest = Evidence(tokens, declarations, declarations.Reach(roots, Lookup::AnyNamespace)).Verdict();
    const InferredType visible = Evidence(tokens, declarations, declarations.Reach(roots, Lookup::Visible)).Verdict();
    if (std::string_view(widest.type) != visible.type) {
        widest.doubt = "a name in it may mean either of two namespaces' declarations";
        widest.doubtAt = roots.front().first;
    }
    return widest;
}

bool HasCodeOnlyForCube(const Tokens& cube, const std::vector<TokenRange>& cubeCode, const Tokens& vector,
                        const std::vector<TokenRange>& vectorCode) {
    std::set<std::tuple<int, std::string_view, std::string_view>> shared;
    for (const TokenRange& range : vectorCode) {
        for (size_t index = range.first; index < range.last; ++index) {
            shared.emplace(vector[index].line, vector[index].text, vector[index].file);
        }
    }
    for (const TokenRange& range : cubeCode) {
        for (size_t index = range.first; index < range.last; ++index) {
            const Token& token = cube[index];
            if (!token.IsOneOf({"return", ";", "{", "}"}) && !shared.contains({token.line, token.text, token.file})) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace cubegroup::apps
