#include "launch/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "common/cli.h"
#include "cubegroup/base/core_id.h"
#include "cubegroup/base/error.h"

namespace cubegroup::apps {
namespace {

constexpr const char* kJobGroup = "Options of the built-in job";
constexpr const char* kRunGroup = "Run options (each is also the environment variable in brackets)";

void AddRunOptions(CLI::App& app, CommandLine& command) {
    const auto add = [&](const char* name, const char* variable, const char* valueName, const std::string& help) {
        const auto store = [&command, variable](const std::string& value) {
            command.environment.emplace_back(variable, value);
        };
        return app.add_option_function<std::string>(name, store, help + " [" + variable + "]")
            ->type_name(valueName)
            ->group(kRunGroup);
    };
    const auto addFlag = [&](const char* name, const char* variable, const char* value, const char* help) {
        app.add_flag_callback(
               name, [&command, variable, value] { command.environment.emplace_back(variable, value); },
               fmt::format("{} [{}={}]", help, variable, value))
            ->group(kRunGroup);
    };
    add("--aic", "CUBEGROUP_AIC", "N", "Cube cores; 2 for the job, 24 for a program")->check(WholeNumber(1, kMaxAic));
    add("--aiv", "CUBEGROUP_AIV", "N", "Vector cores; 10 for the job, 48 for a program")
        ->check(WholeNumber(1, kMaxAiv));
    add("--timeout", "CUBEGROUP_TIMEOUT", "SECONDS", "End a launch that takes longer, and say where each core is")
        ->check(Seconds());
    add("--stop-core", "CUBEGROUP_STOP_CORE", "CORE", "Stop a core, such as aiv7, before its first kernel, for gdb")
        ->each([](const std::string& core) { ParseCoreId(core); });
    add("--trace", "CUBEGROUP_TRACE", "FILE", "Write a timeline, for Perfetto or chrome://tracing");
    add("--profile", "CUBEGROUP_PROFILE", "FILE", "Estimate the time on the chip: print a summary, and write JSON");
    addFlag("--stats", "CUBEGROUP_STATS", "1", "Print how busy each AIC was, and each queue's latency");
    CLI::Option* seed =
        add("--schedule-seed", "CUBEGROUP_SCHEDULE_SEED", "N", "Run one core at a time, in an order that N decides")
            ->check(WholeNumber(0, INT32_MAX));
    add("--explore", "CUBEGROUP_EXPLORE", "N", "Try the seeds 1 to N, until one fails or changes the outputs")
        ->check(WholeNumber(1, INT32_MAX))
        ->excludes(seed);
    add("--sarif", "CUBEGROUP_SARIF", "FILE", "Also write the reports as SARIF");
    add("--disable-rules", "CUBEGROUP_DISABLE_RULES", "NAME,...", "Turn rules of a checked program off");
    addFlag("--fatal-warnings", "CUBEGROUP_FATAL_WARNINGS", "1", "Make a checked program's warnings errors");
    addFlag("--advise", "CUBEGROUP_ADVISE", "1", "Have a checked program advise on the chip's speed");
    addFlag("--explain-aot", "CUBEGROUP_EXPLAIN_AOT", "1", "Say why a tiling matches no AOT holder");
    addFlag("--no-pin", "CUBEGROUP_PIN", "0", "Never pin cores to CPUs");
}

void AddJobOptions(CLI::App& app, CommandLine& command) {
    InputOptions& inputs = command.inputs;
    const auto add = [&app](const char* name, const char* valueName, const char* help,
                            const std::function<void(const std::string&)>& store) {
        return app.add_option_function<std::string>(name, store, help)->type_name(valueName)->group(kJobGroup);
    };
    const auto addFlag = [&app](const char* name, bool& target, bool value, const char* help) {
        app.add_flag_callback(
               name, [&target, value] { target = value; }, help)
            ->group(kJobGroup);
    };
    add("--shape", "MxNxK", "A is M x K and B is K x N; 512x512x128, or what .npy files say",
        [&](auto& text) { inputs.shape = ParseShape(text); });
    add("--dtype", "TYPE", "half, bf16, float or int8; half, or what .npy files say",
        [&](auto& text) { inputs.type = ParseInputType(text); });
    CLI::Option* fill = add("--fill", "ones|random", "A and B when there are no files; ones", [&](auto& text) {
                            inputs.randomFill = text == "random";
                        })->transform(CLI::IsMember({"ones", "random"}, CLI::ignore_case).description(""));
    add("--a", "FILE", "A, as .npy or raw", [&](auto& path) { inputs.a = path; })->excludes(fill);
    add("--b", "FILE", "B, as .npy or raw", [&](auto& path) { inputs.b = path; })->excludes(fill);
    add("--bias", "FILE", "N values to add to each row of C", [&](auto& path) { inputs.bias = path; });
    addFlag("--trans-a", inputs.transA, true, "A is stored K x M");
    addFlag("--trans-b", inputs.transB, true, "B is stored N x K");
    add("--out", "FILE", "Write C: as .npy if the name ends so, else raw", [&](auto& path) { command.out = path; });
    add("--merge", "N", "Serve up to N neighbouring queues with one message; 1", [&](auto& text) {
        command.merge = std::stoi(text);
    })->check(WholeNumber(1, INT32_MAX));
    addFlag("--no-aot", command.allowAot, false, "Use the run-time kernel even if a tiling matches");
    add("--repeat", "N", "Launch N times and report the median; 1", [&](auto& text) {
        command.repeat = std::stoi(text);
    })->check(WholeNumber(1, 10'000'000));
    addFlag("--json", command.json, true, "Print one JSON object and nothing else");
}

void AddDebugOptions(CLI::App& app, CommandLine& command) {
    constexpr const char* kGroup = "Debugging a program";
    const auto choose = [&command](const std::string& core) { command.debuggedCore = ParseCoreId(core); };
    CLI::Option* gdb = app.add_option_function<std::string>("--gdb", choose, "Run one core, such as aiv7, under gdb")
                           ->type_name("CORE")
                           ->excludes("--explore", "--stop-core")
                           ->group(kGroup);
    app.add_option("--break", command.breakpoints, "Run it to a breakpoint, such as op.asc:20; may be repeated")
        ->type_name("PLACE")
        ->allow_extra_args(false)
        ->needs(gdb)
        ->group(kGroup);
}

}  // namespace

std::optional<CommandLine> ParseCommandLine(const std::vector<std::string>& arguments) {
    CommandLine command;
    CLI::App app(
        "Multiplies matrices through cube group queues, or runs a program linked to libcubegroup:\n"
        "  cubegroup-launch [run options] -- PROGRAM [ARGS]\n",
        "cubegroup-launch");
    AddRunOptions(app, command);
    AddDebugOptions(app, command);
    AddJobOptions(app, command);
    const auto separator = std::find(arguments.begin(), arguments.end(), "--");
    app.allow_extras();
    if (!Parse(app, {arguments.begin(), separator})) {
        return std::nullopt;
    }
    if (const std::vector<std::string> extras = app.remaining(); !extras.empty()) {
        throw UsageError(
            extras[0].starts_with('-')
                ? fmt::format("there is no option {} (see cubegroup-launch --help)", extras[0])
                : fmt::format("'{0}' belongs to no option; to run it as a program, write `-- {0}`", extras[0]));
    }
    if (separator != arguments.end()) {
        command.program.assign(separator + 1, arguments.end());
        if (command.program.empty()) {
            throw UsageError("a program must follow --");
        }
        for (const CLI::Option* option : app.parse_order()) {
            if (option->get_group() == kJobGroup) {
                throw UsageError(option->get_name() + " is for the built-in job, and cannot be used with a program");
            }
        }
    }
    if (command.debuggedCore && command.program.empty()) {
        throw UsageError("--gdb needs a program: cubegroup-launch --gdb CORE -- PROGRAM");
    }
    return command;
}

}  // namespace cubegroup::apps
