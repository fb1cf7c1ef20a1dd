#include "profile/profile_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <map>

#include "base/names.h"
#include "cubegroup/base/error.h"

namespace cubegroup::detail {

ProfileFile& ProfileFile::At(const std::string& path) {
    // Never destroyed, since the program's own destructors may still launch.
    static auto* const files = new std::map<std::string, ProfileFile>;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    return files->try_emplace(path, path).first->second;
}

ProfileFile::ProfileFile(const std::string& path)
    : path_(path), fd_(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666)) {
    if (fd_ < 0 || !Append(R"({"format":1,"launches":[)")) {
        const std::string cause = errno == ESPIPE || errno == ENXIO ? "it is not a regular file" : ErrnoText(errno);
        close(fd_);
        throw UsageError(fmt::format("cannot write the profile {}: {}", path, cause));
    }
}

ProfileFile::~ProfileFile() {
    close(fd_);
}

bool ProfileFile::Append(const std::string& text) {
    const std::string closed = text + "\n]}\n";
    errno = ENOSPC;  // For a short write.
    if (pwrite(fd_, closed.data(), closed.size(), written_) != std::ssize(closed)) {
        return false;
    }
    written_ += std::ssize(text);
    return true;
}

void ProfileFile::AddLaunch(const std::string& json) {
    const std::lock_guard lock(mutex_);
    if (failed_) {
        return;
    }
    failed_ = !Append((hasLaunch_ ? ",\n" : "\n") + json);
    hasLaunch_ = true;
    if (failed_) {
        std::fputs(fmt::format("cubegroup: warning: the profile {} ends here: {}\n", path_, ErrnoText(errno)).c_str(),
                   stderr);
        [[maybe_unused]] const bool mended = ftruncate(fd_, written_) == 0 && Append("");
    }
}

}  // namespace cubegroup::detail
