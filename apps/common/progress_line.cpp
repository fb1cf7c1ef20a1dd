#include "common/progress_line.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

namespace cubegroup::apps {

ProgressLine::ProgressLine(std::string label, std::function<double()> fraction)
    : label_(std::move(label)), fraction_(std::move(fraction)) {
    if (isatty(STDERR_FILENO) != 0) {
        thread_ = std::thread(&ProgressLine::Show, this);
    }
}

ProgressLine::~ProgressLine() {
    if (thread_.joinable()) {
        {
            const std::lock_guard lock(mutex_);
            finished_ = true;
        }
        finishing_.notify_all();
        thread_.join();
    }
}

void ProgressLine::Show() {
    using std::chrono::milliseconds;
    const auto start = std::chrono::steady_clock::now();
    std::unique_lock lock(mutex_);
    bool shown = false;
    while (!finishing_.wait_for(lock, milliseconds(shown ? 200 : 500), [this] { return finished_; })) {
        const double done = fraction_();
        const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        const std::string left = done > 0 ? fmt::format(", about {:.0f} s left", seconds * (1 - done) / done) : "";
        // The cursor goes back to the start, so that a report overwrites the line.
        std::fputs(fmt::format("\x1b[K{}: {:3.0f}%{}\r", label_, 100 * done, left).c_str(), stderr);
        shown = true;
    }
    std::fputs(shown ? "\x1b[K" : "", stderr);
}

}  // namespace cubegroup::apps
