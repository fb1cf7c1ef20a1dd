#include "trace/trace_file.h"

#include <fcntl.h>
#include <fmt/compile.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "base/literals.h"
#include "base/names.h"
#include "cubegroup/base/error.h"
#include "report/corrupted_state.h"
#include "report/json_text.h"

namespace cubegroup::detail {
namespace {

/// Viewers fail on much more.
constexpr size_t kLargestTrace = size_t{256} << 20;

constexpr int kFirstEstimateProcess = 1'000'000;

/// For a piece of at most 512 bytes. Formatting into plain memory is several times as fast as through an iterator.
template <class Format, class... Args>
void AppendShort(fmt::memory_buffer& buffer, const Format& format, const Args&... args) {
    const size_t before = buffer.size();
    buffer.resize(before + 512);
    buffer.resize(static_cast<size_t>(fmt::format_to(buffer.data() + before, format, args...) - buffer.data()));
}

std::string WaitName(WaitKind kind, int32_t index, int32_t detail) {
    switch (kind) {
        case WaitKind::ServerEntry: return fmt::format(FMT_COMPILE("wait for queue {}"), index);
        case WaitKind::MergedEntry: return fmt::format("wait for the FAKE of queue {}", index);
        case WaitKind::ClientEntry: return fmt::format(FMT_COMPILE("wait for entry {} of queue {}"), detail, index);
        case WaitKind::BarrierArrivers: return "wait for a GroupBarrier's arrivers";
        case WaitKind::BarrierWaiters: return "wait for a GroupBarrier's waiters";
        case WaitKind::CubeResult: return fmt::format("wait for a matmul on AIC {}", index);
        case WaitKind::SharedProduct: return fmt::format("wait for AIV {} in a shared matmul", index);
        case WaitKind::CubeRequest: return "wait for a matmul request";
        case WaitKind::CrossCoreFlag: return fmt::format("wait for flag {}", index);
        case WaitKind::SyncAll: return "wait in SyncAll";
        case WaitKind::BlockSignal: return fmt::format("wait for the signal of block {}", index);
        case WaitKind::Runtime: break;
    }
    return "wait";
}

std::string SpanName(const Span& span) {
    const auto& [first, second, third] = span.numbers;
    switch (span.kind) {
        case Span::Wait: return WaitName(static_cast<WaitKind>(span.variant), first, second);
        case Span::Copy: return std::array{"copy", "copy from GM", "copy to GM"}.at(span.variant % 3);
        case Span::Vector:
        case Span::Sync: return {span.name.data(), strnlen(span.name.data(), span.name.size())};
        case Span::Matmul:
            if (third == 0) {
                return fmt::format("store tile {}x{}", first, second);
            }
            return fmt::format(FMT_COMPILE("matmul {}x{}x{}{}"), first, second, third, span.variant != 0 ? " AOT" : "");
        case Span::Post: return std::array{"post", "post FAKE", "quit"}.at(span.variant % 3);
        case Span::Callback: return "callback";
        case Span::Free: return IsSet(span.merged) ? "free merged" : "free";
        case Span::Kernel: break;
    }
    return fmt::format(FMT_COMPILE("launch {}"), span.launch);
}

/// Whether a span can be written as it is. One that a kernel has overwritten may not be.
bool IsWellFormed(const Span& span) {
    const auto needsNoEscape = [](char letter) {
        return letter == '\0' || (letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\');
    };
    return span.begin >= 0 && span.end >= span.begin && std::all_of(span.name.begin(), span.name.end(), needsNoEscape);
}

}  // namespace

TraceFile::TraceFile(const std::string& path)
    : path_(path), fd_(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666)) {
    if (fd_ < 0 || lseek(fd_, 0, SEEK_SET) < 0) {
        const std::string cause = errno == ESPIPE || errno == ENXIO ? "it is not a regular file" : ErrnoText(errno);
        close(fd_);
        throw UsageError(fmt::format("cannot write the trace {}: {}", path, cause));
    }
    fmt::format_to(fmt::appender(pending_), R"({{"displayTimeUnit":"ns","traceEvents":[)");
}

TraceFile::~TraceFile() {
    close(fd_);
}

int TraceFile::AddDevice(int aics, int aivs) {
    ++devices_;
    fmt::format_to(fmt::appender(pending_),
                   R"({0}{{"ph":"M","pid":{1},"name":"process_name","args":{{"name":"Device {1}"}}}})",
                   devices_ > 1 ? ",\n" : "\n", devices_);
    for (int ordinal = 0; ordinal < aics + aivs; ++ordinal) {
        const int slot = NthSlot(ordinal, aics);
        NameLane(devices_, slot, ToString(CoreAt(slot)));
    }
    return devices_;
}

// Times are in microseconds. Whole nanoseconds with an exponent are exact, and quick to write.
void TraceFile::BeginEvent(char phase, int device, int slot, int64_t time) {
    AppendShort(pending_, FMT_COMPILE(",\n{{\"ph\":\"{}\",\"pid\":{},\"tid\":{},\"ts\":{}e-3,"), phase, device,
                100 + slot, time - origin_);
}

const std::string& TraceFile::QuotedFile(const Span& span) {
    const std::string_view name(span.file.data(), strnlen(span.file.data(), span.file.size()));
    const auto known = quotedFiles_.find(name);
    return (known != quotedFiles_.end() ? known : quotedFiles_.emplace(name, AsJsonString(name)).first)->second;
}

void TraceFile::AddSpan(int device, int slot, const Span& shared, bool finished) {
    const Span span = CopyOnce(shared);
    if (full_ || written_ + pending_.size() > kLargestTrace || !IsWellFormed(span)) {
        ++dropped_;
        return;
    }
    static constexpr std::array kCategories{"kernel", "wait", "copy",     "vector", "sync",
                                            "matmul", "post", "callback", "free"};
    BeginEvent('X', device, slot, span.begin);
    AppendShort(pending_, FMT_COMPILE("\"dur\":{}e-3,\"cat\":\"{}\",\"name\":\"{}{}\",\"args\":{{\"launch\":{}"),
                std::max<int64_t>(span.end - span.begin, 1), kCategories[span.kind % kCategories.size()],
                SpanName(span), finished ? "" : " (unfinished)", span.launch);
    if (span.line > 0) {
        AppendShort(pending_, FMT_COMPILE(",\"file\":{},\"line\":{}"), QuotedFile(span), span.line);
    }
    if (span.kind == Span::Copy || span.kind == Span::Vector || span.kind == Span::Sync) {
        AppendShort(pending_, FMT_COMPILE(",\"pipe\":\"{}\""),
                    NameOf(kPipes[static_cast<size_t>(span.pipe) % kPipes.size()]));
    }
    if (span.kind == Span::Copy) {
        AppendShort(pending_, FMT_COMPILE(",\"rows\":{},\"row_bytes\":{}"), span.numbers[0], span.numbers[1]);
    } else if (span.kind >= Span::Post) {
        AppendShort(pending_, FMT_COMPILE(",\"group\":{},\"queue\":{},\"turn\":{}"), span.message.group,
                    span.message.queue, span.message.turn);
    }
    pending_.append(std::string_view("}}"));
    if (span.kind >= Span::Post && span.variant != Span::Quit) {
        AddMessageEvents(device, slot, span);
    }
}

void TraceFile::AddMessageEvents(int device, int slot, const Span& span) {
    const MessageId& message = span.message;
    if (span.kind != Span::Free || IsSet(span.merged)) {
        // An AIC serves one group, so it names the group. Viewers read a string id as hexadecimal.
        const uint64_t id = (uint64_t{span.launch} % 4096 << 40 | uint64_t{message.turn} % (1 << 24) << 16) +
                            static_cast<uint64_t>(device % 8 << 13 | message.aic << 7 | message.queue);
        BeginEvent(span.kind == Span::Post ? 's' : 'f', device, slot, span.begin);
        AppendShort(pending_, FMT_COMPILE("\"cat\":\"message\",\"name\":\"message\",\"id\":\"0x{:x}\",\"bp\":\"e\"}}"),
                    id);
    }
    if (span.kind != Span::Callback) {
        BeginEvent('C', device, slot, span.begin);
        AppendShort(pending_, FMT_COMPILE("\"name\":\"group {} queue {}\",\"args\":{{\"depth\":{}}}}}"), message.group,
                    message.queue, span.depth);
    }
}

void TraceFile::AddNote(int device, const std::string& name, const std::string& text) {
    BeginEvent('i', device, 0, TraceClock());
    fmt::format_to(fmt::appender(pending_), R"("s":"p","name":{},"args":{{"text":{}}}}})", AsJsonString(name),
                   AsJsonString(text));
}

void TraceFile::NameLane(int process, int lane, const std::string& name) {
    BeginEvent('M', process, lane, origin_);
    fmt::format_to(fmt::appender(pending_), R"("name":"thread_name","args":{{"name":"{}"}}}})", name);
    BeginEvent('M', process, lane, origin_);
    fmt::format_to(fmt::appender(pending_), R"("name":"thread_sort_index","args":{{"sort_index":{}}}}})", lane);
}

void TraceFile::AddEstimate(int device, const EstimatedTimeline& timeline) {
    const int process = kFirstEstimateProcess + device;
    dropped_ += timeline.dropped;
    if (full_ || written_ > kLargestTrace) {
        dropped_ += timeline.spans.size();
        return;
    }
    if (namedLanes_.emplace(process, 0).second) {
        BeginEvent('M', process, 0, origin_);
        fmt::format_to(fmt::appender(pending_),
                       R"("name":"process_name","args":{{"name":"Device {}, estimated time on the chip"}}}})", device);
        NameLane(process, 0, "launches");
    }
    BeginEvent('X', process, 0, origin_ + timeline.begin);
    fmt::format_to(fmt::appender(pending_), R"("dur":{}e-3,"cat":"estimate","name":{}}})",
                   timeline.end - timeline.begin, AsJsonString(timeline.kernel));

    std::map<const char*, std::string> quoted;
    const auto quote = [&](const char* literal) -> const std::string& {
        const auto known = quoted.find(literal);
        return (known != quoted.end() ? known : quoted.emplace(literal, AsJsonString(LiteralAt(literal))).first)
            ->second;
    };
    std::map<int, int64_t> laneEnds;
    for (const EstimatedSpan& span : timeline.spans) {
        const int lane = 1 + SlotOf(span.core) * static_cast<int>(kPipes.size()) + static_cast<int>(span.pipe);
        if (namedLanes_.emplace(process, lane).second) {
            NameLane(process, lane, fmt::format("{} {}", ToString(span.core), span.lane));
        }
        // Viewers cannot show spans that overlap in part, so a call is drawn from the end of the last.
        const int64_t begin = std::max(span.begin, laneEnds[lane]);
        laneEnds[lane] = std::max(span.end, begin);
        BeginEvent('X', process, lane, origin_ + begin);
        fmt::format_to(fmt::appender(pending_),
                       R"("dur":{}e-3,"cat":"estimate","name":{},"args":{{"file":{},"line":{}}}}})",
                       laneEnds[lane] - begin,
                       span.queue >= 0 ? fmt::format("\"wait for queue {}\"", span.queue) : quote(span.name),
                       quote(span.at.file), span.at.line);
    }
}

void TraceFile::Flush() {
    if (pending_.size() == 0 && dropped_ == droppedInFile_) {
        return;
    }
    const size_t events = pending_.size();
    fmt::format_to(fmt::appender(pending_), "\n],\"otherData\":{{\"format\":1,\"dropped_spans\":{}}}}}\n", dropped_);
    droppedInFile_ = dropped_;
    errno = ENOSPC;  // For a short write.
    if (pwrite(fd_, pending_.data(), pending_.size(), static_cast<off_t>(written_)) == std::ssize(pending_)) {
        written_ += events;
    } else if (!std::exchange(full_, true)) {
        std::fputs(fmt::format("cubegroup: warning: the trace {} ends here: {}\n", path_, ErrnoText(errno)).c_str(),
                   stderr);
        const size_t closing = pending_.size() - events;
        [[maybe_unused]] const bool mended =
            pwrite(fd_, pending_.data() + events, closing, static_cast<off_t>(written_)) > 0 &&
            ftruncate(fd_, static_cast<off_t>(written_ + closing)) == 0;
    }
    pending_.clear();
}

void TraceFile::StateDrops() {
    if (!full_ && std::exchange(droppedStated_, dropped_) != dropped_) {
        std::fputs(
            fmt::format("cubegroup: warning: the trace {} lacks {} spans, which came too fast or past its 256 MiB\n",
                        path_, dropped_)
                .c_str(),
            stderr);
    }
}

}  // namespace cubegroup::detail
