#pragma once

#include <sys/types.h>

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "check/checker.h"
#include "device/control_block.h"
#include "device/local_stores.h"
#include "device/settings.h"
#include "ipc/process.h"
#include "ipc/shared_mapping.h"
#include "memory/global_memory.h"
#include "profile/recording.h"
#include "trace/trace_data.h"

namespace cubegroup::detail {

/// A Device's core processes and the memory that they share. The host's side; one thread at a time.
class CorePool {
public:
    CorePool(const Settings& settings, size_t gmBytes);
    ~CorePool();

    /// Null in a plain build.
    CheckData* Checks() const { return checks_ ? reinterpret_cast<CheckData*>(checks_->Data()) : nullptr; }
    /// Null without a trace or statistics.
    TraceData* Traces() const { return traces_ ? reinterpret_cast<TraceData*>(traces_->Data()) : nullptr; }
    /// Null without a profile.
    const RecordingFile* Recordings() const { return recordings_.get(); }
    /// While no core runs.
    void ClearStatistics() const;
    ControlBlock& Control() const { return *reinterpret_cast<ControlBlock*>(control_.Data()); }
    /// They follow the control block.
    FindingRooms Findings() const { return {control_.Data() + sizeof(ControlBlock), settings_.checked}; }
    const std::shared_ptr<GlobalMemory>& Memory() const { return memory_; }
    const AllowedCpus& Cpus() const { return cpus_; }
    /// The memory in which a core may wait on a word.
    std::span<const AddressRange> SharedMemory() const { return sharedMemory_; }
    bool MadeByThisProcess() const { return control_.MadeByThisProcess(); }

    /// 0 if the core has no process.
    pid_t Pid(int slot) const { return pids_[static_cast<size_t>(slot)]; }

    /// Ends the cores if the host has since loaded code that they lack, or redirected its output.
    void DropIfOutdated();

    /// Forks the core unless it is running. Throws ResourceError. `earlierTries` is as for Forker::Fork.
    void Start(int slot, int earlierTries = 0);

    /// While no core runs: sets what Send has a core do.
    void SetCommand(const LaunchCommand& command, const KernelCall& call);
    void Send(int slot);

    /// Whether this is the wait of a core that has done every command that it was sent.
    bool IsIdleWait(int slot, const Condition& condition) const;

    /// If the core's process has ended, says how.
    std::optional<std::string> CheckDeath(int slot);

    /// Ends every core and clears the state that they shared, which one of them may have left half-changed. GM stays.
    void Reset();

private:
    /// What a forked core cannot follow the host in changing.
    using HostImage = std::array<uint64_t, 5>;
    static HostImage CurrentImage();

    CommandBlock& Commands() const { return *reinterpret_cast<CommandBlock*>(commands_.Data()); }
    std::atomic<uint32_t>& SentTo(int slot) const { return Commands().sent.at(static_cast<size_t>(slot)); }
    void KillAll();

    const Settings& settings_;
    AllowedCpus cpus_;
    SharedMapping commands_;
    SharedMapping control_;
    LocalStores localStores_;
    SharedMapping inputStages_;
    std::unique_ptr<SharedMapping> checks_;
    std::unique_ptr<SharedMapping> traces_;
    std::unique_ptr<RecordingFile> recordings_;
    std::unique_ptr<Forker> forker_;
    std::shared_ptr<GlobalMemory> memory_;  ///< Last, as it takes what address space the others leave.
    std::vector<AddressRange> sharedMemory_;
    std::array<pid_t, kCoreSlots> pids_{};
    HostImage image_{};
};

}  // namespace cubegroup::detail
