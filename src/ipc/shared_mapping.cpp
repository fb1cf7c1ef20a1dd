#include "ipc/shared_mapping.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <boost/interprocess/mapped_region.hpp>
#include <cerrno>
#include <cstring>

#include "base/names.h"
#include "cubegroup/base/error.h"
#include "ipc/host_limits.h"

namespace cubegroup::detail {

/// A memfd that models Boost.Interprocess's MemoryMappable, and its mapping.
struct SharedMapping::Region {
    int fd = -1;
    pid_t owner = getpid();
    boost::interprocess::mapped_region mapped;
    boost::interprocess::mapped_region second;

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
    // Past this limit, ftruncate raises SIGXFSZ.
    if (bytes > SoftLimit(RLIMIT_FSIZE)) {
        fail("it is over the file size limit; raise `ulimit -f`");
    }
    region_->fd = memfd_create(name, MFD_CLOEXEC);
    if (region_->fd >= 0 && region_->fd <= STDERR_FILENO) {
        // A standard stream was closed. What is printed to it must not land in the mapping.
        const int low = region_->fd;
        region_->fd = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(low);
    }
    if (region_->fd < 0 || ftruncate(region_->fd, static_cast<off_t>(bytes)) != 0) {
        fail(ErrnoText(errno) + (errno == EMFILE ? "; raise `ulimit -n`" : ""));
    }
    try {
        region_->mapped = boost::interprocess::mapped_region(*region_, boost::interprocess::read_write, 0, bytes);
    } catch (const boost::interprocess::interprocess_exception& error) {
        fail(error.what() + AddressSpaceAdvice());
    }
    data_ = static_cast<std::byte*>(region_->mapped.get_address());
    // A core dump would otherwise fill in every page of the sparse file.
    madvise(data_, bytes, MADV_DONTDUMP);
}

SharedMapping::~SharedMapping() {
    // Another Device's cores may have inherited the mapping, and would keep its pages alive.
    if (MadeByThisProcess()) {
        fallocate(region_->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(size_));
    }
}

std::byte* SharedMapping::MapAgain() {
    try {
        region_->second = boost::interprocess::mapped_region(*region_, boost::interprocess::read_write, 0, size_);
    } catch (const boost::interprocess::interprocess_exception& error) {
        throw ResourceError(fmt::format("cannot map shared memory again: {}{}", error.what(), AddressSpaceAdvice()));
    }
    madvise(region_->second.get_address(), size_, MADV_DONTDUMP);
    return static_cast<std::byte*>(region_->second.get_address());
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
