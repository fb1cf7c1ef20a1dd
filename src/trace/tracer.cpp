#include "trace/tracer.h"

#include <semaphore.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>
#include <thread>

namespace cubegroup::detail {

/// It and the files last as long as the process, so that a later Device adds to an earlier one's trace.
class TraceThread {
public:
    static TraceThread& Get() {
        static auto* const thread = new TraceThread;
        return *thread;
    }

    bool IsInThisProcess() const { return owner_ == getpid(); }
    void Wake() { sem_post(&wake_); }

    std::mutex mutex;
    std::set<Tracer*> tracers;
    std::map<std::string, TraceFile> files;

private:
    static constexpr long kDrainNanoseconds = 4'000'000;

    TraceThread() {
        sem_init(&wake_, 0, 0);
        std::thread([this] { Run(); }).detach();
        std::atexit([] { Get().FinishAll(); });
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            // A program with a handler of its own decides for itself how to end.
            struct sigaction action {};
            if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
                action.sa_handler = OnSignal;
                action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
                sigaction(signal, &action, nullptr);
            }
        }
    }

    static void OnSignal(int signal) {
        if (TraceThread& self = Get(); self.IsInThisProcess()) {
            self.signal_.store(signal, std::memory_order_release);
            self.Wake();
        } else {
            raise(signal);
        }
    }

    void FinishAll() {
        if (IsInThisProcess()) {
            const std::lock_guard lock(mutex);
            for (Tracer* tracer : tracers) {
                tracer->EndOpenSpans();
                tracer->file_->StateDrops();
            }
            tracers.clear();
        }
    }

    void Run() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        for (bool idle = true;;) {
            timespec until{};
            clock_gettime(CLOCK_MONOTONIC, &until);
            until = {until.tv_sec + (until.tv_nsec + kDrainNanoseconds) / 1'000'000'000,
                     (until.tv_nsec + kDrainNanoseconds) % 1'000'000'000};
            if (idle) {
                sem_wait(&wake_);
            } else {
                sem_clockwait(&wake_, CLOCK_MONOTONIC, &until);
            }
            if (const int signal = signal_.load(std::memory_order_acquire); signal != 0) {
                FinishAll();
                kill(owner_, signal);  // Its handler has been reset.
                return;
            }
            const std::lock_guard lock(mutex);
            idle = tracers.empty();
            for (Tracer* tracer : tracers) {
                tracer->Drain();
                tracer->file_->Flush();
            }
        }
    }

    pid_t owner_ = getpid();
    sem_t wake_{};
    std::atomic<int> signal_ = 0;
};

Tracer::Tracer(TraceData& data, int aics, int aivs, const std::string& path) : data_(data) {
    for (int ordinal = 0; ordinal < aics + aivs; ++ordinal) {
        slots_.push_back(NthSlot(ordinal, aics));
    }
    TraceThread& thread = TraceThread::Get();
    const std::lock_guard lock(thread.mutex);
    file_ = &thread.files.try_emplace(path, path).first->second;
    device_ = file_->AddDevice(aics, aivs);
    file_->Flush();
    thread.tracers.insert(this);
    thread.Wake();
}

Tracer::~Tracer() {
    try {
        if (TraceThread& thread = TraceThread::Get(); thread.IsInThisProcess()) {
            const std::lock_guard lock(thread.mutex);
            thread.tracers.erase(this);
            EndOpenSpans();
            file_->StateDrops();
        }
    } catch (...) {
        std::fputs("cubegroup: warning: the trace lacks its end\n", stderr);
    }
}

void Tracer::Drain() {
    for (const int slot : slots_) {
        CoreTrace& core = data_.cores.at(static_cast<size_t>(slot));
        core.ended.TakeAll([&](const Span& span) { file_->AddSpan(device_, slot, span, true); });
        file_->AddDropped(core.dropped.exchange(0, std::memory_order_relaxed));
        YieldCpu();  // Cores that lose their CPU for long take it for a busy machine, and stop yielding.
    }
}

void Tracer::EndOpenSpans() {
    Drain();
    const int64_t now = TraceClock();
    for (const int slot : slots_) {
        CoreTrace& core = data_.cores.at(static_cast<size_t>(slot));
        const size_t count = std::min<size_t>(core.openCount.exchange(0, std::memory_order_acquire), core.open.size());
        for (size_t index = 0; index < count; ++index) {
            Span span = core.open[index];
            span.end = now;
            file_->AddSpan(device_, slot, span, false);
        }
    }
    file_->Flush();
}

void Tracer::AddEstimate(const EstimatedTimeline& timeline) {
    const std::lock_guard lock(TraceThread::Get().mutex);
    file_->AddEstimate(device_, timeline);
    file_->Flush();
}

void Tracer::NoteFailure(const std::string& rule, const std::string& text) {
    const std::lock_guard lock(TraceThread::Get().mutex);
    file_->AddNote(device_, rule, text);
    EndOpenSpans();
}

}  // namespace cubegroup::detail
