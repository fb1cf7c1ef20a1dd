#include <unistd.h>

#include <csignal>
#include <map>
#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/groups.h"
#include "support/programs.h"

namespace cubegroup::test {
namespace {

using Json = nlohmann::json;

std::vector<Json> Events(const std::string& path, const std::string& phase, const std::string& nameStart = "") {
    std::vector<Json> events;
    const Json trace = Json::parse(ReadFile(path));
    for (const Json& event : trace["traceEvents"]) {
        if (event["ph"] == phase && event["name"].get<std::string>().starts_with(nameStart)) {
            events.push_back(event);
        }
    }
    return events;
}

/// Queue 0 merges queue 1, for six rounds, and queue 2 is late with each of its own.
void MergeAndLag(GM_ADDR workspace) {
    AscendC::SyncAll<false>();  // So that no queue is late because its core is slow to start.
    Handle handle = MakeGroup(workspace);
    if ASCEND_IS_AIV {
        handle.AssignQueue(Self());
        for (int round = 0; round < 6; ++round) {
            usleep(Self() == 2 ? 20'000 : 0);
            if (Self() == 1) {
                PostFake(handle);
            } else {
                Post(handle, Self() == 0 ? 1 : 0);
            }
        }
        Quit(handle);
    }
}

TEST_CASE("a trace has vector calls, flags and a queue's calls, with their pipes", "[trace]") {
    const TemporaryFolder folder;
    const std::string path = folder / "trace.json";
    MakeDevice(1, 1, {.traceFile = path}).Launch([] {
        AscendC::TPipe pipe;
        AscendC::TQue<AscendC::TPosition::VECOUT, 1> queue;
        pipe.InitBuffer(queue, 1, 256);
        const auto tensor = queue.AllocTensor<float>();
        AscendC::Duplicate(tensor, 1.0F, 64);
        queue.EnQue(tensor);
        queue.DeQue<float>();
    });
    for (const auto& [name, pipe] : {std::pair{"Duplicate", "V"}, {"EnQue V_MTE3", "V"}, {"DeQue V_MTE3", "MTE3"}}) {
        const std::vector<Json> spans = Events(path, "X", name);
        REQUIRE(spans.size() == 1);
        CHECK(spans[0]["args"]["pipe"] == pipe);
        CHECK(spans[0]["args"]["file"] == "trace_test.cpp");
    }
}

TEST_CASE("a trace has tracks, an arrow for each message and depths, and statistics count the same", "[trace]") {
    const TemporaryFolder folder;
    const std::string path = folder / "trace.json";
    Statistics statistics;
    {
        Device device = MakeDevice(1, 3, {.traceFile = path, .statistics = true});
        const auto workspace = device.Allocate<uint8_t>(GroupAreaBytes(1, 3));
        device.Launch(MergeAndLag, workspace.gm());
        statistics = device.GetStatistics();
    }
    CHECK(Events(path, "M", "thread_name").back()["args"]["name"] == "AIV 2");
    CHECK(Events(path, "X", "callback").size() == 12);
    CHECK(Events(path, "X", "free merged").size() == 6);
    CHECK(Events(path, "X", "post FAKE").at(0)["args"]["file"] == "trace_test.cpp");
    std::map<std::string, double> posted;
    for (const Json& start : Events(path, "s")) {
        posted[start["id"]] = start["ts"];
    }
    CHECK(posted.size() == 18);
    for (const Json& finish : Events(path, "f")) {
        REQUIRE(posted.at(finish["id"]) <= finish["ts"]);
        posted.erase(finish["id"].get<std::string>());
    }
    CHECK(posted.empty());
    CHECK(Events(path, "C", "group 1 queue 0").size() == 12);
    for (const Json& counter : Events(path, "C")) {
        REQUIRE(counter["args"]["depth"] <= 4);
    }

    REQUIRE(statistics.queues.size() == 3);
    for (const QueueStatistics& queue : statistics.queues) {
        CHECK((queue.messages == 6 && queue.id.group == 1 && queue.p50Seconds > 0 &&
               queue.p50Seconds <= queue.p99Seconds));
    }
    CHECK(statistics.aics.at(0).longestAwaited.value_or(QueueId{}).queue == 2);
    CHECK(statistics.mergeRatio == 1.5);
    CHECK_FALSE(statistics.aotHitRate);
    CHECK_THROWS_WITH(MakeDevice(1, 1).GetStatistics(), Says("statistics"));
    CHECK_THROWS_WITH(MakeDevice(1, 1, {.traceFile = folder / "absent/trace.json"}), Says("cannot write the trace"));
}

TEST_CASE("a trace is whole after a deadlock and after a crash, and a user's text stays text", "[trace]") {
    const TemporaryFolder folder;
    const std::string path = folder / "trace.json";
    Device device = MakeDevice(1, 1, {.traceFile = path});
    FaultOf([&] { device.Launch([] { AscendC::CrossCoreWaitFlag(5, {{}, "dir/a\"b\\c\n</script>\xff.asc", 7}); }); });
    const std::vector<Json> waits = Events(path, "X", "wait for flag 5 (unfinished)");
    REQUIRE(waits.size() == 2);
    CHECK(waits[0]["args"]["file"] == "script>\xef\xbf\xbd.asc");
    CHECK_THAT(Events(path, "i", "deadlock").at(0)["args"]["text"].get<std::string>(), Says("a\"b\\c\n</script>"));

    FaultOf([&] { device.Launch([] { std::abort(); }); });
    CHECK(Events(path, "i", "core-crashed").size() == 1);
    CHECK_FALSE(Events(path, "X", "launch 2 (unfinished)").empty());
}

TEST_CASE("each span is in the trace or counted as dropped", "[trace][plain]") {
    constexpr size_t kCopies = 60'000;
    const TemporaryFolder folder;
    {
        Device device = MakeDevice(1, 1, {.traceFile = folder / "trace.json"});
        const auto gm = device.Allocate<uint8_t>(32);
        device.Launch(
            [](GM_ADDR start) {
                const AscendC::LocalTensor<uint8_t> ub(AscendC::TPosition::VECCALC, 0, 32);
                for (size_t copy = 0; copy < kCopies; ++copy) {
                    AscendC::DataCopy(ub, TensorAt<uint8_t>(start), 32);
                }
            },
            gm.gm());
    }
    const std::string text = ReadFile(folder / "trace.json");
    size_t spans = 0;
    for (size_t at = 0; (at = text.find(R"("ph":"X")", at + 1)) != std::string::npos;) {
        ++spans;
    }
    CHECK(spans + std::stoul(text.substr(text.rfind(':') + 1)) == kCopies + 2);
}

TEST_CASE("the job's trace and statistics, and a program's trace after Ctrl-C", "[trace][plain]") {
    const TemporaryFolder folder;
    const std::string path = folder / "trace.json";
    const Json stats = Json::parse(Run({"cubegroup-launch", "--stats", "--json", "--trace", path}).out)["stats"];
    CHECK((stats["aot_hit_rate"] == 1 && stats["merge_ratio"] == 1 && stats["aics"].size() == 2));
    CHECK(Events(path, "X", "matmul 128x256x128 AOT").size() == 8);
    CHECK_THAT(Run({"cubegroup-launch", "--stats", "--", ProgramPath("example-merging")}).err,
               Says("merge ratio: 4.00"));

    Process spinning({"CUBEGROUP_TRACE=" + path, "cubegroup-test-schedules", "spin", "faulty"});
    REQUIRE(Eventually([&] { return !spinning.Out().empty(); }));
    kill(spinning.Pid(), SIGINT);
    CHECK(spinning.Finish().status == 128 + SIGINT);
    CHECK(Events(path, "X", "launch 1 (unfinished)").size() == 1);
}

}  // namespace
}  // namespace cubegroup::test
