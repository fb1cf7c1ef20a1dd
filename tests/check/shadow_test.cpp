// The shadow's sets of bytes, against a model that keeps each byte by itself.
#include <sched.h>

#include <bitset>
#include <random>

#include "check/gm_written.h"
#include "check/kernel_tools.h"
#include "check/unseen_counter.h"
#include "device/device_core.h"

namespace cubegroup::test {
namespace {

using namespace AscendC;

constexpr size_t kAreaBytes = 3 * 4096;
using Bytes = std::bitset<kAreaBytes>;

/// Rows of GM. There are more than 64 bytes of them, so a write cannot pass for a flag.
struct Rows {
    uint32_t start;
    uint32_t bytes;
    uint32_t gap;
    uint16_t count;

    static Rows Random(std::mt19937& engine) {
        const auto upTo = [&engine](size_t most) { return static_cast<uint32_t>(engine() % (most + 1)); };
        Rows rows{0, 1 + upTo(engine() % 3 == 0 ? 400 : 12), upTo(engine() % 2 == 0 ? 3 : 100), 0};
        if (engine() % 3 == 0) {
            rows.gap = 128 - rows.bytes % 64;
        }
        rows.count = static_cast<uint16_t>(64 / rows.bytes + 1 + upTo(4));
        rows.start = upTo(kAreaBytes - rows.count * (rows.bytes + rows.gap));
        return rows;
    }

    Bytes Covered() const {
        Bytes covered;
        for (size_t byte = 0; byte < size_t{count} * bytes; ++byte) {
            covered.set(start + byte / bytes * (bytes + gap) + byte % bytes);
        }
        return covered;
    }

    void Write(GM_ADDR gm) const {
        const auto values = OwnValues().ReinterpretCast<uint8_t>();
        DataCopyPad(TensorAt<uint8_t>(gm + start), values, DataCopyExtParams{count, bytes, 0, gap, 0});
    }

    void Read(GM_ADDR gm) const {
        const auto target = Ub().ReinterpretCast<uint8_t>();
        DataCopyPad(target, TensorAt<uint8_t>(gm + start), DataCopyExtParams{count, bytes, gap, 0, 0}, {});
    }
};

struct Move {
    Rows rows;
    int core;
    bool writes;
};

struct Script {
    Move moves[40];
    int length;
};

void Play(GM_ADDR gm, Script script, UnseenCounter::Handle turn) {
    for (int index = 0; index < script.length; ++index) {
        const Move& move = script.moves[index];
        if (!IsAiv(move.core)) {
            continue;
        }
        while (*turn.value != index) {
            sched_yield();
        }
        if (move.writes) {
            move.rows.Write(gm);
        } else {
            move.rows.Read(gm);
        }
        PipeBarrier<PIPE_ALL>();
        ++*turn.value;
    }
}

/// Moves of two cores in no order, of which only the last races with any.
Script RandomScript(std::mt19937& engine) {
    Script script{};
    Bytes used[2];
    Bytes written[2];
    while (script.length < std::ssize(script.moves)) {
        const Move move{Rows::Random(engine), static_cast<int>(engine() % 2), engine() % 2 == 0};
        const Bytes covered = move.rows.Covered();
        const size_t shared = (covered & (move.writes ? used : written)[1 - move.core]).count();
        const bool isLast = script.length + 1 == std::ssize(script.moves);
        // A race on a few bytes is the hardest to find.
        if (isLast ? shared > 0 && shared < 8 : shared == 0) {
            script.moves[script.length++] = move;
            used[move.core] |= covered;
            written[move.core] |= move.writes ? covered : Bytes();
        }
    }
    return script;
}

TEST_CASE("random rows race exactly when they share a byte", "[check]") {
    const UnseenCounter turn;
    Device device = MakeDevice(1, 2);
    const auto gm = device.Allocate<uint8_t>(kAreaBytes);
    const auto play = [&](Script script, int length) {
        script.length = length;
        *turn.Get() = 0;
        device.Launch(Play, gm.gm(), script, turn.Share());
    };
    for (int seed = 0; seed < Runs(25, 1000); ++seed) {
        INFO("seed " << seed);
        std::mt19937 engine(static_cast<uint32_t>(seed));
        const Script script = RandomScript(engine);
        REQUIRE_NOTHROW(play(script, script.length - 1));
        REQUIRE(FaultOf([&] { play(script, script.length); }).rule == "data-race");
    }
}

/// One AIC and one AIV, with memory as aclrtMalloc gives it.
class AclDevice {
public:
    GM_ADDR Allocate() { return reinterpret_cast<GM_ADDR>(device_.Memory()->Allocate(kAreaBytes, true)); }

    template <class... Args>
    std::vector<Report> WarningsOf(void (*kernel)(Args...), Args... args) {
        const auto launch = [this](const detail::KernelCall& call) { return device_.Launch(call, {1, 1, 1, 1}); };
        return detail::WithKernelCall(launch, {}, kernel, args...).warnings;
    }

private:
    detail::DeviceCore device_{{.aic = 1, .aiv = 1, .timeoutSeconds = 120, .printReports = false}};
};

void WriteRows(GM_ADDR gm, Rows rows) {
    if ASCEND_IS_AIV {
        rows.Write(gm);
    }
}

void ListUnwritten(GM_ADDR gm, uint32_t start, GM_ADDR list) {
    if ASCEND_IS_AIV {
        const auto* first = reinterpret_cast<const std::byte*>(gm + start);
        detail::FindUnwrittenGm(first, kAreaBytes - start, detail::PastCache(list));
    }
}

TEST_CASE("the bytes that no one has written are known across launches", "[check]") {
    AclDevice device;
    std::mt19937 engine(1);
    GM_ADDR gm = device.Allocate();
    GM_ADDR list = device.Allocate();
    Bytes written;
    for (int step = 0; step < 40; ++step) {
        const Rows rows = Rows::Random(engine);
        written |= rows.Covered();
        REQUIRE(device.WarningsOf(WriteRows, gm, rows).empty());
        const auto start = static_cast<uint32_t>(engine() % 200);
        device.WarningsOf(ListUnwritten, gm, start, list);
        size_t firstWrong = start;
        while (firstWrong < kAreaBytes && list[firstWrong - start] == (written[firstWrong] ? 0 : 0xff)) {
            ++firstWrong;
        }
        INFO("step " << step);
        REQUIRE(firstWrong == kAreaBytes);
    }
}

/// Each core takes in 4 KB of `gm`, and none of it reaches GM but through the matmul.
void TakeIn(GM_ADDR gm, GM_ADDR product) {
    if ASCEND_IS_AIV {
        DataCopy(Ub(), TensorAt<int32_t>(gm), 1024);
        return;
    }
    DataCopy(LocalTensor<int32_t>(TPosition::A1, 0, 1024), TensorAt<int32_t>(gm), 1024);  // reported
    using Float = MatmulType<TPosition::GM, CubeFormat::ND, float>;
    TCubeTiling tiling = PlanTiling({.shape = {64, 16, 16}, .target = {.input = ElementType::Float}});
    tiling.baseM = 16;
    MatmulImpl<Float, Float, Float> mm;
    mm.Init(&tiling);
    mm.SetTensorA(TensorAt<float>(gm));
    mm.SetTensorB(TensorAt<float>(gm));
    while (mm.Iterate()) {  // reported
        mm.GetTensorC(TensorAt<float>(product));
    }
}

TEST_CASE("padding rows that no one wrote are no fault, and a matrix with nothing written is", "[check]") {
    AclDevice device;
    GM_ADDR gm = device.Allocate();
    GM_ADDR product = device.Allocate();
    const std::vector<Report> warnings = device.WarningsOf(TakeIn, gm, product);
    CHECK(warnings.size() == 2);
    for (const Report& warning : warnings) {
        CHECK(warning.rule == "uninitialized-read");
        CHECK_THAT(SourceAt(warning.location), Says("// reported"));
    }
    device.WarningsOf(WriteRows, gm, Rows{0, 1024, 0, 1});
    CHECK(device.WarningsOf(TakeIn, gm, product).empty());
}

}  // namespace
}  // namespace cubegroup::test
