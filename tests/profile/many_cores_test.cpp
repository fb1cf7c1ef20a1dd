// What cores share, and how time passes between them.
#include "lib/matmul_intf.h"
#include "matmul/reference.h"
#include "profile/profiled.h"
#include "support/groups.h"

namespace cubegroup::test {
namespace {

constexpr uint32_t kReadBytes = 65536;
constexpr uint32_t kReads = 16;
constexpr size_t kBytesOfReader = size_t{kReads} * kReadBytes;

struct ReadPlan {
    int readers;
    size_t bytesBetweenReaders;
    bool bypassesL2 = false;
};

void ReadGm(uint8_t* data, ReadPlan plan) {
    if (g_coreType == AscendC::AIC || AscendC::GetBlockIdx() >= plan.readers) {
        return;
    }
    AscendC::GlobalTensor<uint8_t> source = TensorAt<uint8_t>(data + Self() * plan.bytesBetweenReaders);
    if (plan.bypassesL2) {
        source.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
    }
    const AscendC::LocalTensor<uint8_t> target(AscendC::TPosition::VECIN, 0, kReadBytes);
    for (uint32_t read = 0; read < kReads; ++read) {
        AscendC::DataCopy(target, source[read * kReadBytes], kReadBytes);
    }
}

TEST_CASE("cores share HBM, and L2 spares it", "[profile]") {
    constexpr int kReaders = 24;
    ProfiledDevice device(1, kReaders);
    const Buffer<uint8_t> data = device->Allocate<uint8_t>(kReaders * kBytesOfReader);
    const auto profile = [&](ReadPlan plan) { return device.Profile(ReadGm, data.data(), plan); };
    const ProfileJson apart = profile({kReaders, kBytesOfReader});
    const ProfileJson same = profile({kReaders, 0});
    CHECK(apart.at("gm").at("hbm_read_bytes") == kReaders * kBytesOfReader);
    CHECK(same.at("gm").at("hbm_read_bytes") == kBytesOfReader);
    CHECK(profile({kReaders, 0, true}).at("gm").at("hbm_read_bytes") == kReaders * kBytesOfReader);
    // HBM's peak is 1.8 TB/s.
    CHECK(EstimateOf(apart) > kReaders * kBytesOfReader / 1.8e6);
    CHECK(EstimateOf(same) < EstimateOf(apart));
    CHECK(EstimateOf(profile({1, 0})) < EstimateOf(apart));
}

/// In a kernel: keeps S busy.
void SpendScalarTime(uint32_t accesses) {
    const auto store = g_coreType == AscendC::AIC ? AscendC::TPosition::A1 : AscendC::TPosition::VECCALC;
    const AscendC::LocalTensor<int32_t> tensor(store, 0, 8);
    for (uint32_t access = 0; access < accesses; ++access) {
        tensor.SetValue(0, 1);
    }
}

enum class Handover { None, SyncAll, Flag, Barrier, BlockSignal };

/// AIV 0 works and then AIV 1 does, twice over.
void TakeTurns(Handover handover, int32_t* workspace) {
    if ASCEND_IS_AIC {
        return;
    }
    const AscendC::LocalTensor<int32_t> staging(AscendC::TPosition::VECIN, 256, 64);
    AscendC::GroupBarrier<AscendC::PipeMode::MTE3_MODE> barrier(reinterpret_cast<uint8_t*>(workspace), 2, 2);
    for (int turn = 0; turn < 4; ++turn) {
        const bool works = Self() == turn % 2;
        SpendScalarTime(works ? 2000 : 0);
        if (handover == Handover::SyncAll) {
            AscendC::SyncAll();
        } else if (handover == Handover::Flag) {
            AscendC::CrossCoreSetFlag<0, PIPE_MTE3>(3);
            AscendC::CrossCoreWaitFlag(3);
        } else if (handover == Handover::Barrier) {
            barrier.Arrive(Self());
            barrier.Wait(Self());
        } else if (handover == Handover::BlockSignal && works) {
            AscendC::IBSet<false>(TensorAt<int32_t>(workspace), staging, turn % 2, 0);
        } else if (handover == Handover::BlockSignal) {
            AscendC::IBWait<false>(TensorAt<int32_t>(workspace), staging, turn % 2, 0);
        }
    }
}

TEST_CASE("each kind of wait carries time from one core to another", "[profile]") {
    ProfiledDevice device(1, 2);
    for (const Handover handover :
         {Handover::None, Handover::SyncAll, Handover::Flag, Handover::Barrier, Handover::BlockSignal}) {
        CAPTURE(handover);
        const Buffer<int32_t> workspace = device->Allocate<int32_t>(1024);
        const ProfileJson launch = device.Profile(TakeTurns, handover, workspace.data());
        const double turns = 2 * EstimateOf(launch) / BusyOf(launch, 1, "scalar");
        CHECK(std::floor(turns) == (handover == Handover::None ? 2 : 4));
        CHECK(launch.at("notes").empty());
    }
}

void ServeSlowly(CubeMsgBody* message, Handle& handle, bool faulty) {
    SpendScalarTime(500);
    ServeCorrectly(message, handle, faulty);
}

struct PostPlan {
    int merged = 0;
    uint32_t delayOfFirstQueue = 0;
    bool polls = false;
};

void PostSixEach(uint8_t* workspace, PostPlan plan) {
    Handle handle = MakeGroup(AscendC::KfcWorkspace(workspace), {.serve = ServeSlowly});
    if ASCEND_IS_AIC {
        return;
    }
    handle.AssignQueue(Self());
    for (int message = 0; message < 6; ++message) {
        SpendScalarTime(Self() == 0 ? plan.delayOfFirstQueue : 0);
        const uint16_t offset = Self() % (plan.merged + 1) == 0 ? Post(handle, plan.merged) : PostFake(handle);
        while (plan.polls && !handle.Wait<false>(offset)) {
        }
    }
    Quit(handle);
}

ProfileJson ProfileOfPosts(PostPlan plan, DeviceOptions options = {}) {
    ProfiledDevice device(1, 4, std::move(options));
    const Buffer<uint8_t> workspace = device->Allocate<uint8_t>(16384);
    return device.Profile(PostSixEach, workspace.data(), plan);
}

TEST_CASE("merging and the order of service show in the estimate", "[profile]") {
    const ProfileJson plain = ProfileOfPosts({});
    const ProfileJson merged = ProfileOfPosts({.merged = 3});
    CHECK(plain.at("servers").at(0).at("messages") == 24);
    CHECK(merged.at("queues").at(0).at("messages") == 6);
    CHECK(merged.at("queues").at(3).at("fake_messages") == 6);
    CHECK(EstimateOf(merged) < EstimateOf(plain) / 3);

    const ProfileJson late = ProfileOfPosts({.delayOfFirstQueue = 5000});
    CHECK(late.at("queues").at(0).at("held_up_us").get<double>() > EstimateOf(late) / 2);
    CHECK(late.at("queues").at(1).at("starved_us") == 0);
    CHECK_THAT(AdviceOf(late), Says("[service-order]"));
}

void PollForWord(uint32_t* word) {
    if ASCEND_IS_AIC {
        SpendScalarTime(100000);
        AscendC::WriteGmByPassDCache(word, uint32_t{1});
    } else if (Self() == 0) {
        while (AscendC::ReadGmByPassDCache(word) == 0) {
        }
    } else {
        const AscendC::LocalTensor<uint32_t> seen(AscendC::TPosition::VECIN, 0, 8);
        do {
            AscendC::DataCopy(seen, TensorAt<uint32_t>(word), 8);
            AscendC::PipeBarrier<PIPE_ALL>();
        } while (seen.GetValue(0) == 0);
    }
}

ProfileJson ProfileOfPolls(DeviceOptions options) {
    ProfiledDevice device(1, 2, std::move(options));
    const Buffer<uint32_t> word = device->Allocate<uint32_t>(8);
    return device.Profile(PollForWord, word.data());
}

TEST_CASE("a profile is the same on every schedule, even of a kernel that polls", "[profile]") {
    const PostPlan plan{.merged = 1, .polls = true};
    const ProfileJson posts = ProfileOfPosts(plan);
    const ProfileJson polls = ProfileOfPolls({});
    CHECK_THAT(posts.at("notes").dump(), Says("poll"));
    CHECK(PipeOf(polls, 2, "mte2").at("instructions") == 1);
    for (int seed = 1; seed <= Runs(4, 50); ++seed) {
        CAPTURE(seed);
        CHECK(ProfileOfPosts(plan, {.scheduleSeed = seed}).dump() == posts.dump());
        CHECK(ProfileOfPolls({.scheduleSeed = seed}).dump() == polls.dump());
    }
}

void MultiplyByTiling(half* a, half* b, float* c, TCubeTiling tiling, bool fromAiv) {
    AscendC::TPipe pipe;
    const auto multiply = [&](auto& mm) {
        mm.SetTensorA(TensorAt<half>(a));
        mm.SetTensorB(TensorAt<half>(b));
        mm.IterateAll(TensorAt<float>(c));
    };
    if (fromAiv) {
        AscendC::Matmul<InGm<half>, InGm<half>, InGm<float>> mm;
        REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
        multiply(mm);
    } else if (g_coreType == AscendC::AIC) {
        AscendC::MatmulImpl<InGm<half>, InGm<half>, InGm<float>> mm;
        mm.Init(&tiling);
        multiply(mm);
    }
}

TEST_CASE("a Matmul object costs what its tiling moves and multiplies", "[profile]") {
    constexpr int kSide = 256;
    constexpr int kBase = 64;
    constexpr int kBlocks = kSide / kBase;
    constexpr int kMatrixBytes = kSide * kSide * 2;
    ProfiledDevice device(1, 1);
    const Buffer<half> a = device->Allocate<half>(kSide * kSide);
    const Buffer<half> b = device->Allocate<half>(kSide * kSide);
    const Buffer<float> c = device->Allocate<float>(kSide * kSide);
    const auto profile = [&](int depth, bool fromAiv) {
        TCubeTiling t;
        t.M = t.N = t.Ka = t.Kb = t.singleCoreM = t.singleCoreN = t.singleCoreK = kSide;
        t.baseM = t.baseN = t.baseK = kBase;
        t.usedCoreNum = t.stepM = t.stepN = t.stepKa = t.stepKb = t.dbL0C = 1;
        t.dbL0A = t.dbL0B = 2;
        t.depthA1 = t.depthB1 = depth;
        return device.Profile(MultiplyByTiling, a.data(), b.data(), c.data(), t, fromAiv);
    };
    const ProfileJson shallow = profile(1, false);
    CHECK(PipeOf(shallow, 0, "cube").at("instructions") == kBlocks * kBlocks * kBlocks);
    CHECK(PipeOf(shallow, 0, "cube").at("multiply_adds") == kSide * kSide * kSide);
    CHECK(PipeOf(shallow, 0, "mte2").at("bytes") == 2 * kBlocks * kMatrixBytes);
    CHECK(PipeOf(shallow, 0, "fixpipe").at("bytes") == 2 * kMatrixBytes);
    CHECK(shallow.at("cores").at(0).at("l1_peak_bytes") == 2 * kBase * kBase * 2);

    // L1 now holds all of K, so B stays while the tiles go down a column.
    const ProfileJson deep = profile(kBlocks, false);
    CHECK(PipeOf(deep, 0, "mte2").at("bytes") == (kBlocks + 1) * kMatrixBytes);
    CHECK(EstimateOf(deep) < EstimateOf(shallow));

    // An AIV's product is the work of its AIC, and the AIV waits for it.
    const ProfileJson asked = profile(1, true);
    CHECK(PipeOf(asked, 0, "mte2").at("bytes") == PipeOf(shallow, 0, "mte2").at("bytes"));
    CHECK(PipeOf(asked, 1, "fixpipe").at("instructions") == 0);
    CHECK(asked.at("cores").at(1).at("end_us").get<double>() > EstimateOf(shallow));
}

}  // namespace
}  // namespace cubegroup::test
