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

/// Each clean in it is needed: one before a load drops an outdated copy, and one after a store is followed by a read.
Protocol RandomProtocol(std::mt19937& engine) {
    Protocol protocol{};
    int32_t latest[kLines] = {};
    int32_t cached[kCores][kLines];
    std::fill_n(&cached[0][0], kCores * kLines, -1);
    for (int32_t index = 0; index < std::ssize(protocol.steps); ++index) {
        Step& step = protocol.steps[index];
        const Step* previous = index > 0 && protocol.steps[index - 1].action == Step::Store ? &step - 1 : nullptr;
        const bool mustRead = previous != nullptr || index + 1 == std::ssize(protocol.steps);
        step.core = previous != nullptr ? (previous->core + 1 + static_cast<int>(engine() % 3)) % kCores
                                        : static_cast<int>(engine() % kCores);
        step.line = previous != nullptr ? previous->line : engine() % kLines;
        step.action = static_cast<Step::Action>(mustRead ? 2 + engine() % 2 : engine() % 4);
        step.order = static_cast<Step::Order>(engine() % 4);
        int32_t& copy = cached[step.core][step.line];
        const bool isScalar = step.action == Step::Store || step.action == Step::Load;
        step.cleansBefore = isScalar && copy >= 0 && copy != latest[step.line];
        step.cleansAfter = step.action == Step::Store;
        step.value = latest[step.line] = step.action <= Step::CopyOut ? index + 1 : latest[step.line];
        copy = isScalar ? (step.action == Step::Load ? step.value : -1) : copy;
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
        Duplicate(Ub(), step.value, 16);
        DataCopy(TensorAt<int32_t>(line), Ub(), 16);
    } else if (step.action == Step::Load) {
        ascendc_assert(*line == step.value);
    } else {
        DataCopy(Ub(), TensorAt<int32_t>(line), 16);
        ascendc_assert(Ub().GetValue(0) == step.value);
    }
    if (step.cleansAfter) {
        CleanLine(line);
    }
}

void Follow(GM_ADDR gm, Protocol protocol) {
    for (size_t index = 0; ASCEND_IS_AIV && index < std::size(protocol.steps); ++index) {
        const Step& step = protocol.steps[index];
        const int next = protocol.steps[(index + 1) % std::size(protocol.steps)].core;
        int32_t* flag = Words(gm, 8 + index);
        if (IsAiv(step.core)) {
            Act(gm, step);
        }
        if (step.order == Step::All) {
            SyncAll();
        } else if (step.order == Step::Flag) {
            CrossCoreSetFlag<0, PIPE_MTE3>(2);
            CrossCoreWaitFlag(2);
        } else if (IsAiv(step.core) && next != step.core) {
            step.order == Step::Signal ? IBSet(TensorAt<int32_t>(flag), Ub(), 0, 0) : WriteGmByPassDCache(flag, 1);
        } else if (IsAiv(next) && next != step.core) {
            if (step.order == Step::Signal) {
                IBWait(TensorAt<int32_t>(flag), Ub(), 0, 0);
            }
            while (step.order == Step::Poll && *flag == 0) {
                CleanLine(flag);
            }
        }
    }
}

TEST_CASE("random correct protocols are silent, and each is caught with one clean removed", "[check]") {
    Device device = MakeDevice(1, kCores);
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
