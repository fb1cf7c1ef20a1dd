#include "launch/explore.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "common/exit_status.h"
#include "common/progress_line.h"
#include "common/toolchain.h"
#include "launch/containment.h"
#include "trace/output_digest.h"

namespace cubegroup::apps {
namespace {

using Lines = std::vector<std::string>;

struct SeedRun {
    int status = 0;
    std::string printed;
    Lines outputs;  ///< What it printed and the library's digests, sorted: cores may print in any order.
};

Lines Without(const Lines& lines, const Lines& others) {
    Lines rest;
    std::set_difference(lines.begin(), lines.end(), others.begin(), others.end(), std::back_inserter(rest));
    return rest;
}

std::string ShellWord(const std::string& word) {
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::strchr("-_./=,:+", letter) != nullptr;
    };
    if (!word.empty() && std::all_of(word.begin(), word.end(), isPlain)) {
        return word;
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return quoted + "'";
}

class Explorer {
public:
    Explorer(const std::vector<std::string>& arguments, const std::filesystem::path& scratch)
        : digest_(scratch / "digest") {
        const auto program = std::find(arguments.begin(), arguments.end(), "--");
        for (auto word = arguments.begin(); word != arguments.end(); ++word) {
            if (word < program && (*word == "--explore" || word->starts_with("--explore="))) {
                word += *word == "--explore" ? 1 : 0;
            } else {
                arguments_.push_back(*word);
            }
        }
        setenv(detail::kDigestVariable, digest_.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): no other thread yet
    }

    SeedRun Run(int seed) const {
        WriteWholeFile(digest_, "");
        SeedRun run;
        run.status = RunProgram(CommandFor(std::filesystem::read_symlink("/proc/self/exe"), seed), &run.printed);
        std::istringstream text(ReadWholeFile(digest_) + run.printed);
        for (std::string line; std::getline(text, line);) {
            run.outputs.push_back(line);
        }
        std::sort(run.outputs.begin(), run.outputs.end());
        return run;
    }

    std::string Replay(int seed) const {
        std::string line;
        for (const std::string& word : CommandFor(program_invocation_name, seed)) {
            line.append(line.empty() ? "" : " ").append(ShellWord(word));
        }
        return line;
    }

private:
    Command CommandFor(const std::string& launcher, int seed) const {
        return Command{launcher, "--schedule-seed", std::to_string(seed)} + arguments_;
    }

    std::string digest_;
    Command arguments_;
};

/// How a seed's outputs differ from the first's; empty if they do not. A line that changes between two runs of one
/// seed, such as a time, is no output, so it is taken out of `steady`.
std::string Difference(const Explorer& explorer, int seed, const SeedRun& run, Lines& steady, size_t linesOfFirst) {
    Lines missing = Without(steady, run.outputs);
    for (int again = 0; again < 3 && !missing.empty(); ++again) {
        steady = Without(steady, Without(steady, explorer.Run(1).outputs));
        missing = Without(steady, run.outputs);
        missing = Without(missing, missing.empty() ? Lines{} : explorer.Run(seed).outputs);
    }
    const Lines added = Without(run.outputs, steady);
    if (missing.empty() && run.outputs.size() <= linesOfFirst) {
        return "";
    }
    const auto likeness = [&](const std::string& line) {
        return missing.empty()
                   ? 0
                   : std::mismatch(line.begin(), line.end(), missing[0].begin(), missing[0].end()).first - line.begin();
    };
    const auto counterpart = std::max_element(added.begin(), added.end(),
                                              [&](auto& one, auto& other) { return likeness(one) < likeness(other); });
    return fmt::format("  seed 1: {}\n  seed {}: {}\n", missing.empty() ? "(no such line)" : missing[0], seed,
                       counterpart == added.end() ? "(no such line)" : *counterpart);
}

}  // namespace

int Explore(int seeds, const std::vector<std::string>& arguments) {
    const Explorer explorer(arguments, ContinueContained());
    std::atomic<int> done = 0;
    std::string verdict;
    SeedRun run;
    {
        const ProgressLine progress("exploring", [&] { return static_cast<double>(done.load()) / seeds; });
        Lines steady;
        for (size_t linesOfFirst = 0; done < seeds && verdict.empty(); ++done) {
            const int seed = done + 1;
            run = explorer.Run(seed);
            if (run.status != 0) {
                verdict = fmt::format("seed {} fails with status {}\n", seed, run.status);
            } else if (seed == 1) {
                steady = run.outputs;
                linesOfFirst = steady.size();
            } else if (const std::string difference = Difference(explorer, seed, run, steady, linesOfFirst);
                       !difference.empty()) {
                verdict = fmt::format("seed {} gives other outputs than seed 1\n{}", seed, difference);
            }
        }
    }
    if (verdict.empty()) {
        fmt::print("{} seeds passed, with the same outputs\n", seeds);
        return 0;
    }
    if (done == 1 && run.status == kExitUsage) {
        fmt::print(stderr, "{}", run.printed);
        return kExitUsage;
    }
    fmt::print(stderr, "{}cubegroup-launch: {}replay it with: {}\n", run.status != 0 ? run.printed : "", verdict,
               explorer.Replay(done));
    return kExitFault;
}

}  // namespace cubegroup::apps
