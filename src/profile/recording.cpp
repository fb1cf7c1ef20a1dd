#include "profile/recording.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/names.h"
#include "cubegroup/base/error.h"

namespace cubegroup::detail {
namespace {

struct RecordingLengths {
    size_t operations;
    size_t events;
    size_t products;
    size_t forwards;
};

template <class T>
iovec BytesOf(const T* first, size_t count) {
    return {const_cast<T*>(first), count * sizeof(T)};
}

std::array<iovec, 6> PartsOf(const RecordingLengths& lengths, const CoreRecording& recording) {
    return {BytesOf(&lengths, 1),
            BytesOf(&recording.header, 1),
            BytesOf(recording.operations.data(), lengths.operations),
            BytesOf(recording.events.data(), lengths.events),
            BytesOf(recording.products.data(), lengths.products),
            BytesOf(recording.forwards.data(), lengths.forwards)};
}

}  // namespace

RecordingFile::RecordingFile() : fd_(memfd_create("cubegroup-profile", MFD_CLOEXEC)) {
    // Each core's one write then lands whole, after those of the others.
    if (fd_ < 0 || fcntl(fd_, F_SETFL, O_APPEND) != 0) {
        throw ResourceError("cannot make room for the profile: " + ErrnoText(errno));
    }
}

RecordingFile::~RecordingFile() {
    close(fd_);
}

void RecordingFile::Append(const CoreRecording& recording) const {
    const RecordingLengths lengths{recording.operations.size(), recording.events.size(), recording.products.size(),
                                   recording.forwards.size()};
    const auto parts = PartsOf(lengths, recording);
    [[maybe_unused]] const ssize_t written = writev(fd_, parts.data(), parts.size());
}

std::vector<CoreRecording> RecordingFile::Take() const {
    std::vector<CoreRecording> recordings;
    RecordingLengths lengths{};
    for (off_t place = 0; pread(fd_, &lengths, sizeof(lengths), place) == sizeof(lengths);) {
        CoreRecording recording;
        recording.operations.resize(lengths.operations);
        recording.events.resize(lengths.events);
        recording.products.resize(lengths.products);
        recording.forwards.resize(lengths.forwards);
        const auto parts = PartsOf(lengths, recording);
        ssize_t bytes = 0;
        for (const iovec& part : parts) {
            bytes += static_cast<ssize_t>(part.iov_len);
        }
        if (preadv(fd_, parts.data(), parts.size(), place) != bytes) {
            break;
        }
        place += bytes;
        recordings.push_back(std::move(recording));
    }
    Clear();
    std::sort(recordings.begin(), recordings.end(),
              [](const CoreRecording& one, const CoreRecording& two) { return one.header.slot < two.header.slot; });
    return recordings;
}

void RecordingFile::Clear() const {
    if (ftruncate(fd_, 0) != 0) {
        throw ResourceError("cannot empty the profile's records: " + ErrnoText(errno));
    }
}

}  // namespace cubegroup::detail
