#include "support/catch.h"
#include "support/twins.h"

namespace cubegroup::test {
namespace {

constexpr int kOrderedAivs = 6;
constexpr int kOrderedRounds = 5;

/// In its turn, each AIV puts its index at the end of a list in GM, whose first element is its length.
void AppendInTurn(int32_t* workspace, int32_t* list) {
    if ASCEND_IS_AIC {
        return;
    }
    const AscendC::LocalTensor<int32_t> room(AscendC::TPosition::VECCALC, 0, 128);
    const AscendC::LocalTensor<int32_t> copy(AscendC::TPosition::VECCALC, 512, 64);
    AscendC::InitDetermineComputeWorkspace(TensorAt<int32_t>(workspace), room);
    for (int round = 0; round < kOrderedRounds; ++round) {
        AscendC::WaitPreBlock(TensorAt<int32_t>(workspace), room);
        AscendC::DataCopy(copy, TensorAt<int32_t>(list), 64);
        AscendC::PipeBarrier<PIPE_ALL>();
        copy(static_cast<uint32_t>(++copy(0))) = static_cast<int32_t>(AscendC::GetBlockIdx());
        AscendC::PipeBarrier<PIPE_ALL>();
        AscendC::DataCopy(TensorAt<int32_t>(list), copy, 64);
        AscendC::NotifyNextBlock(TensorAt<int32_t>(workspace), room);
    }
}

TEST_CASE("the AIVs take turns in order, whatever the workspace held", "[core]") {
    Device device = MakeDevice(kOrderedAivs / 2, kOrderedAivs);
    const auto workspace = device.Allocate<int32_t>(8 * kOrderedAivs);
    std::fill(workspace.begin(), workspace.end(), 1);
    std::vector<int32_t> expected{kOrderedAivs * kOrderedRounds};
    for (int turn = 0; turn < expected[0]; ++turn) {
        expected.push_back(turn % kOrderedAivs);
    }
    for (int launch = 0; launch < 3; ++launch) {
        const auto list = device.Allocate<int32_t>(64);
        std::fill(list.begin(), list.end(), 0);
        CHECK(device.Launch(AppendInTurn, workspace.data(), list.data()).warnings.empty());
        CHECK(std::vector(list.data(), list.data() + expected.size()) == expected);
    }
}

void TurnNeverPassed(GM_ADDR gm, bool faulty) {
    const AscendC::LocalTensor<int32_t> room(AscendC::TPosition::VECCALC, 0, 128);
    AscendC::InitDetermineComputeWorkspace(TensorAt<int32_t>(gm), room);
    AscendC::WaitPreBlock(TensorAt<int32_t>(gm), room);  // reported
    if (!faulty || AscendC::GetBlockIdx() != 2) {
        AscendC::NotifyNextBlock(TensorAt<int32_t>(gm), room);
    }
}

TEST_CASE("a turn that is never passed on is a deadlock", "[core]") {
    CheckTwins(TurnNeverPassed, {"deadlock", {"for a NotifyNextBlock of AIV 2"}});
}

}  // namespace
}  // namespace cubegroup::test
