// The file of a profile, which is whole JSON after each launch.
#pragma once

#include <sys/types.h>

#include <mutex>
#include <string>

namespace cubegroup::detail {

class ProfileFile {
public:
    /// The first call for a path empties the file, so a later Device adds to an earlier one's. Throws UsageError.
    static ProfileFile& At(const std::string& path);

    explicit ProfileFile(const std::string& path);
    ~ProfileFile();
    ProfileFile(const ProfileFile&) = delete;
    ProfileFile& operator=(const ProfileFile&) = delete;

    /// A failure is said once on stderr, and leaves the earlier launches in the file.
    void AddLaunch(const std::string& json);

private:
    bool Append(const std::string& text);

    std::string path_;
    int fd_;
    std::mutex mutex_;
    off_t written_ = 0;  ///< Before the closing brackets.
    bool hasLaunch_ = false;
    bool failed_ = false;
};

}  // namespace cubegroup::detail
