#include "group/traffic.h"

#include <algorithm>
#include <array>

#include "support/catch.h"

namespace cubegroup::test {
namespace {

using AscendC::CubeMsgState;
using AscendC::PipeMode;

constexpr size_t kMostGroups = 4;
constexpr size_t kMostRounds = 24;

template <size_t kBytes>
struct TaggedMessage {
    AscendC::CubeGroupMsgHead head;
    uint8_t merged;
    std::array<uint32_t, kBytes / 4 - 1> tags;
};

/// One callback, as the AIC saw it.
struct Visit {
    uint32_t entry;  ///< Its number in the group's area.
    uint32_t tag;    ///< 0 for a FAKE, and UINT32_MAX if the body's words differ.
    uint32_t freedOffset;

    bool operator==(const Visit&) const = default;
};

struct alignas(64) ServerLog {
    uint8_t* area;
    size_t count;
    std::array<Visit, kMostRounds * kMaxAiv> visits;
};

/// The script, flat, for GM.
struct Script {
    struct Queue {
        int aiv;
        size_t rounds;
        std::array<Step, kMostRounds> steps;
    };
    struct Group {
        int firstAic;
        int aics;
        bool longMessages;
        size_t queueCount;
        std::array<Queue, kMaxAiv> queues;
    };

    size_t groupCount;
    std::array<Group, kMostGroups> groups;
};

uint32_t TagOf(size_t queue, size_t round) {
    return static_cast<uint32_t>(1 + queue * kMostRounds + round);
}

template <class Matmul, class Message>
struct Logging {
    static void Init(Logging& self, Matmul& /*mm*/, GM_ADDR logs) {
        self.log = reinterpret_cast<ServerLog*>(logs) + AscendC::GetBlockIdx();
    }

    void Call(Matmul& /*mm*/, Message* message, AscendC::CubeResGroupHandle<Message>& handle) {
        CleanLine(&message->tags.back());
        const bool fake = message->head.msgState == CubeMsgState::FAKE;
        const uint8_t merged = fake ? 0 : message->merged;
        const uint32_t tag = message->tags[0];
        const bool whole = std::count(message->tags.begin(), message->tags.end(), tag) == std::ssize(message->tags);
        const uint32_t tagIfWhole = whole ? tag : UINT32_MAX;
        log->visits.at(log->count++) = {static_cast<uint32_t>(message - reinterpret_cast<Message*>(log->area)),
                                        fake ? 0 : tagIfWhole, handle.FreeMessage(message)};
        for (int next = 1; next <= merged; ++next) {
            handle.FreeMessage(message + next, CubeMsgState::FAKE);
        }
        handle.SetSkipMsg(merged);
    }

    ServerLog* log;
};

/// An AIV's part in one group.
template <class Message>
struct Client {
    void Join(const Script::Group& group, AscendC::KfcWorkspace& workspace, ServerLog* logs) {
        const int64_t self = AscendC::GetBlockIdx();
        if (ASCEND_IS_AIC && self >= group.firstAic && self < group.firstAic + group.aics) {
            logs[self].area = workspace.GetKfcWorkspace();
        }
        handle = AscendC::CreateCubeResGroup<0, int, Logging, Message>(
            workspace, static_cast<uint8_t>(2 * group.firstAic), static_cast<uint8_t>(2 * group.aics),
            static_cast<uint8_t>(group.queueCount), reinterpret_cast<uint8_t*>(logs));
        width = (group.queueCount - 1) / static_cast<size_t>(group.aics) + 1;
        for (size_t index = 0; ASCEND_IS_AIV && index < group.queueCount; ++index) {
            if (group.queues[index].aiv == self) {
                queue = index;
                script = &group.queues[index];
                handle.AssignQueue(static_cast<uint8_t>(index));
            }
        }
    }

    void Play(size_t round) {
        if (script == nullptr || round > script->rounds) {
            return;
        }
        if (round == script->rounds) {
            handle.SetQuit(handle.AllocMessage());
            return;
        }
        const Step step = script->steps[round];
        Message body{{CubeMsgState::VALID, 0}, step.merged, {}};
        body.tags.fill(TagOf(queue, round));
        uint16_t offset = 0;
        if (step.fake) {
            offset = handle.PostFakeMsg(handle.AllocMessage());
        } else if (step.dma) {
            offset = handle.template PostMessage<PipeMode::MTE3_MODE>(
                handle.template AllocMessage<PipeMode::MTE3_MODE>(), body);
        } else {
            offset = handle.PostMessage(handle.AllocMessage(), body);
        }
        if (offset != round % 4 * width) {
            throw std::logic_error("a post returned the wrong offset");
        }
        if (step.wait && !(round % 2 == 0 && handle.Wait(offset))) {
            while (!handle.template Wait<false>(offset)) {
            }
        }
    }

    AscendC::CubeResGroupHandle<Message> handle;
    const Script::Queue* script = nullptr;
    size_t queue = 0;
    size_t width = 0;
};

/// All AIVs go round by round and group by group, which no order of service can deadlock.
void PlayScript(const Script* script, GM_ADDR messages, ServerLog* logs) {
    AscendC::KfcWorkspace workspace(messages);
    std::array<Client<TaggedMessage<64>>, kMostGroups> shortClients;
    std::array<Client<TaggedMessage<128>>, kMostGroups> longClients;
    for (size_t index = 0; index < script->groupCount; ++index) {
        const Script::Group& group = script->groups[index];
        group.longMessages ? longClients[index].Join(group, workspace, logs)
                           : shortClients[index].Join(group, workspace, logs);
    }
    for (size_t round = 0; round <= kMostRounds; ++round) {
        for (size_t index = 0; index < script->groupCount; ++index) {
            shortClients[index].Play(round);
            longClients[index].Play(round);
        }
    }
}

std::vector<Visit> ModelOfServer(const ScriptedGroup& group, size_t server) {
    const auto width = static_cast<size_t>(group.Width());
    std::vector<Visit> visits;
    for (size_t round = 0; round < kMostRounds; ++round) {
        for (size_t queue = server * width; queue < std::min(group.queues.size(), (server + 1) * width); ++queue) {
            if (const std::vector<Step>& steps = group.queues[queue].steps; round < steps.size()) {
                const size_t offset = round % 4 * width + queue % width;
                visits.push_back({static_cast<uint32_t>(server * 4 * width + offset),
                                  steps[round].fake ? 0 : TagOf(queue, round), static_cast<uint32_t>(offset)});
                queue += steps[round].merged;
            }
        }
    }
    return visits;
}

}  // namespace

size_t CheckTraffic(Device& device, const std::vector<ScriptedGroup>& groups, LaunchSummary* summary) {
    const auto script = device.Allocate<Script>(1);
    size_t bytes = 0;
    for (const ScriptedGroup& group : groups) {
        Script::Group& flat = script[0].groups.at(script[0].groupCount++);
        flat = {group.firstAic, group.aics, group.longMessages, group.queues.size(), {}};
        for (size_t queue = 0; queue < group.queues.size(); ++queue) {
            const std::vector<Step>& steps = group.queues[queue].steps;
            REQUIRE(steps.size() <= kMostRounds);
            flat.queues.at(queue) = {group.queues[queue].aiv, steps.size(), {}};
            std::copy(steps.begin(), steps.end(), flat.queues[queue].steps.begin());
        }
        bytes += static_cast<size_t>(group.aics * 4 * group.Width()) * (group.longMessages ? 128 : 64);
    }
    const auto messages = device.Allocate<uint8_t>(bytes);
    const auto logs = device.Allocate<ServerLog>(static_cast<size_t>(device.AicCount()));
    const LaunchSummary result = device.Launch(PlayScript, script.data(), messages.gm(), logs.data());
    if (summary != nullptr) {
        *summary = result;
    }

    size_t callbacks = 0;
    for (const ScriptedGroup& group : groups) {
        for (size_t server = 0; server < static_cast<size_t>(group.aics); ++server) {
            const ServerLog& log = logs[static_cast<size_t>(group.firstAic) + server];
            const std::vector<Visit> expected = ModelOfServer(group, server);
            INFO("server " << server << " of the group from AIC " << group.firstAic);
            REQUIRE(log.count == expected.size());
            REQUIRE(std::equal(expected.begin(), expected.end(), log.visits.begin()));
            callbacks += log.count;
        }
    }
    return callbacks;
}

}  // namespace cubegroup::test
