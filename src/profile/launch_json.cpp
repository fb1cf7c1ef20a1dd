// A launch's profile as JSON. docs/profile.md lists the keys, which later releases keep.
#include <fmt/format.h>

#include "profile/launch_profile.h"
#include "report/json_text.h"

namespace cubegroup::detail {
namespace {

template <class Range, class ToText>
std::string JsonList(const Range& items, ToText toText, const char* separator = ",\n    ") {
    std::vector<std::string> texts;
    texts.reserve(items.size());
    for (const auto& item : items) {
        texts.push_back(toText(item));
    }
    return fmt::format("{}", fmt::join(texts, separator));
}

class JsonWriter {
public:
    explicit JsonWriter(const LaunchProfile& profile) : profile_(profile) {}

    std::string Write() const {
        const auto list = [this](const auto& items) {
            return JsonList(items, [&](const auto& item) { return Of(item); });
        };
        return fmt::format(
            R"({{"launch":{},"kernel":{},"chip":"{}","fitted":{},"estimated_us":{},"launch_us":{},"bound":"{}",
  "notes":[{}],
  "gm":{},
  "critical_path":[{}],
  "advice":[{}],
  "servers":[{}],
  "queues":[{}],
  "cores":[{}]}})",
            profile_.number, AsJsonString(profile_.kernel), profile_.chip->socName, profile_.timing.fitted,
            Us(profile_.estimate), Us(profile_.launchTime), ProfileNameOf(profile_.bound),
            JsonList(profile_.notes, AsJsonString), Of(profile_.gm), list(profile_.criticalPath), list(profile_.advice),
            list(profile_.servers), list(profile_.queues), list(profile_.cores));
    }

private:
    std::string Us(Ticks ticks) const { return fmt::format("{:.4f}", profile_.timing.Microseconds(ticks)); }

    std::string Of(const GmTraffic& gm) const {
        return fmt::format(R"({{"read_bytes":{},"written_bytes":{},"hbm_read_bytes":{},"hbm_written_bytes":{},)"
                           R"("hbm_busy_us":{},"l2_busy_us":{}}})",
                           gm.readBytes, gm.writtenBytes, gm.hbmReadBytes, gm.hbmWrittenBytes, Us(gm.hbmBusy),
                           Us(gm.l2Busy));
    }

    std::string Of(const PathLine& line) const {
        return fmt::format(R"({{"call":{},"file":{},"line":{},"pipe":"{}","us":{}}})", AsJsonString(line.call),
                           AsJsonString(line.file), line.line, ProfileNameOf(line.pipe), Us(line.time));
    }

    std::string Of(const ProfileAdvice& advice) const {
        return fmt::format(R"({{"name":"{}","saves_us":{},"place":{},"text":{}}})", advice.name, Us(advice.saving),
                           AsJsonString(advice.place), AsJsonString(advice.text));
    }

    std::string Of(const ServerProfile& server) const {
        return fmt::format(R"({{"group":{},"aic":{},"messages":{},"working_us":{},"starved_us":{},"end_us":{}}})",
                           server.group, server.aic, server.messages, Us(server.working), Us(server.starved),
                           Us(server.end));
    }

    std::string Of(const QueueProfile& queue) const {
        return fmt::format(R"({{"group":{},"queue":{},"aic":{},"aiv":{},"messages":{},"fake_messages":{},)"
                           R"("starved_us":{},"held_up_us":{}}})",
                           queue.name.group, queue.name.queue, queue.name.aic, queue.aiv, queue.messages,
                           queue.fakeMessages, Us(queue.starved), Us(queue.heldUp));
    }

    std::string OfPipe(const CoreCountsAndTimes& core, Pipe pipe) const {
        std::string more;
        if (pipe == Pipe::V) {
            more = fmt::format(R"(,"repeats":{},"lanes":{},"lanes_used":{},"bank_conflicts":{})", core.repeats,
                               core.lanes, core.lanesUsed, core.conflictingRepeats);
        } else if (pipe == Pipe::M) {
            more = fmt::format(R"(,"multiply_adds":{},"padding_multiply_adds":{})", core.multiplyAdds,
                               core.paddedMultiplyAdds - core.multiplyAdds);
        }
        const PipeCounts& counts = core.pipes[pipe];
        return fmt::format(R"("{}":{{"instructions":{},"bytes":{},"busy_us":{}{}}})", ProfileNameOf(pipe),
                           counts.instructions, counts.bytes, Us(counts.busy), more);
    }

    std::string Of(const CoreCountsAndTimes& core) const {
        const PerStore<uint32_t>& peak = core.peakBytes;
        const auto ofPipe = [&](Pipe pipe) { return OfPipe(core, pipe); };
        return fmt::format(R"({{"core":"{}","end_us":{},"ub_peak_bytes":{},"l1_peak_bytes":{},"l0a_peak_bytes":{},)"
                           R"("l0b_peak_bytes":{},"l0c_peak_bytes":{},"pipes":{{{}}}}})",
                           ToString(core.id), Us(core.end), peak[Store::Ub], peak[Store::L1], peak[Store::L0a],
                           peak[Store::L0b], peak[Store::L0c], JsonList(kPipes, ofPipe, ","));
    }

    const LaunchProfile& profile_;
};

}  // namespace

std::string ToJson(const LaunchProfile& profile) {
    return JsonWriter(profile).Write();
}

}  // namespace cubegroup::detail
