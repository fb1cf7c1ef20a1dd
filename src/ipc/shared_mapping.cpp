#include "ipc/shared_mapping.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <boost/interprocess/mapped_region.hpp>
#include <cerrno>
#include <cstring>
#include <optional>

#include "base/names.h"
#include "cubegroup/base/chip.h"
#include "cubegroup/base/error.h"
#include "ipc/host_limits.h"

namespace cubegroup::detail {

/// A mapping with inaccessible address space on each side.
class SharedMapping::GuardedView {
public:
    /// Throws std::exception.
    template <class File>
    GuardedView(const File& file, size_t bytes)
        : guardBytes_(GuardBytes(kMappingGuardBytes)), roomBytes_(RoundUp(bytes, PageBytes())) {
        const size_t total = roomBytes_ + 2 * guardBytes_;
        void* reserved = mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (reserved == MAP_FAILED) {
            throw ResourceError(ErrnoText(errno));
        }
        data_ = static_cast<std::byte*>(reserved) + guardBytes_;
        try {
            mapped_ = {file, boost::interprocess::read_write, 0, roomBytes_, data_, MAP_FIXED};
        } catch (...) {
            munmap(reserved, total);
            throw;
        }
        // A core dump would otherwise fill in every page of the sparse file.
        madvise(reserved, total, MADV_DONTDUMP);
    }

    ~GuardedView() {
        munmap(data_ - guardBytes_, guardBytes_);
        munmap(data_ + roomBytes_, guardBytes_);
    }

    GuardedView(const GuardedView&) = delete;
    GuardedView& operator=(const GuardedView&) = delete;

    std::byte* Data() const { return data_; }
    AddressRange WithGuards() const { return {data_ - guardBytes_, roomBytes_ + 2 * guardBytes_}; }

private:
    static constexpr size_t kMappingGuardBytes = size_t{64} << 20;

    size_t guardBytes_;
    size_t roomBytes_;
    std::byte* data_ = nullptr;
    boost::interprocess::mapped_region mapped_;
};

/// A memfd that models Boost.Interprocess's MemoryMappable, and its mapping.
struct SharedMapping::Region {
    int fd = -1;
    pid_t owner = getpid();
    std::optional<GuardedView> view;
    std::optional<GuardedView> secondView;

    ~Region() {
        if (fd >= 0) {
            close(fd);
        }
    }

    // NOLINTNEXTLINE(readability-identifier-naming): Boost's name
    boost::interprocess::mapping_handle_t get_mapping_handle() const { return {fd, false}; }
};

SharedMapping::SharedMapping(const char* name, size_t bytes) : region_(std::make_unique<Region>()), size_(bytes) {
    const auto fail = [&](const std::string& cause) {
        throw ResourceError(fmt::format("cannot map {} of shared memory for {}: {}",
                                        HumanBytes(static_cast<double>(bytes)), name, cause));
    };
    // An emulator with larger pages than its host's cannot map part of one at a fixed address.
    const size_t fileBytes = RoundUp(bytes, PageBytes());
    // Past this limit, ftruncate raises SIGXFSZ.
    if (fileBytes > SoftLimit(RLIMIT_FSIZE)) {
        fail("it is over the file size limit; raise `ulimit -f`");
    }
    region_->fd = memfd_create(name, MFD_CLOEXEC);
    if (region_->fd >= 0 && region_->fd <= STDERR_FILENO) {
        // A standard stream was closed. What is printed to it must not land in the mapping.
        const int low = region_->fd;
        region_->fd = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(low);
    }
    if (region_->fd < 0 || ftruncate(region_->fd, static_cast<off_t>(fileBytes)) != 0) {
        fail(ErrnoText(errno) + (errno == EMFILE ? "; raise `ulimit -n`" : ""));
    }
    try {
        data_ = region_->view.emplace(*region_, bytes).Data();
    } catch (const std::exception& error) {
        fail(error.what() + AddressSpaceAdvice());
    }
}

SharedMapping::~SharedMapping() {
    // Another Device's cores may have inherited the mapping, and would keep its pages alive.
    if (MadeByThisProcess()) {
        fallocate(region_->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(size_));
    }
}

std::byte* SharedMapping::MapAgain() {
    try {
        return region_->secondView.emplace(*region_, size_).Data();
    } catch (const std::exception& error) {
        throw ResourceError(fmt::format("cannot map shared memory again: {}{}", error.what(), AddressSpaceAdvice()));
    }
}

int SharedMapping::Descriptor() const {
    return region_->fd;
}

AddressRange SharedMapping::WithGuards() const {
    return region_->view->WithGuards();  // NOLINT(bugprone-unchecked-optional-access): the constructor made it
}

void SharedMapping::Discard(size_t offset, size_t bytes) const {
    if (fallocate(region_->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
                  static_cast<off_t>(bytes)) != 0) {
        std::memset(data_ + offset, 0, bytes);
    }
}

void SharedMapping::ForbidWrites() const {
    mprotect(data_, size_, PROT_READ);
}

bool SharedMapping::MadeByThisProcess() const {
    return region_->owner == getpid();
}

}  // namespace cubegroup::detail
