// Random protocols in which cores pass lines around. A model of the caches says which cleans each one needs.
#include <random>

#include "check/kernel_tools.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

constexpr int kCores = 4;
constexpr int kLines = 3;

/// In each step one core acts, and then a synchronisation orders it before the next step's core.
struct Step {
    enum Action : uint8_t { Store, CopyOut, Load, CopyIn };
    enum Order : uint8_t { All, Flag, Signal, Poll };

    int core;
    size_t line;
    Action action;
    Order order;
    bool cleansBefore;
    bool cleansAfter;
    int32_t value;  ///< Written, or expected.
};

struct Protocol {
    Step steps[24];
};

/// A store is followed by another core's read of its line, and the last step is a read.
Step RandomStep(std::mt19937& engine, const Step* store, bool isLast) {
    Step step{};
    step.core = static_cast<int>(engine() % kCores);
    step.line = engine() % kLines;
    if (store != nullptr) {
        step.core = (store->core + 1 + static_cast<int>(engine() % (kCores - 1))) % kCores;
        step.line = store->line;
    }
    step.action = static_cast<Step::Action>(store != nullptr || isLast ? 2 + engine() % 2 : engine() % 4);
    step.order = static_cast<Step::Order>(engine() % 4);
    return step;
}

/// Each clean in it is needed: one before a load drops an outdated copy, and one after a store is followed by a read.
Protocol RandomProtocol(std::mt19937& engine) {
    constexpr int32_t kNotCached = -1;
    Protocol protocol{};
    int32_t latest[kLines] = {};
    int32_t cached[kCores][kLines];
    std::fill_n(&cached[0][0], kCores * kLines, kNotCached);
    const Step* store = nullptr;
    for (int32_t index = 0; index < std::ssize(protocol.steps); ++index) {
        Step& step = protocol.steps[index];
        step = RandomStep(engine, store, index + 1 == std::ssize(protocol.steps));
        store = step.action == Step::Store ? &step : nullptr;
        int32_t& copy = cached[step.core][step.line];
        const bool isScalar = step.action == Step::Store || step.action == Step::Load;
        step.cleansBefore = isScalar && copy != kNotCached && copy != latest[step.line];
        step.cleansAfter = step.action == Step::Store;
        if (step.action <= Step::CopyOut) {
            latest[step.line] = index + 1;
        }
        step.value = latest[step.line];
        if (isScalar) {
            copy = step.action == Step::Load ? step.value : kNotCached;
        }
    }
    return protocol;
}

void Act(GM_ADDR gm, const Step& step) {
    int32_t* line = Words(gm, step.line);
    if (step.cleansBefore) {
        CleanLine(line);
    }
    if (step.action == Step::Store) {
        *line = step.value;
    } else if (step.action == Step::CopyOut) {
        DataCopy(TensorAt<int32_t>(line), UbHolding(step.value), 16);
    } else if (step.action == Step::Load) {
        ascendc_assert(*line == step.value);
    } else {
        DataCopy(Ub(), TensorAt<int32_t>(line), 16);
        Order<HardEvent::MTE2_S>();
        ascendc_assert(Ub().GetValue(0) == step.value);
    }
    if (step.cleansAfter) {
        CleanLine(line);
    }
    PipeBarrier<PIPE_ALL>();
}

void Signal(const Step& step, int32_t* flag) {
    if (step.order == Step::Signal) {
        IBSet(TensorAt<int32_t>(flag), Ub(), 0, 0);
    } else {
        WriteGmByPassDCache(flag, 1);
    }
}

void Await(const Step& step, int32_t* flag) {
    if (step.order == Step::Signal) {
        IBWait(TensorAt<int32_t>(flag), Ub(), 0, 0);
        return;
    }
    while (*flag == 0) {
        CleanLine(flag);
    }
}

void Follow(GM_ADDR gm, Protocol protocol) {
    for (size_t index = 0; ASCEND_IS_AIV && index < std::size(protocol.steps); ++index) {
        const Step& step = protocol.steps[index];
        const int next = protocol.steps[(index + 1) % std::size(protocol.steps)].core;
        if (IsAiv(step.core)) {
            Act(gm, step);
        }
        if (step.order == Step::All) {
            SyncAll();
        } else if (step.order == Step::Flag) {
            CrossCoreSetFlag<0, PIPE_MTE3>(2);
            CrossCoreWaitFlag(2);
        } else if (IsAiv(step.core) && next != step.core) {
            Signal(step, Words(gm, 8 + index));
        } else if (IsAiv(next) && next != step.core) {
            Await(step, Words(gm, 8 + index));
        }
    }
}

TEST_CASE("random correct protocols are silent, and each is caught with one clean removed", "[check]") {
    Device device = MakeDevice(1, kCores, {.fatalWarnings = true});
    const auto run = [&device](const Protocol& protocol) {
        const auto gm = device.Allocate<uint8_t>(4096);
        device.Launch(Follow, gm.gm(), protocol);
    };
    for (int seed = 0; seed < Runs(40, 1000); ++seed) {
        INFO("seed " << seed);
        std::mt19937 engine(static_cast<uint32_t>(seed));
        Protocol protocol = RandomProtocol(engine);
        REQUIRE_NOTHROW(run(protocol));

        std::vector<bool*> cleans;
        for (Step& step : protocol.steps) {
            for (bool* clean : {&step.cleansBefore, &step.cleansAfter}) {
                cleans.insert(cleans.end(), *clean ? 1 : 0, clean);
            }
        }
        if (!cleans.empty()) {
            *cleans[engine() % cleans.size()] = false;
            const Report report = FaultOf([&] { run(protocol); });
            INFO(ToString(report));
            REQUIRE(
                (report.rule == "stale-read" || report.rule == "uncleaned-write" || report.rule == "line-conflict"));
        }
    }
}

}  // namespace
}  // namespace cubegroup::test
