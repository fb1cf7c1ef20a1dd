// A kernel that writes seeded junk over its own Device's shared state. The host must live, and serve the next launch.
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "cubegroup/matmul/registration.h"
#include "device/control_block.h"
#include "support/catch.h"
#include "support/groups.h"
#include "support/programs.h"
#include "trace/trace_data.h"

namespace cubegroup::test {
namespace {

constexpr int kJunkAics = 2;
constexpr int kJunkAivs = 4;
constexpr int kJunkRounds = 8;
constexpr size_t kJunkBarrierOffset = 4096;

/// The starts of this process's mappings with that name.
std::set<uintptr_t> MappingsNamed(const std::string& name) {
    std::set<uintptr_t> starts;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        if (line.find(name) != std::string::npos) {
            starts.insert(std::stoull(line, nullptr, 16));
        }
    }
    return starts;
}

template <class T>
const T& NewMapping(const std::string& name, const std::set<uintptr_t>& earlier) {
    std::set<uintptr_t> starts = MappingsNamed(name);
    std::erase_if(starts, [&](uintptr_t start) { return earlier.contains(start); });
    REQUIRE(starts.size() == 1);
    return *reinterpret_cast<const T*>(*starts.begin());
}

template <class T>
detail::AddressRange FirstBytesOf(const T& object, size_t most = 4096) {
    return {&object, std::min(sizeof(T), most)};
}

/// What the launch uses. Most of the shared state is never touched, and junk there would test nothing.
std::vector<detail::AddressRange> PartsInUse(const detail::ControlBlock& control, const detail::TraceData& traces) {
    std::vector<detail::AddressRange> parts{FirstBytesOf(control.placement),
                                            FirstBytesOf(control.waits.sleepsOn),
                                            FirstBytesOf(control.waits.cpus),
                                            FirstBytesOf(control.waits.waiters.back()),
                                            FirstBytesOf(control.coresRunning),
                                            FirstBytesOf(control.output),
                                            FirstBytesOf(control.records, 8),
                                            FirstBytesOf(control.atomicLocks),
                                            FirstBytesOf(control.cubeService.bells, 128),
                                            FirstBytesOf(control.groups, 128),
                                            FirstBytesOf(control.groups.groups[0], 1024),
                                            FirstBytesOf(control.groups.servers, 1024),
                                            FirstBytesOf(control.sync, 64),
                                            FirstBytesOf(control.sync.state.everyAiv),
                                            FirstBytesOf(traces.aics[0])};
    const detail::FindingRooms rooms(reinterpret_cast<std::byte*>(const_cast<detail::ControlBlock*>(&control + 1)),
                                     false);
    for (int ordinal = 0; ordinal < kJunkAics + kJunkAivs; ++ordinal) {
        const auto slot = static_cast<size_t>(detail::NthSlot(ordinal, kJunkAics));
        const detail::CoreTrace& trace = traces.cores.at(slot);
        parts.insert(parts.end(), {FirstBytesOf(control.waits.waiters.at(slot)),
                                   FirstBytesOf(control.progress.at(slot), 8),
                                   FirstBytesOf(control.records.cores.at(slot), 768),
                                   FirstBytesOf(control.findings.at(slot)),
                                   FirstBytesOf(rooms.Of(static_cast<int>(slot)).front(), 256),
                                   FirstBytesOf(control.sync.state.flags.at(slot), 128),
                                   FirstBytesOf(control.cubeService.mailboxes.at(static_cast<size_t>(ordinal))),
                                   FirstBytesOf(trace.ended, 1024),
                                   {&trace.dropped, 1024}});
    }
    return parts;
}

enum class Junk : uint8_t { Random, Ones, Zeroes, SmallNumbers, FlippedBits, Count };
enum class AfterJunk : uint8_t { GoesOn, Returns, Crashes, Count };

struct JunkPlan {
    std::array<detail::AddressRange, 8> targets{};
    uint64_t seed = 0;
    Junk junk = Junk::Random;
    AfterJunk after = AfterJunk::GoesOn;
    int round = -1;  ///< In which AIV 0 writes it; kJunkRounds for when it has done all its work.
};

JunkPlan PlanJunk(uint64_t seed, const std::vector<detail::AddressRange>& parts) {
    std::mt19937_64 engine(seed);
    JunkPlan plan{.seed = seed,
                  .junk = static_cast<Junk>(engine() % static_cast<uint64_t>(Junk::Count)),
                  .after = static_cast<AfterJunk>(engine() % static_cast<uint64_t>(AfterJunk::Count)),
                  .round = engine() % 2 == 0 ? kJunkRounds : kJunkRounds / 2};
    for (detail::AddressRange& target : std::span(plan.targets).first(1 + engine() % plan.targets.size())) {
        target = parts[engine() % parts.size()];
        if (engine() % 2 == 0) {
            const size_t skipped = engine() % target.bytes;
            target = {static_cast<const std::byte*>(target.start) + skipped, 1 + engine() % (target.bytes - skipped)};
        }
    }
    return plan;
}

uint8_t JunkByte(Junk junk, const volatile uint8_t* place, uint64_t random) {
    switch (junk) {
        case Junk::Ones: return UINT8_MAX;
        case Junk::Zeroes: return 0;
        case Junk::SmallNumbers: return reinterpret_cast<uintptr_t>(place) % 4 == 0 ? random % 4 : 0;
        case Junk::FlippedBits: return static_cast<uint8_t>(*place ^ (random % 16 == 0 ? 1U << (random >> 61) : 0));
        case Junk::Random:
        case Junk::Count: break;
    }
    return static_cast<uint8_t>(random);
}

/// Returns whether the core goes on.
bool WriteJunkIfDue(const JunkPlan& plan, int round) {
    if (Self() != 0 || round != plan.round) {
        return true;
    }
    usleep(500);  // The others are then asleep in their waits.
    std::mt19937_64 engine(plan.seed);
    for (const detail::AddressRange& target : plan.targets) {
        auto* bytes = static_cast<volatile uint8_t*>(const_cast<void*>(target.start));
        for (size_t index = 0; index < target.bytes; ++index) {
            bytes[index] = JunkByte(plan.junk, bytes + index, engine());
        }
    }
    if (plan.after == AfterJunk::Crashes) {
        std::abort();
    }
    return plan.after == AfterJunk::GoesOn;
}

/// Has its cores wait in every way that the host can explain.
void WaitInManyWays(GM_ADDR gm, JunkPlan plan) {
    Handle handle = MakeGroup(gm);
    if ASCEND_IS_AIC {
        return;
    }
    detail::gCheckPolicy.enabled.set(static_cast<size_t>(detail::CheckedRule::ScratchSize));
    detail::Flag(detail::CheckedRule::ScratchSize, "leaves a finding to write over");
    AscendC::GroupBarrier<AscendC::PipeMode::MTE3_MODE> barrier(gm + kJunkBarrierOffset, kJunkAivs, kJunkAivs);
    handle.AssignQueue(Self());
    for (int round = 0; round < kJunkRounds; ++round) {
        if (!WriteJunkIfDue(plan, round)) {
            return;
        }
        const uint16_t posted = Post(handle);
        if (Self() == 1) {
            handle.Wait(posted);
        }
        barrier.Arrive(Self());
        if (Self() == 2) {
            barrier.Wait(Self());
        }
        AscendC::CrossCoreSetFlag<0, PIPE_MTE3>(1);
        if (Self() != 3) {
            AscendC::CrossCoreWaitFlag(1);
        }
        AscendC::SyncAll();
        if (Self() != 2) {
            barrier.Wait(Self());
        }
    }
    Quit(handle);
    WriteJunkIfDue(plan, kJunkRounds);
}

TEST_CASE("junk over a Device's shared state never harms the host or the next launch", "[device]") {
    const TemporaryFolder folder;
    const std::set<uintptr_t> earlier = MappingsNamed("cubegroup-");
    std::set<std::string> rules;
    {
        Device device = MakeDevice(kJunkAics, kJunkAivs, {.traceFile = folder / "trace.json", .statistics = true});
        const auto gm = device.Allocate<uint8_t>(kTwinBytes);
        std::vector<detail::AddressRange> parts =
            PartsInUse(NewMapping<detail::ControlBlock>("cubegroup-control", earlier),
                       NewMapping<detail::TraceData>("cubegroup-traces", earlier));
        parts.push_back({gm.data() + kJunkBarrierOffset, 512});
        for (int seed = 0; seed < Runs(100, 1500); ++seed) {
            INFO("seed " << seed);
            try {
                gm.Zero();
                device.Launch(WaitInManyWays, gm.gm(), PlanJunk(static_cast<uint64_t>(seed), parts));
                rules.insert("none");
            } catch (const KernelFault& fault) {
                rules.insert(fault.GetReport().rule);
            }
            REQUIRE_NOTHROW(device.GetStatistics());
            gm.Zero();
            const LaunchSummary next = device.Launch(WaitInManyWays, gm.gm(), JunkPlan{});
            REQUIRE(next.validMessages == kJunkRounds * kJunkAivs);
            REQUIRE(next.warnings.size() == 1);
            REQUIRE_NOTHROW(device.Launch([] { const detail::MatmulSession session(false, {}); }));
        }
    }
    for (const char* rule : {"none", "corrupted-state", "core-crashed"}) {
        INFO(rule);
        CHECK(rules.contains(rule));
    }
    CHECK_FALSE(rules.contains("timeout"));
    CHECK(nlohmann::json::accept(ReadFile(folder / "trace.json")));
}

}  // namespace
}  // namespace cubegroup::test
