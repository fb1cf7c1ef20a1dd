#include "ipc/line_output.h"

#include <poll.h>
#include <stdio_ext.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <mutex>
#include <streambuf>
#include <string>
#include <string_view>
#include <thread>

namespace cubegroup::detail {
namespace {

/// Collects text for one descriptor, from both stdio and iostreams.
class LineBuffer : public std::streambuf {
public:
    LineBuffer(int fd, SharedLock& lock, WriteFailed onFailure) : fd_(fd), lock_(lock), onFailure_(onFailure) {}

    /// A stdio stream that writes here.
    FILE* OpenStream() {
        cookie_io_functions_t functions{};
        functions.write = [](void* self, const char* text, size_t size) -> ssize_t {
            return static_cast<LineBuffer*>(self)->xsputn(text, static_cast<std::streamsize>(size));
        };
        FILE* stream = fopencookie(this, "w", functions);
        setvbuf(stream, nullptr, _IONBF, 0);
        stream->_fileno = fd_;  // For fileno and isatty; the stream itself only calls the function above.
        return stream;
    }

    void Finish() {
        if (!unfinished_.empty() && !writing_) {
            Write("\n");
        }
    }

protected:
    std::streamsize xsputn(const char* data, std::streamsize size) override {
        const std::string_view text(data, static_cast<size_t>(size));
        const size_t whole = text.rfind('\n') + 1;
        if (whole > 0) {
            Write(text.substr(0, whole));
        }
        unfinished_ += text.substr(whole);
        return size;
    }

    int overflow(int letter) override {
        if (letter != traits_type::eof()) {
            const auto byte = static_cast<char>(letter);
            xsputn(&byte, 1);
        }
        return traits_type::not_eof(letter);
    }

private:
    /// Writes the unfinished text and its `ending` in one call where they fit, since the host's own threads and other
    /// Devices do not take this lock.
    void Write(std::string_view ending) {
        writing_ = true;
        const std::lock_guard guard(lock_);
        if (unfinished_.size() + ending.size() <= joined_.size()) {
            unfinished_.copy(joined_.data(), unfinished_.size());
            ending.copy(joined_.data() + unfinished_.size(), ending.size());
            WriteAll({joined_.data(), unfinished_.size() + ending.size()});
        } else {
            WriteAll(unfinished_);
            WriteAll(ending);
        }
        unfinished_.clear();
        writing_ = false;
    }

    void WriteAll(std::string_view text) const {
        while (!text.empty()) {
            const ssize_t written = write(fd_, text.data(), text.size());
            if (written < 0 && errno != EINTR && errno != EAGAIN) {
                onFailure_(errno);
                return;
            }
            text.remove_prefix(written < 0 ? 0 : static_cast<size_t>(written));
        }
    }

    int fd_;
    SharedLock& lock_;
    WriteFailed onFailure_;
    std::string unfinished_;
    std::array<char, 4096> joined_{};
    bool writing_ = false;
};

LineBuffer* gOut = nullptr;
LineBuffer* gErr = nullptr;

/// False if another thread has the stream for longer than a print takes. That thread may be waiting for this launch.
bool LockSoon(FILE* stream) {
    constexpr int kTries = 50;
    for (int tries = 0; tries < kTries; ++tries) {
        if (ftrylockfile(stream) == 0) {
            return true;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return false;
}

}  // namespace

void WriteWholeLines(SharedLock& lock, WriteFailed onFailure) {
    __fpurge(stdout);
    __fpurge(stderr);
    gOut = new LineBuffer(STDOUT_FILENO, lock, onFailure);
    gErr = new LineBuffer(STDERR_FILENO, lock, onFailure);
    stdout = gOut->OpenStream();
    stderr = gErr->OpenStream();
    std::cout.rdbuf(gOut);
    std::cerr.rdbuf(gErr);
    std::clog.rdbuf(gErr);
}

void FinishLines() {
    if (gOut != nullptr) {
        gOut->Finish();
        gErr->Finish();
    }
}

void FlushHostOutput() {
    if (LockSoon(stdout)) {
        std::cout.flush();
        std::fflush(stdout);
        funlockfile(stdout);
    }
}

void PrintToStderr(const std::string& text) {
    if (LockSoon(stderr)) {
        std::fputs(text.c_str(), stderr);
        funlockfile(stderr);
    } else {
        [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
    }
}

bool StderrHasRoom() {
    pollfd stream{STDERR_FILENO, POLLOUT, 0};
    return poll(&stream, 1, 0) > 0;
}

bool OutputHasNoReader() {
    std::array<pollfd, 2> streams{{{STDOUT_FILENO, 0, 0}, {STDERR_FILENO, 0, 0}}};
    poll(streams.data(), streams.size(), 0);
    return ((streams[0].revents | streams[1].revents) & (POLLERR | POLLHUP)) != 0;
}

}  // namespace cubegroup::detail
