#include <csignal>

#include "support/catch.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

Outcome Explore(const char* scenario, const char* twin, int seeds = 200) {
    return Run({"cubegroup-launch", "--explore", std::to_string(seeds), "--", ProgramPath("cubegroup-test-schedules"),
                scenario, twin});
}

/// Runs the command that --explore printed.
Outcome Replay(const Outcome& found, const std::string& before = "") {
    const std::string label = "replay it with: ";
    REQUIRE_THAT(found.err, Says(label));
    return Run({"sh", "-c", before + found.err.substr(found.err.find(label) + label.size())});
}

TEST_CASE("a deadlock that needs a rare order is found, and replays every time", "[trace][plain]") {
    const Outcome found = Explore("deadlock", "faulty");
    CHECK(found.status == 1);
    for (int run = 0; run < 20; ++run) {
        const Outcome again = Replay(found, run % 2 == 0 ? "" : "taskset -c $(taskset -cp $$ | sed 's/.*[ ,-]//') ");
        REQUIRE(again.status == 1);
        REQUIRE_THAT(again.err, Says("[deadlock]"));
        REQUIRE(found.err.starts_with(again.err));
    }
    CHECK(Explore("deadlock", "correct").out == "200 seeds passed, with the same outputs\n");
}

TEST_CASE("a lost update is found by its outputs, and a printed time is not taken for one", "[trace][plain]") {
    const Outcome found = Explore("update", "faulty");
    CHECK(found.status == 1);
    CHECK_THAT(found.err, Says("other outputs than seed 1"));
    const std::string first = Run({"CUBEGROUP_SCHEDULE_SEED=1", "cubegroup-test-schedules", "update", "faulty"}).out;
    for (int run = 0; run < 20; ++run) {
        REQUIRE(Replay(found).out.ends_with(first.ends_with("sum 2\n") ? "sum 1\n" : "sum 2\n"));
    }
    CHECK(Explore("update", "correct").status == 0);
}

TEST_CASE("killing --explore leaves no process and no file behind", "[trace][plain]") {
    const int signal = GENERATE(SIGKILL, SIGTERM);
    const TemporaryFolder scratch;
    const TemporaryFolder folder;
    // The program is a script, whose own child ignores SIGTERM.
    Process launcher({"TMPDIR=" + scratch / "", "cubegroup-launch", "--explore", "3", "--", "sh", "-c",
                      R"(trap '' TERM; sleep 600 & echo $! > "$0"; wait)", folder / "pid"});
    REQUIRE(Eventually([&] { return ReadFile(folder / "pid").ends_with("\n"); }));
    const pid_t grandchild = std::stoi(ReadFile(folder / "pid"));
    REQUIRE(scratch.FileCount() == 1);
    kill(launcher.Pid(), signal);
    CHECK(Eventually([&] { return !IsAlive(grandchild) && scratch.FileCount() == 0; }));
    CHECK(launcher.Finish().status == 128 + signal);
}

TEST_CASE("the job passes its seeds", "[trace][plain]") {
    CHECK(Run({"cubegroup-launch", "--explore=8", "--shape", "200x300x40", "--merge", "3"}).status == 0);
    CHECK(Run({"cubegroup-launch", "--explore", "8", "--aic", "7", "--aiv", "8"}).status == 2);
}

}  // namespace
}  // namespace cubegroup::test
