#include "check/equal_writes.h"

#include <algorithm>
#include <cstring>

namespace cubegroup::detail {

void EqualWrites::Lock(std::span<const PagePart> parts) {
    for (const PagePart& part : parts) {
        if (SharedLock* lock = &locks_.Of(part.page); held_.empty() || held_.back() != lock) {
            held_.push_back(lock);
        }
    }
    // Every core takes them in one order, so none can wait for another in a circle.
    std::sort(held_.begin(), held_.end());
    held_.erase(std::unique(held_.begin(), held_.end()), held_.end());
    for (SharedLock* lock : held_) {
        lock->lock();
    }
}

void EqualWrites::Save(const Conflict& conflict) {
    // The earlier writers of these bytes agree with one another, so one comparison serves for all.
    if (!conflicts_.empty()) {
        const PagePart& last = conflicts_.back().shared;
        const ByteSet& set = conflict.shared.set;
        if (last.page == conflict.shared.page && (set.lines & ~last.set.lines) == 0 &&
            (set.bytes & ~last.set.bytes) == 0) {
            return;
        }
    }
    conflicts_.push_back(conflict);
    ForEachBit(conflict.shared.set.lines, [&](size_t index) {
        std::memcpy(saved_.emplace_back().data(), TrueCopy(conflict.shared.Line(index)), kCacheLineBytes);
    });
}

std::optional<Conflict> EqualWrites::FindChange() const {
    std::optional<Conflict> change;
    auto before = saved_.begin();
    for (const Conflict& conflict : conflicts_) {
        ForEachBit(conflict.shared.set.lines, [&](size_t index) {
            const size_t line = conflict.shared.Line(index);
            if (!change && (Differences(before->data(), TrueCopy(line)) & conflict.shared.set.bytes) != 0) {
                change = {PartOfLine(line, conflict.shared.set.bytes), conflict.other};
            }
            ++before;
        });
    }
    return change;
}

std::optional<Conflict> EqualWrites::Finish() {
    const std::optional<Conflict> change = FindChange();
    for (SharedLock* lock : held_) {
        lock->unlock();
    }
    held_.clear();
    conflicts_.clear();
    if (!saved_.empty()) {
        decltype(saved_)().swap(saved_);  // It can be as large as the write.
    }
    return change;
}

}  // namespace cubegroup::detail
