#include "common/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>

#include "base/names.h"
#include "cubegroup/base/error.h"

namespace cubegroup::apps {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void FailToWrite(const std::string& option, const std::string& path, int code) {
    throw UsageError(fmt::format("{} {} cannot be written: {}", option, path, detail::ErrnoText(code)));
}

/// The file itself, which need not exist yet.
fs::path FollowLinks(fs::path path) {
    std::error_code error;
    for (int hops = 0; hops < 40 && fs::is_symlink(path, error); ++hops) {
        path = path.parent_path() / fs::read_symlink(path, error);
    }
    return path;
}

fs::path FolderOf(const fs::path& file) {
    return file.has_parent_path() ? file.parent_path() : ".";
}

/// Returns an errno value, or 0.
int WriteParts(int fd, std::initializer_list<std::string_view> parts) {
    for (std::string_view part : parts) {
        while (!part.empty()) {
            const ssize_t written = write(fd, part.data(), part.size());
            if (written < 0 && errno != EINTR) {
                return errno;
            }
            part.remove_prefix(written < 0 ? 0 : static_cast<size_t>(written));
        }
    }
    return 0;
}

int WriteAndRename(const fs::path& target, mode_t mode, std::initializer_list<std::string_view> parts) {
    std::string temporary = FolderOf(target) / ".cubegroup-XXXXXX";
    const int fd = mkostemp(temporary.data(), O_CLOEXEC);
    if (fd < 0) {
        return errno;
    }
    fchmod(fd, mode);  // Some file systems have no permissions.
    int error = WriteParts(fd, parts);
    error = error == 0 && fsync(fd) != 0 ? errno : error;
    error = close(fd) != 0 && error == 0 ? errno : error;
    error = error == 0 && rename(temporary.c_str(), target.c_str()) != 0 ? errno : error;
    if (error != 0) {
        unlink(temporary.c_str());
    }
    return error;
}

}  // namespace

void CheckWritable(const std::string& option, const std::string& path) {
    struct stat status {};
    const bool exists = stat(path.c_str(), &status) == 0;
    if (!exists && (errno != ENOENT || path.empty())) {
        FailToWrite(option, path, errno);
    }
    if (exists && S_ISDIR(status.st_mode)) {
        FailToWrite(option, path, EISDIR);
    }
    if ((exists && access(path.c_str(), W_OK) != 0) ||
        ((!exists || S_ISREG(status.st_mode)) && access(FolderOf(FollowLinks(path)).c_str(), W_OK | X_OK) != 0)) {
        FailToWrite(option, path, errno);
    }
}

void ReplaceFile(const std::string& option, const std::string& path, std::initializer_list<std::string_view> parts) {
    struct stat status {};
    const bool exists = stat(path.c_str(), &status) == 0;
    int error = 0;
    if (exists && !S_ISREG(status.st_mode)) {
        const int fd = open(path.c_str(), O_WRONLY | O_CLOEXEC);
        error = fd < 0 ? errno : WriteParts(fd, parts);
        close(fd);
    } else {
        const mode_t mask = umask(0);
        umask(mask);
        // Ctrl-C waits, so that no temporary file is left; and a file size limit becomes an error.
        std::signal(SIGXFSZ, SIG_IGN);
        sigset_t held;
        sigset_t before;
        sigfillset(&held);
        pthread_sigmask(SIG_SETMASK, &held, &before);
        error = WriteAndRename(FollowLinks(path), exists ? status.st_mode & 0777 : 0666 & ~mask, parts);
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
    }
    if (error != 0) {
        FailToWrite(option, path, error);
    }
}

}  // namespace cubegroup::apps
