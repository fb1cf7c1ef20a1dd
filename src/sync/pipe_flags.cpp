// Flags between the pipelines of one core.
//
// On the chip a wait holds up only its own pipeline, so it may come before its set, unless it is the scalar pipeline's.
#include <map>
#include <tuple>

#include "cubegroup/sync/sync.h"
#include "memory/gm_access.h"
#include "report/findings.h"
#include "sync/sync_data.h"

namespace cubegroup::detail {
namespace {

struct PipeFlag {
    int balance = 0;  ///< Sets minus waits.
    SourceLine at;    ///< Of the latest call.
};

using PipeFlagKey = std::tuple<pipe_t, pipe_t, int32_t>;

std::map<PipeFlagKey, PipeFlag> gPipeFlags;

const char* PipeName(pipe_t pipe) {
    static constexpr std::array kNames{"S", "V", "M", "MTE1", "MTE2", "MTE3", "ALL"};
    return pipe < kNames.size() ? kNames.at(pipe) : "FIX";
}

std::string NameOf(const PipeFlagKey& key) {
    return fmt::format("flag {} of {}_{}", std::get<2>(key), PipeName(std::get<0>(key)), PipeName(std::get<1>(key)));
}

/// Code that both kinds of core run may name a pipeline that this one lacks.
bool HasPipe(pipe_t pipe) {
    return gCore.IsAic() ? pipe != PIPE_V : pipe != PIPE_M && pipe != PIPE_MTE1 && pipe != PIPE_FIX;
}

[[noreturn]] void FaultNeverSet(const PipeFlagKey& key, SourceLine at) {
    Enter(at);
    Fault(rule::kDeadlock,
          "waits for {}, which it does not set\neach WaitFlag needs a SetFlag of the same event and id", NameOf(key));
}

}  // namespace

void ChangePipeFlag(pipe_t source, pipe_t destination, int32_t id, int change, SourceLine at) {
    OrderPipe(at);
    if (!HasPipe(source) || !HasPipe(destination)) {
        return;
    }
    const PipeFlagKey key{source, destination, id};
    if (id < EVENT_ID0 || id > EVENT_ID7) {
        Fault(rule::kInvalidSync, "uses {}, but the ids are 0 to 7", NameOf(key));
    }
    PipeFlag& flag = gPipeFlags[key];
    flag = {flag.balance + change, at};
    if (flag.balance < 0 && destination == PIPE_S) {
        FaultNeverSet(key, at);
    }
}

void ChangePipeFlag(AscendC::HardEvent event, int32_t id, int change, SourceLine at) {
#define CUBEGROUP_EVENT_PIPES(source, destination) std::pair{PIPE_##source, PIPE_##destination},
    static constexpr std::array kPipes{CUBEGROUP_FOR_EACH_HARD_EVENT(CUBEGROUP_EVENT_PIPES)};
#undef CUBEGROUP_EVENT_PIPES
    const auto [source, destination] = kPipes.at(static_cast<size_t>(event));
    ChangePipeFlag(source, destination, id, change, at);
}

void OrderPipe(SourceLine at) {
    Enter(at);
    OrderGmAccesses();
}

void EndPipeFlags() {
    for (const auto& [key, flag] : gPipeFlags) {
        if (flag.balance > 0) {
            FlagBetween(
                CheckedRule::FlagUnpaired, {flag.at}, {},
                "sets {} and never waits for it\nthe flag outlives the kernel, and lets a wait of the next one through",
                NameOf(key));
        }
        if (flag.balance < 0) {
            FaultNeverSet(key, flag.at);
        }
    }
    gPipeFlags.clear();
}

}  // namespace cubegroup::detail
