#include "profile/profiler.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/literals.h"
#include "base/names.h"
#include "report/symbols.h"

namespace cubegroup::detail {
namespace {

constexpr size_t kMostSummaries = 20;
/// They take about half of what a trace may hold.
constexpr size_t kMostSpansOfLaunch = 500'000;

/// "add" from "void add<half, 8>(unsigned char*)".
std::string PlainFunctionName(std::string name) {
    constexpr std::string_view kUnnamed = "(anonymous namespace)::";
    if (const size_t unnamed = name.rfind(kUnnamed, name.find('<')); unnamed != std::string::npos) {
        name.erase(0, unnamed + kUnnamed.size());
    }
    name = name.substr(0, name.find_first_of("<("));
    return name.substr(name.find_last_of(": ") + 1);
}

std::string KernelName(const KernelCall& call, const std::vector<CoreRecording>& recordings) {
    for (const CoreRecording& core : recordings) {
        if (const std::string_view name = LiteralAt(core.header.kernel); !name.empty()) {
            return PlainFunctionName(std::string(name));
        }
    }
    if (call.function != nullptr) {
        const ResolvedStack stack = Resolve({1, {reinterpret_cast<uintptr_t>(call.function)}});
        if (!stack.frames.empty()) {
            return PlainFunctionName(stack.frames.back().function);
        }
    }
    return "a lambda";
}

std::vector<std::string> NotesOn(const std::vector<CoreRecording>& recordings, const LaunchShape& shape,
                                 const ChipDescription& chip, const ChipTiming& timing) {
    const auto any = [&](bool CoreRecording::Header::*fact) {
        return std::any_of(recordings.begin(), recordings.end(),
                           [=](const CoreRecording& core) { return core.header.*fact; });
    };
    std::vector<std::string> notes;
    if (!timing.fitted) {
        notes.push_back(
            fmt::format("the estimate has not been fitted to measurements of arch {}", static_cast<int>(chip.arch)));
    }
    if (shape.aics > chip.cores.aics || shape.aivs > chip.cores.aivs) {
        notes.emplace_back("the launch has more cores than the chip, and the estimate lets them all run at once");
    }
    if (any(&CoreRecording::Header::polls)) {
        notes.emplace_back("the kernel may poll, and only the last turn of such a loop counts");
    }
    if (any(&CoreRecording::Header::cutShort)) {
        notes.emplace_back("the launch is too long to record, so the counts and the estimate are of its start only");
    }
    return notes;
}

}  // namespace

Profiler::Profiler(Arch arch, const std::string& path, bool prints, Tracer* tracer)
    : chip_(DescriptionOf(arch)),
      timing_(TimingOf(arch)),
      file_(path.empty() ? nullptr : &ProfileFile::At(path)),
      prints_(prints),
      tracer_(tracer) {}

void Profiler::AddLaunch(uint32_t number, const KernelCall& call, const LaunchShape& shape,
                         std::vector<CoreRecording> recordings) {
    if (std::ssize(recordings) != shape.aics + shape.aivs) {
        std::fputs(
            fmt::format("cubegroup: warning: launch {} has no profile: a core could not write its record\n", number)
                .c_str(),
            stderr);
        return;
    }
    std::string kernel = KernelName(call, recordings);
    std::vector<std::string> notes = NotesOn(recordings, shape, chip_, timing_);
    const Replayed replayed = Replay(std::move(recordings), timing_, tracer_ != nullptr ? kMostSpansOfLaunch : 0);
    if (replayed.skippedWaits) {
        notes.emplace_back("some waits are left out, since nothing that was recorded ends them");
    }
    if (tracer_ != nullptr) {
        AddToTrace(replayed, kernel);
    }
    LaunchProfile profile = Analyse(replayed, chip_, timing_);
    profile.number = number;
    profile.kernel = std::move(kernel);
    profile.notes = std::move(notes);
    if (file_ != nullptr) {
        file_->AddLaunch(ToJson(profile));
    }
    if (prints_) {
        Print(profile);
    }
}

// A launch that is like an earlier one is not printed again.
void Profiler::Print(const LaunchProfile& profile) {
    if (printed_.size() > kMostSummaries || !printed_.emplace(profile.kernel, profile.estimate).second) {
        return;
    }
    if (printed_.size() > kMostSummaries) {
        std::fputs("cubegroup: further launches are not printed; the file of --profile has them all\n", stderr);
    } else {
        std::fputs(Summarise(profile).c_str(), stderr);
    }
}

void Profiler::AddToTrace(const Replayed& replayed, const std::string& kernel) {
    const auto nanoseconds = [this](Ticks ticks) { return ticks / timing_.megahertz; };
    EstimatedTimeline timeline{.kernel = kernel,
                               .begin = nanoseconds(elapsed_),
                               .end = nanoseconds(elapsed_ + replayed.end),
                               .dropped = replayed.missingFromTimeline};
    for (const Activity& activity : replayed.timeline) {
        const ReplayedCore& core = replayed.cores[activity.core];
        const Operation& operation = core.operations[activity.operation];
        const bool starves =
            operation.kind == Operation::Kind::AwaitPost || operation.kind == Operation::Kind::AwaitUnserved;
        timeline.spans.push_back({.core = core.id,
                                  .pipe = operation.pipe,
                                  .lane = ProfileNameOf(operation.pipe),
                                  .name = operation.name,
                                  .at = {operation.file, operation.line},
                                  .queue = starves ? operation.queue.queue : -1,
                                  .begin = nanoseconds(elapsed_ + activity.start),
                                  .end = nanoseconds(elapsed_ + activity.start + activity.length)});
    }
    tracer_->AddEstimate(timeline);
    elapsed_ += replayed.end;
}

}  // namespace cubegroup::detail
