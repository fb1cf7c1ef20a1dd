// Who holds which ids of the flags between two pipes. A TPipe hands them out, to the kernel and to its queues.
#pragma once

#include <bitset>
#include <vector>

#include "core/instruction.h"
#include "cubegroup/core/events.h"

namespace cubegroup::detail {

/// The flag of an event, or of the vendor's names for its pipes.
PipeFlag FlagOf(AscendC::HardEvent event, int id);
Pipe PipeOf(pipe_t pipe);

class BufferPool;

/// A flag by which a queue says that a buffer is free.
struct FreeFlag {
    PipeFlag flag;
    const std::byte* buffer;
    const BufferPool* pool;  ///< Null for a buffer of the TPipe.
    bool keepsId;            ///< The buffer holds the id even after the flag has been waited for.
};

class EventIds {
public:
    /// The lowest id of the flag's pipes that is free. Faults with `buffer-overflow` if the kernel holds all eight.
    int LowestFree(PipeFlag event) const;
    void TakeForKernel(const PipeFlag& flag) { HoldersOf(flag).kernel.set(static_cast<size_t>(flag.id)); }
    void ReleaseForKernel(const PipeFlag& flag);

    /// Gives the flag an id. If the chip has none left, it warns and gives one that the chip lacks.
    PipeFlag TakeForQueue(PipeFlag event);
    void ReleaseForQueue(const PipeFlag& flag) { HoldersOf(flag).queues.reset(static_cast<size_t>(flag.id)); }

    /// Whoever claims the flag must wait for it.
    void NoteFreeFlag(const FreeFlag& flag) { freeFlags_.push_back(flag); }
    /// False if it has been claimed already.
    bool ClaimFreeFlag(const PipeFlag& flag, const std::byte* buffer);
    /// Claims those of a pool's buffers, and waits for them.
    void AwaitFreeFlagsOf(const BufferPool* pool, const char* call, SourceLine at);

    /// Waits for the flags that no one has claimed, and takes every id back.
    void Reset(const char* call, SourceLine at);
    /// Grows with each Reset.
    uint32_t Generation() const { return generation_; }

private:
    struct Holders {
        std::bitset<PipeFlag::kIds> queues;
        std::bitset<PipeFlag::kKernelIds> kernel;

        bool IsFree(size_t id) const { return !queues[id] && (id >= kernel.size() || !kernel[id]); }
    };

    Holders& HoldersOf(const PipeFlag& flag) {
        touched_ = true;
        return holders_[flag.from][flag.to];
    }

    PerPipe<PerPipe<Holders>> holders_{};
    bool touched_ = false;
    std::vector<FreeFlag> freeFlags_;
    uint32_t generation_ = 1;
};

}  // namespace cubegroup::detail
