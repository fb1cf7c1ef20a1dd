#include "profile/launch_profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/literals.h"
#include "profile/signals.h"

namespace cubegroup::detail {
namespace {

CoreCountsAndTimes CountCore(const ReplayedCore& core) {
    using Kind = Operation::Kind;
    CoreCountsAndTimes counts{.id = core.id, .end = core.end, .peakBytes = core.peakBytes};
    counts.pipes[Pipe::S].instructions = core.localElements;
    for (uint32_t place = 0; place < core.counts.size(); ++place) {
        const Operation& operation = core.operations[place];
        const uint64_t times = core.counts[place];
        if (operation.kind == Kind::LocalElements || operation.kind == Kind::EndBlock ||
            operation.kind == Kind::AwaitProduct) {
            continue;
        }
        const bool isWork =
            operation.kind == Kind::Copy || operation.kind == Kind::Vector || operation.kind == Kind::Mmad;
        PipeCounts& pipe = counts.pipes[isWork ? operation.pipe : Pipe::S];
        pipe.instructions += times;
        pipe.bytes += times * operation.bytes;
        counts.repeats += times * operation.vector.repeats;
        counts.lanes += times * operation.vector.lanes;
        counts.lanesUsed += times * operation.vector.lanesUsed;
        counts.conflictingRepeats += times * core.costs[place].conflictingRepeats;
        counts.multiplyAdds += times * operation.cube.m * operation.cube.k * operation.cube.n;
        counts.paddedMultiplyAdds += times * core.costs[place].paddedMultiplyAdds;
    }
    for (const Pipe pipe : kPipes) {
        counts.pipes[pipe].busy = core.busy[pipe];
    }
    return counts;
}

void CountPosts(const ReplayedCore& core, std::map<QueueName, QueueProfile>& queues) {
    using Kind = Operation::Kind;
    for (uint32_t place = 0; place < core.counts.size(); ++place) {
        const Operation& post = core.operations[place];
        if (post.kind == Kind::Post || post.kind == Kind::PostFake || post.kind == Kind::PostQuit) {
            QueueProfile& queue = queues[post.queue];
            queue.aiv = core.id.index;
            queue.messages += post.kind == Kind::Post ? core.counts[place] : 0;
            queue.fakeMessages += post.kind == Kind::PostFake ? core.counts[place] : 0;
        }
    }
}

void CountStarvation(const ReplayedCore& core, std::map<QueueName, QueueProfile>& queues) {
    Ticks earliestLaterMessage = INT64_MAX;
    for (auto visit = core.visits.rbegin(); visit != core.visits.rend(); ++visit) {
        QueueProfile& queue = queues[visit->queue];
        queue.starved += std::max<Ticks>(visit->posted - visit->arrived, 0);
        queue.heldUp += std::max<Ticks>(visit->posted - std::max(visit->arrived, earliestLaterMessage), 0);
        if (visit->isServed) {
            earliestLaterMessage = std::min(earliestLaterMessage, visit->posted);
        }
    }
}

void AnalyseGroups(const Replayed& replayed, LaunchProfile& profile) {
    std::map<QueueName, QueueProfile> queues;
    for (const ReplayedCore& core : replayed.cores) {
        CountPosts(core, queues);
        CountStarvation(core, queues);
    }
    Ticks mostStarved = 0;
    for (auto& [name, queue] : queues) {
        queue.name = name;
        profile.queues.push_back(queue);
        // The queues of one AIC are neighbours.
        if (profile.servers.empty() || profile.servers.back().aic != name.aic) {
            const Ticks end = replayed.cores.at(static_cast<size_t>(name.aic)).end;
            profile.servers.push_back(
                {.aic = name.aic, .group = name.group, .working = end - replayed.start, .end = end});
            mostStarved = -1;
        }
        ServerProfile& server = profile.servers.back();
        server.messages += queue.messages;
        server.starved += queue.starved;
        server.working -= queue.starved;
        server.heldUp += queue.heldUp;
        if (queue.starved > mostStarved) {
            mostStarved = queue.starved;
            server.mostAwaitedQueue = name.queue;
        }
    }
}

void AnalysePath(const Replayed& replayed, LaunchProfile& profile) {
    std::map<std::tuple<uint16_t, uint32_t, bool>, Ticks> byOperation;
    for (const PathStep& step : replayed.criticalPath) {
        byOperation[{step.core, step.operation, step.isIssue}] += step.length;
    }
    std::map<std::tuple<std::string, int, std::string, Pipe>, Ticks> byLine;
    PerPipe<Ticks> byPipe{};
    for (const auto& [key, time] : byOperation) {
        const auto [core, place, isIssue] = key;
        const Operation& operation = replayed.cores[core].operations[place];
        // A signal's time is that of its way to a scalar unit which waits for it.
        const bool isSignal = RaisesSignal(operation.kind) || operation.kind == Operation::Kind::Request;
        const Pipe pipe = isIssue || isSignal ? Pipe::S : operation.pipe;
        byPipe[pipe] += time;
        if (isIssue) {
            byLine[{"", 0, "issuing calls", pipe}] += time;
        } else {
            const std::string call = fmt::format("{}{}", LiteralAt(operation.name), isSignal ? " (signal)" : "");
            byLine[{std::string(LiteralAt(operation.file)), operation.line, call, pipe}] += time;
        }
    }
    for (const auto& [key, time] : byLine) {
        const auto& [file, line, call, pipe] = key;
        profile.criticalPath.push_back({call, file, line, pipe, time});
    }
    std::stable_sort(profile.criticalPath.begin(), profile.criticalPath.end(),
                     [](const PathLine& one, const PathLine& two) { return one.time > two.time; });
    profile.bound = kPipes[static_cast<size_t>(std::max_element(byPipe.begin(), byPipe.end()) - byPipe.begin())];
}

}  // namespace

const char* ProfileNameOf(Pipe pipe) {
    static constexpr PerPipe<const char*> kNames{{{"scalar", "vector", "cube", "mte1", "mte2", "mte3", "fixpipe"}}};
    return kNames[pipe];
}

std::string PathLine::Place() const {
    return file.empty() ? "" : fmt::format("{}:{}", file, line);
}

LaunchProfile Analyse(const Replayed& replayed, const ChipDescription& chip, const ChipTiming& timing) {
    LaunchProfile profile;
    profile.chip = &chip;
    profile.timing = timing;
    profile.launchTime = replayed.start;
    profile.estimate = replayed.end;
    profile.gm = replayed.gm;
    for (const ReplayedCore& core : replayed.cores) {
        profile.cores.push_back(CountCore(core));
    }
    AnalyseGroups(replayed, profile);
    AnalysePath(replayed, profile);
    profile.advice = Advise(profile, replayed);
    return profile;
}

}  // namespace cubegroup::detail
