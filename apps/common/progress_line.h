#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace cubegroup::apps {

/// While it lives, and if stderr is a terminal, shows how far a run has come once that has taken half a second.
class ProgressLine {
public:
    /// `fraction` is called from another thread, and returns 0 to 1.
    ProgressLine(std::string label, std::function<double()> fraction);
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

private:
    void Show();

    std::string label_;
    std::function<double()> fraction_;
    std::mutex mutex_;
    std::condition_variable finishing_;
    bool finished_ = false;
    std::thread thread_;
};

}  // namespace cubegroup::apps
