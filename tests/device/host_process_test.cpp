#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <sstream>

#include "ipc/host_limits.h"
#include "support/catch.h"
#include "support/devices.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

constexpr const char* kHost = "cubegroup-test-host";

/// The cores of a host, once `count` of them have their names.
std::vector<ProcessInfo> CoresOf(const Process& host, long count) {
    std::vector<ProcessInfo> cores;
    REQUIRE(Eventually([&] {
        cores = ChildrenOf(host.Pid());
        return std::count_if(cores.begin(), cores.end(), [](auto& core) { return core.name.starts_with("ai"); }) ==
               count;
    }));
    return cores;
}

TEST_CASE("no core outlives kill -9 of the host, or Ctrl-C", "[device]") {
    const int signal = GENERATE(SIGKILL, SIGINT, SIGTERM);
    Process host({"CUBEGROUP_AIC=2", "CUBEGROUP_AIV=4", kHost, "poll"});
    const std::vector<ProcessInfo> cores = CoresOf(host, 6);
    kill(signal == SIGINT ? -host.Pid() : host.Pid(), signal);  // A terminal signals the whole process group.
    const Outcome outcome = host.Finish();
    CHECK(outcome.status == 128 + signal);
    CHECK(outcome.err.empty());
    CHECK(Eventually(
        [&] { return std::none_of(cores.begin(), cores.end(), [](auto& core) { return IsAlive(core.pid); }); }));
}

TEST_CASE("a kernel that prints to a closed pipe ends the program, as the host's own printing would", "[device]") {
    const Outcome outcome =
        Run({"bash", "-c", R"("$0" lines 1000000000000 | head -1; exit ${PIPESTATUS[0]})", ProgramPath(kHost)});
    CHECK(outcome.out == "line 0\n");
    CHECK(outcome.err.empty());
    CHECK(outcome.status == 128 + SIGPIPE);
}

TEST_CASE("lines that cannot be written are a warning with the cause", "[device]") {
    const Outcome full = Run({"bash", "-c", R"("$0" lines 100 > /dev/full)", ProgramPath(kHost)});
    CHECK(full.status == 0);
    CHECK_THAT(full.err, Says("AIV 0") && Says("No space left") && Says("100 times") && Says("[output-lost]"));
    const Outcome ignored =
        Run({"bash", "-c", R"(trap '' PIPE; "$0" lines 30000 | true; exit ${PIPESTATUS[0]})", ProgramPath(kHost)});
    CHECK(ignored.status == 0);
    CHECK_THAT(ignored.err, Says("Broken pipe") && Says("[output-lost]"));
}

TEST_CASE("memory that a core cannot get is a ResourceError, and no fault of the kernel", "[device]") {
    Device device = MakeDevice(1, 1);
    CHECK_THROWS_AS(device.Launch([] { throw ResourceError("no memory"); }), ResourceError);
    CHECK_NOTHROW(device.Launch([] {}));
}

TEST_CASE("the memory that is available leaves out what a cgroup already uses", "[device]") {
    const TemporaryFolder root;
    root.Write("proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 90 kB\nSwapFree: 10 kB\n");
    CHECK(detail::AvailableMemory(root / "") == 102400);

    root.Write("proc/self/cgroup", "0::/outer/inner\n");
    root.Write("sys/fs/cgroup/outer/inner/memory.max", "max\n");
    root.Write("sys/fs/cgroup/outer/memory.max", "50000\n");
    root.Write("sys/fs/cgroup/outer/memory.current", "45000\n");
    root.Write("sys/fs/cgroup/outer/memory.stat", "anon 30000\nfile 15000\ninactive_file 4000\nactive_file 1000\n");
    CHECK(detail::AvailableMemory(root / "") == 10000);

    root.Write("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n");
    root.Write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "70000\n");
    root.Write("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "60000\n");
    root.Write("sys/fs/cgroup/memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 2000\n");
    CHECK(detail::AvailableMemory(root / "") == 12000);
}

TEST_CASE("a polling loop gets one stall warning, and --timeout ends it with status 1", "[device]") {
    const Outcome outcome = Run({"CUBEGROUP_STALL_WARNING=0.1", "cubegroup-launch", "--aic", "1", "--aiv", "2",
                                 "--timeout", "1.5", "--", ProgramPath(kHost), "poll"});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Says("warning: no core has made progress for 0.1 s [stalled]") && Says("[timeout]") &&
                                Says("AIC 0 and AIV 0-1 are running at or after") && Says("host_scenarios.cpp:"));
    CHECK(outcome.err.find("[stalled]") == outcome.err.rfind("[stalled]"));
}

TEST_CASE("--stop-core holds a core until it is continued, and causes no report", "[device]") {
    Process job({"CUBEGROUP_STALL_WARNING=0.5", "cubegroup-launch", "--stop-core", "aiv7"});
    const std::vector<ProcessInfo> cores = CoresOf(job, 12);
    const pid_t held = std::find_if(cores.begin(), cores.end(), [](auto& core) { return core.name == "aiv7"; })->pid;
    REQUIRE(Eventually(
        [&] { return ReadFile("/proc/" + std::to_string(held) + "/stat").find(") T ") != std::string::npos; }));
    usleep(900'000);
    kill(held, SIGCONT);
    const Outcome outcome = job.Finish();
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, Says("gdb -p " + std::to_string(held)) && !Says("error") && !Says("warning"));
}

TEST_CASE("printed lines are whole, and come once and in order with the host's", "[device]") {
    const Outcome outcome = Run({kHost, "print"});
    std::vector<std::string> lines;
    std::map<std::string, int> counts;
    std::istringstream text(outcome.out);
    for (std::string line; std::getline(text, line);) {
        ++counts[lines.emplace_back(line)];
    }
    REQUIRE(lines.size() == 3 + 2 * 8 * 50);
    CHECK(std::vector{lines[0], lines[401], lines[802]} == std::vector<std::string>{"before", "after", "after"});
    CHECK(counts.size() == 2 + 8 * 50);
    CHECK(counts["aiv 5 line 49"] == 2);
}

TEST_CASE("an uncaught fault exits 1, and without -g says how to get lines", "[device]") {
    const Outcome outcome = Run({kHost, "assert"});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Says("Assertion") && Says("AIV 0 died of SIGABRT") && Says("compile with -g"));
    CHECK(outcome.err.find("[core-crashed]") == outcome.err.rfind("[core-crashed]"));
}

TEST_CASE("an ordinary user's failed fork says what to change, and the Device recovers", "[device]") {
    const Outcome outcome = Run({kHost, "no-forks"});
    CHECK_THAT(outcome.out, Says("ulimit -u") && Says("recovered"));
}

// AddressSanitizer reserves terabytes of address space.
TEST_CASE("under an address-space limit GM shrinks, or the error says what to change", "[device][unsanitized]") {
    const auto underLimit = [](const std::string& limit) {
        return Run({"sh", "-c", "ulimit " + limit + " && exec \"$0\" counts", ProgramPath(kHost)});
    };
    CHECK(underLimit("-v 500000").out == "24 + 48\n");
    CHECK_THAT(underLimit("-v 60000").err, Says("raise `ulimit -v`"));
    CHECK_THAT(underLimit("-f 100").err, Says("raise `ulimit -f`"));
}

TEST_CASE("a kernel from a library loaded after the cores started runs", "[device]") {
    CHECK(Run({kHost, "dlopen", ProgramPath("../lib/libcubegroup-test-plugin.so")}).out == "from the plug-in\n");
}

TEST_CASE("a launch runs no fork handler, and its time-out fires while another thread has the streams", "[device]") {
    const Outcome outcome = Run({kHost, "held-locks"});
    CHECK(outcome.out == "timeout\n");
    CHECK_THAT(outcome.err, Says("[timeout]"));
}

TEST_CASE("cores start while another thread keeps taking the C library's locks", "[device][unsanitized]") {
    const Outcome outcome = Run({kHost, "busy-locks", ProgramPath("../lib/libcubegroup-test-plugin.so")});
    CHECK(outcome.out == "none\nnone\nnone\nnone\nnone\n");
    CHECK(outcome.err.empty());
}

TEST_CASE("several programs run at once", "[device]") {
    Process first({"cubegroup-launch", "--repeat", "30", "--fill", "random"});
    Process faulty({kHost, "assert"});
    Process second({"cubegroup-launch", "--repeat", "30", "--dtype", "int8"});
    CHECK(first.Finish().status == 0);
    CHECK(faulty.Finish().status == 1);
    CHECK(second.Finish().status == 0);
}

}  // namespace
}  // namespace cubegroup::test
