#include <unistd.h>

#include "common/cli.h"
#include "common/exit_status.h"
#include "common/spellings.h"
#include "common/toolchain.h"
#include "tiling/commands.h"

namespace cubegroup::apps {
namespace {

/// The options that `plan` and `decode` share.
void AddTilingOptions(CLI::App& command, PlanOptions& options) {
    TilingTarget& target = options.request.target;
    command.add_option_function<std::string>(
        "--dtype", [&target](auto& text) { target.input = ParseInputType(text); },
        "Of A and B: half, bf16, float or int8; half");
    command.add_flag("--trans-a", target.transA, "A is stored K x M");
    command.add_flag("--trans-b", target.transB, "B is stored N x K");
    command.add_option_function<std::string>(
        "--npu-arch", [&target](auto& text) { target.buffers = CapacitiesOf(ParseArch(text)); },
        "dav-2201 or dav-3510; dav-2201");
    command
        .add_option_function<std::string>(
            "--emit-aot", [&options](auto& path) { options.emitAot = path; },
            "Write a header with their holders and registry")
        ->type_name("HEADER");
    command.add_option("--namespace", options.nameSpace, "The header's namespace")
        ->capture_default_str()
        ->check(CheckNamespaceName);
    command.add_flag("--json", options.json, "Print one JSON object");
    command.add_flag("--quiet", options.quiet, "Print nothing");
}

void AddPlan(CLI::App& app, PlanOptions& options) {
    CLI::App& plan = *app.add_subcommand("plan", "Show the tiling for each shape, by field");
    plan.add_option_function<std::vector<std::string>>(
            "--shape",
            [&options](auto& texts) {
                std::transform(texts.begin(), texts.end(), std::back_inserter(options.shapes), ParseShape);
            },
            "One or more")
        ->type_name("MxNxK")
        ->required();
    plan.add_option_function<std::string>(
            "--aic", [&options](auto& text) { options.request.target.cores = std::stoi(text); },
            "The most cores, as for SetDim; 2")
        ->type_name("N")
        ->check(WholeNumber(1, kMaxAiv));
    plan.add_option_function<std::string>(
            "--base", [&options](auto& text) { options.request.base = ParseShape(text); }, "A fixed base block")
        ->type_name("MxNxK");
    plan.add_flag("--bias", options.hasBias, "The product has a bias");
    plan.add_flag("--split-k", options.request.splitK, "Cores may share K");
    AddTilingOptions(plan, options);
    plan.callback([&options] { Plan(options); });
}

void AddDecode(CLI::App& app, PlanOptions& options, std::vector<std::string>& words) {
    CLI::App& decode = *app.add_subcommand("decode", "Show the tilings in a dump such as 0x02, 0x00, ...");
    decode.add_option("dump", words, "A file, or the dump itself; else the standard input");
    AddTilingOptions(decode, options);
    decode.callback([&] {
        const bool isText = !words.empty() && (words[0].find("0x") != std::string::npos || words.size() > 1) &&
                            access(words[0].c_str(), F_OK) != 0;
        if (isText) {
            Decode(CLI::detail::join(words, " "), options);
        } else {
            Decode(ReadInput(words.empty() ? "-" : words[0]), options);
        }
    });
}

void AddLayout(CLI::App& app, LayoutOptions& options) {
    CLI::App& layout =
        *app.add_subcommand("layout", "Show the offsets, size and padding of each tiling struct in a header");
    layout.add_option("header", options.header, "It is compiled, with CUBEGROUP_CXX, CXX or c++")->required();
    for (const std::string flag : {"-I", "-D"}) {
        layout
            .add_option_function<std::vector<std::string>>(
                flag,
                [&options, flag](auto& values) {
                    for (const std::string& value : values) {
                        options.compilerOptions.push_back(flag + value);
                    }
                },
                "For the compiler")
            ->allow_extra_args(false);
    }
    layout
        .add_option("--sample", options.samples,
                    "Values from one run, such as formerNum=3,tailLength=2048; may be repeated")
        ->allow_extra_args(false);
    layout.add_option("--blocks", options.blocks, "The block count: once, or once for each sample")
        ->allow_extra_args(false)
        ->check(WholeNumber(1, 65535));
    layout.add_flag("--json", options.json, "Print one JSON object");
    layout.callback([&options] { Layout(options); });
}

int Tiling(const std::vector<std::string>& arguments) {
    CLI::App app("Plans matmul tilings, writes them as AOT constants, and measures tiling structs.",
                 "cubegroup-tiling");
    PlanOptions plan;
    plan.request.target.cores = 2;
    std::vector<std::string> dump;
    LayoutOptions layout;
    AddPlan(app, plan);
    AddDecode(app, plan, dump);
    AddLayout(app, layout);
    app.require_subcommand(1);
    try {
        Parse(app, arguments);
    } catch (const StepFailed&) {
        throw UsageError(layout.header + " does not compile");
    }
    return 0;
}

}  // namespace
}  // namespace cubegroup::apps

int main(int argc, char** argv) {
    return cubegroup::apps::RunCommand("cubegroup-tiling", argc, argv, cubegroup::apps::Tiling);
}
