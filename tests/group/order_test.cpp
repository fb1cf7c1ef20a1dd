#include <algorithm>
#include <numeric>
#include <random>

#include "group/traffic.h"
#include "support/catch.h"

namespace cubegroup::test {
namespace {

ScriptedGroup PlainGroup(int firstAic, int aics, int queues, size_t rounds) {
    ScriptedGroup group{firstAic, aics, false, {}};
    for (int queue = 0; queue < queues; ++queue) {
        group.queues.push_back({queue, std::vector<Step>(rounds)});
    }
    return group;
}

void Merge(ScriptedGroup& group, size_t round, size_t first, size_t merged) {
    group.queues.at(first).steps.at(round).merged = static_cast<uint8_t>(merged);
    for (size_t next = 1; next <= merged; ++next) {
        group.queues.at(first + next).steps.at(round).fake = true;
    }
}

ScriptedGroup RandomGroup(std::mt19937& engine, int firstAic, int mostAics, int aivs) {
    const auto upTo = [&engine](int most) { return std::uniform_int_distribution(1, most)(engine); };
    ScriptedGroup group;
    do {
        group = PlainGroup(firstAic, upTo(mostAics), upTo(aivs), 0);
    } while ((group.aics - 1) * group.Width() >= std::ssize(group.queues));
    group.longMessages = upTo(3) == 1;
    std::vector<int> owners(static_cast<size_t>(aivs));
    std::iota(owners.begin(), owners.end(), 0);
    std::shuffle(owners.begin(), owners.end(), engine);
    for (size_t queue = 0; queue < group.queues.size(); ++queue) {
        group.queues[queue].aiv = owners[queue];
        std::generate_n(std::back_inserter(group.queues[queue].steps), upTo(21) - 1,
                        [&] { return Step{.fake = upTo(10) == 1, .wait = upTo(3) == 1, .dma = upTo(4) == 1}; });
    }
    const auto width = static_cast<size_t>(group.Width());
    for (size_t round = 0; round < 20; ++round) {
        const auto posts = [&](size_t queue) {
            return queue < group.queues.size() && round < group.queues[queue].steps.size();
        };
        for (size_t queue = 0; queue < group.queues.size(); ++queue) {
            size_t merged = 0;
            if (posts(queue) && !group.queues[queue].steps[round].fake) {
                while ((queue + merged + 1) % width != 0 && posts(queue + merged + 1) && upTo(3) == 1) {
                    ++merged;
                }
                Merge(group, round, queue, merged);
            }
            queue += merged;
        }
    }
    return group;
}

TEST_CASE("the protocol's reference case", "[group]") {
    ScriptedGroup group = PlainGroup(6, 6, 48, 1);
    for (ScriptedQueue& queue : group.queues) {
        queue.steps[0].wait = true;
    }
    Merge(group, 0, 0, 3);
    Device device = MakeDevice(24, 48);
    LaunchSummary summary;
    CHECK(CheckTraffic(device, {group}, &summary) == 45);
    CHECK(summary.validMessages == 45);
    CHECK(summary.fakeMessages == 3);
    CHECK(summary.quitMessages == 48);
    CHECK(GroupAreaBytes(6, 48) == 12288);
}

TEST_CASE("a merge of every width and place is served once, lap after lap", "[group]") {
    Device device = MakeDevice(1, 6);
    for (size_t first = 0; first < 6; ++first) {
        for (size_t merged = 0; first + merged < 6; ++merged) {
            ScriptedGroup group = PlainGroup(0, 1, 6, 11);
            for (size_t round = 0; round < 11; ++round) {
                Merge(group, round, first, merged);
            }
            CHECK(CheckTraffic(device, {group}) == 11 * (6 - merged));
        }
    }
}

TEST_CASE("the last AIC's shorter row merges too", "[group]") {
    ScriptedGroup group = PlainGroup(0, 2, 11, 9);
    for (size_t round = 0; round < 9; ++round) {
        Merge(group, round, 6, 4);
    }
    Device device = MakeDevice(2, 11);
    CHECK(CheckTraffic(device, {group}) == 9 * (6 + 1));
}

TEST_CASE("two groups that share their AIVs merge differently", "[group]") {
    ScriptedGroup first = PlainGroup(0, 1, 8, 10);
    ScriptedGroup second = PlainGroup(1, 2, 8, 10);
    second.longMessages = true;
    for (size_t round = 0; round < 10; ++round) {
        Merge(first, round, round % 3, 5);
        Merge(second, round, round % 2 * 4, 3);
    }
    Device device = MakeDevice(4, 8);
    CHECK(CheckTraffic(device, {first, second}) == 10 * (3 + 5));
}

TEST_CASE("random topologies and traffic are served in the model's order", "[group]") {
    for (int seed = 1; seed <= Runs(12, 200); ++seed) {
        std::mt19937 engine(static_cast<uint32_t>(seed));
        const int aics = std::uniform_int_distribution(1, 6)(engine);
        const int aivs = std::uniform_int_distribution(1, 16)(engine);
        Device device = MakeDevice(aics, aivs);
        for (int launch = 0; launch < 6; ++launch) {
            std::vector<ScriptedGroup> groups;
            for (int next = 0; next < aics && groups.size() < 4; next += static_cast<int>(engine() % 2)) {
                groups.push_back(RandomGroup(engine, next, aics - next, aivs));
                next += groups.back().aics;
            }
            INFO("seed " << seed << ", launch " << launch);
            CheckTraffic(device, groups);
        }
    }
}

TEST_CASE("the largest Device serves every queue", "[group]") {
    Device device = MakeDevice(kMaxAic, kMaxAiv);
    CHECK(CheckTraffic(device, {PlainGroup(0, kMaxAic, kMaxAiv, 6)}) == 6 * kMaxAiv);
}

}  // namespace
}  // namespace cubegroup::test
